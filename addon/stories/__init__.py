"""Storyboards in Blender: the stage of a panel, the board, and rendering."""
