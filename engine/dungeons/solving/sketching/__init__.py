"""A drawing of the graph, which tells the search with corridors about where each room belongs.

`spacing` chooses the gap between rooms. `sketch` then runs `stress`, `storeys`, `packing` and, where corridors cannot
pass over each other, `uncrossing`. `flat` draws for one floor, and makes its space by `inflating`.
"""
