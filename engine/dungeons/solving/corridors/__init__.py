"""Chains of corridor pieces from one port to another.

`moves` turns pieces into steps, of which `chains` are made. `lattice` rules out ports that no chain could join.
`closing` and `straights` solve for a short chain that ends exactly on a port. A `routing.Router` holds these for one
set of pieces, and three searches use it: `bidirectional` from port to port, `escape` out of a door, and `flyover`, by
both, over whatever is between.
"""
