"""Tours with true sight: rays in three dimensions, between samples of the floor."""
