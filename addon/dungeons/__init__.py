"""The graph, the kit and the dungeon that the panels work on."""
