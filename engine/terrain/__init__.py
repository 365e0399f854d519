"""Terrain in which the rules of a world hold: rules to a region graph, to outlines, to ground."""
