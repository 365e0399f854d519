"""What each piece of a tile kit is, by its shape first and by its name second. Start at `sorter.sorted_tiles`."""
