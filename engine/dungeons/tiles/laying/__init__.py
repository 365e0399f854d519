"""Floors, walls and furniture on a plan of cells. Start at `tiler.tiled`."""
