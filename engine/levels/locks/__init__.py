"""The locks and keys of a graph: what they mean, whether they can be solved, and where they trap a player."""
