"""Which rooms to take out when one cannot be placed. The more often it has failed, the more of them go."""

from .partial_layout import PartialLayout

# One more room of each sort goes for every so many failures. Taking out more frees more space, and undoes more work.
_FAILURES_A_NEIGHBOUR = 4
_FAILURES_AN_OBSTACLE = 2
# Of all that the failed attempt ran into, only so many of the most frequent are looked at.
_MOST_CONFLICTS = 12


def rooms_to_rip_up(partial: PartialLayout, node: int, failures: int, placed_at: dict[int, int]) -> list[int]:
    """A neighbour, whose door may face the wrong way, and what was most often in the way."""
    problem = partial.problem
    neighbours = partial.placed_neighbours(node)
    rooms = partial.rng.sample(neighbours, min(len(neighbours), 1 + failures // _FAILURES_A_NEIGHBOUR))
    obstacles = [room for room in _obstacles(partial, placed_at) if room not in neighbours]
    rooms += obstacles[: failures // _FAILURES_AN_OBSTACLE]

    # A branch goes with the room that it hangs from; putting that room back would be a loop to close.
    for room in rooms:  # The list grows as it is read.
        for edge, other in problem.design.links[room]:
            if edge in problem.loop_edges or other not in partial.assignment.rooms or other in problem.pinned.rooms:
                continue
            if placed_at[other] > placed_at[room] and other not in rooms:
                rooms.append(other)
    return rooms


def _obstacles(partial: PartialLayout, placed_at: dict[int, int]) -> list[int]:
    """The rooms behind the last attempt's collisions, the most frequent first. A corridor stands for its newer room."""
    obstacles = []
    for owner, _ in partial.space.conflicts.most_common(_MOST_CONFLICTS):
        match owner:
            case ("room" | "caps", node):
                suspects = [node]
            case ("chain" | "clearance", edge):
                suspects = list(partial.problem.design.doors[edge].ends)
            case _:
                continue
        if placed := [room for room in suspects if room in partial.assignment.rooms]:
            obstacles.append(max(placed, key=placed_at.__getitem__))
    return list(dict.fromkeys(obstacles))
