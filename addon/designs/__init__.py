"""The design editor: rooms and passages as properties, the tool that draws them, and the dungeon that follows."""
