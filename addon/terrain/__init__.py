"""The world's editor, and the terrain that the panels work on."""
