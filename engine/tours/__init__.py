"""Visibility, cameras, roadmaps and tours that see a whole map."""
