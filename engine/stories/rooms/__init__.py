"""A level of rooms as a planning problem, whether a story or a graph with locks gave its design."""
