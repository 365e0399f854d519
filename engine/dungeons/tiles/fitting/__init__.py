"""Pieces of any size and pivot, put together so that they fill a grid exactly. Start at `tile_set.fitted`."""
