"""The search for rooms that already have a place: in an earlier layout, in the artist's drawing, or in a flat sketch.

It places first and routes second, as on a circuit board. `outset` says what can stay and where the rest belong.
`search` then stands each room near its anchor by `stands`, picks its `doorways`, and routes the corridors. What jams is
taken out and put back, corridors before rooms, so that little moves. `strategies` says when the search is used.
"""
