"""Where the player can walk, and the way from the start to the goal."""
