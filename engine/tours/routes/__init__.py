"""Choosing a route that sees a whole map, and sharing it among guards. `tour.plan_tour` runs these in order:

1. `stops` finds where the route must start, end and pass, and `network` builds a roadmap through those places and the
   viewpoints.
2. A strategy chooses the route.
   - `shortest` plans all of it. An `itinerary` chooses and orders the stops, with `local_search`; `pacing` reorders
     them if asked; and `sliding` then cuts corners off the roadmap.
   - The greedy `strategies` choose one target at a time, some by their `gains`.
3. `guards` splits the walk among several.
4. `patrols` lays each part on the floor and chooses which way the guard faces.

The words:

node     a point of the roadmap
target   a node that a route may head for; a stop is one that it does head for
leg      the shortest way from one stop to the next
station  a place along the walk that is looked from
witness  a point that stands for a part of the floor; see `seeing.witnesses`
"""
