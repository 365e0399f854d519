"""Dungeons: modules of a kit, joined so that they match a graph."""
