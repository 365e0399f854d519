"""The chain across the tools: a graph with locks, to a dungeon that is proved, toured and told."""
