"""What a world takes from other files: the artist's own ground, and a painted map."""
