"""Kits of tiles: from a folder of pieces to rooms that are made to measure.

1. `sorting/` takes each `piece` for a floor, a wall, a prop and so on. `tile_file` keeps that, with the artist's
   corrections, and `sheet` shows it.
2. `fitting/` finds the scale and the grid, and puts the pieces together into a `TileSet` that fills that grid exactly.
3. `shapes` and `room_choice` make a module for each room, and `arranging` has the solver of all kits place them.
4. `laying/` turns the modules into cells, the cells into floors and walls, and furnishes each room by its `purposes`.

The words:

piece   one of the kit's files
cell    a square of the grid. A corridor is one cell wide
bay     what stands on one edge of a cell: a wall, a doorway or a window
post    what stands where bays meet at an angle
course  one layer of wall blocks
"""
