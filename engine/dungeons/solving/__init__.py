"""Fits a kit's modules together so that they match a design. Start at `solver.solve`.

The stages, in order:

1. `problem` gathers the design, the kit and the settings, and `site` their limits. `domains` prunes the modules and
   connectors that each room may take, with `masks`. `diagnosis` refuses what cannot work.
2. A search fills an `assignment`, within the budget of an `effort`. Each plans its modules with `rooms/module_choice`,
   and builds in a `rooms/partial_layout`.
   - Where the rooms have places already, or must share one floor, `settling/` stands them there and joins them.
   - Otherwise, with corridors, `rooms/growing` has `sketching/` draw the graph, and adds one room at a time. In an
     `attempt`, `placing` takes a place from `candidates` and connectors from `doors`, keeps `clearances` for the doors
     that wait, and has `corridors/` close the loops. If that fails, `rip_up` chooses rooms to take out.
   - Without, `backtracking` tries the `direct_joins` of each room, in an order from `loops`.
3. `listing` turns the assignment into placements and joints, or `diagnosis` explains why there is none.

Under them all, `poses` says where a module can stand, `collision` whether two overlap, and `space` what stands where.

The words:

node, edge  a room and a passage of the design, by number
connector   a module's opening, by number; a room's is also called a door
port        a connector in the world; it joins one with the same plug that faces it
piece       a module in the world
chain       the corridor pieces of one edge
unit, fit   the kit's measures: about a corridor's width, and how far apart two joined ports may be
"""
