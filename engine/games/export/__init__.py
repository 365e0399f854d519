"""A level written for a game engine."""
