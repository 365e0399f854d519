"""A terrain with its scenery, as the files that a game engine takes."""
