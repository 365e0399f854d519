"""A layout tried on foot: its floors are measured, and each passage is found walkable, blocked or beyond judging."""
