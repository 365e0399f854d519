"""A drawing of the graph, which tells the search with corridors about where each room belongs."""
