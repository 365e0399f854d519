"""Simple collision for any mesh: a few convex shapes that hold all of it, and leave the player's room free."""
