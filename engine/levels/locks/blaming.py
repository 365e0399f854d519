"""Why a level cannot be finished: the lock that stops the player who gets farthest, and where its key is."""

from dataclasses import dataclass

import networkx as nx

from ...model.design import Arc, Design
from ...model.labels import SMALL_KEY, Key
from ...words import plural
from .play import Play, Sweep

_MOST_COMPARED = 300


@dataclass(frozen=True)
class Blame:
    message: str
    door: int | None
    key: str
    """The label of the key that is lacking, if one is."""


def blame(play: Play, lost: set[Sweep]) -> Blame:
    """`lost` has every sweep that the player can come to."""
    design, reached = play.design, {room for swept in lost for room in swept.rooms}
    if _fewest_locks(play, play.sweep(play.start)) is None:
        return _no_way(design, reached)
    richest = sorted(lost, key=lambda swept: (-swept.situation.taken.bit_count(), -len(swept.rooms), swept))
    ways = [(way, swept) for swept in richest[:_MOST_COMPARED] if (way := _fewest_locks(play, swept))]
    stuck = [(way, swept) for way, swept in ways if not play.through(swept.situation, way[0])]
    if not stuck:
        first = play.sweep(play.start)
        stuck = [([arc for arc in _fewest_locks(play, first) or () if not play.through(first.situation, arc)], first)]
    way, swept = min(stuck, key=lambda pair: len(pair[0]))
    lacking = sorted(way[0].needs - play.held(swept.situation.taken)[1])
    if lacking:
        return _lacks(design, way[0], lacking[0], reached)
    return _runs_out(play, way, swept, reached)


def _fewest_locks(play: Play, swept: Sweep) -> list[Arc] | None:
    """The closed doors on the way to a goal that has the fewest."""
    design, network = play.design, nx.DiGraph()
    network.add_node(swept.situation.room)
    # Of several doors between two rooms, the easiest comes last and so is kept.
    for arc in sorted(design.arcs, key=lambda arc: _ease(play, swept, arc)):
        network.add_edge(arc.tail, arc.head, arc=arc, weight=1 - play.is_open(swept.situation, arc))
    counts, paths = nx.single_source_dijkstra(network, swept.situation.room)
    goals = [room for room in counts if design.rooms[room].is_goal]
    if not goals:
        return None
    way = (network.edges[pair]["arc"] for pair in nx.utils.pairwise(paths[min(goals, key=counts.get)]))
    return [arc for arc in way if not play.is_open(swept.situation, arc)]


def _ease(play: Play, swept: Sweep, arc: Arc) -> tuple[bool, bool]:
    if arc.door not in play.design.twin_doors:
        return False, False
    return play.is_open(swept.situation, arc), play.through(swept.situation, arc) is not None


def _network(design: Design) -> nx.DiGraph:
    return nx.DiGraph([(arc.tail, arc.head) for arc in design.arcs])


def _no_way(design: Design, reached: set[int]) -> Blame:
    network = _network(design)
    network.add_nodes_from(range(len(design.rooms)))
    goals = [number for number, room in enumerate(design.rooms) if room.is_goal]
    near = {design.start} | nx.descendants(network, design.start)
    far = set(goals).union(*(nx.ancestors(network, goal) for goal in goals))
    message = f"no way leads from the start to the goal, {design.named(goals)}"
    wrong = [arc for arc in design.arcs if arc.head in near and arc.tail not in near]
    if arc := min(wrong, key=lambda arc: (arc.tail not in far, arc.head not in reached), default=None):
        return Blame(
            f"{message}; {design.door(arc)} leads only the other way. Turn it round, or make it two-way.", arc.door, ""
        )
    return Blame(f"{message}; add a passage" + ', or take the "s" off a window' * bool(design.windows) + ".", None, "")


def _lacks(design: Design, arc: Arc, word: Key, reached: set[int]) -> Blame:
    holders, need = design.holding(word), f'{design.door(arc)} needs {word.definite} ("{word}")'
    if not holders:
        return Blame(f'{need}, which is in no room. Label a room before it "{word}".', arc.door, word)
    others = nx.DiGraph([(one.tail, one.head) for one in design.arcs if word not in one.needs])
    others.add_node(design.start)
    if reached.intersection(holders):
        cause = "from where it cannot be brought there"
    elif nx.descendants(others, design.start).isdisjoint(holders) and nx.descendants(
        _network(design), design.start
    ).intersection(holders):
        cause = "behind a door that needs it"
    else:
        cause = "which cannot be reached"
    return Blame(f"{need}. That is in {design.named(holders)}, {cause}. Move it to before the door.", arc.door, word)


def _runs_out(play: Play, way: list[Arc], swept: Sweep, reached: set[int]) -> Blame:
    design, found = play.design, play.held(swept.situation.taken)[0]
    short = sum(play.takes_key(swept.situation, arc) for arc in way)
    holders = [room for room in design.holding(SMALL_KEY) if swept.situation.taken >> room & 1]
    beyond = [room for room in design.holding(SMALL_KEY) if room not in reached]
    opened = (edge for number, edge in enumerate(design.doors) if swept.situation.opened >> number & 1)
    spent = [f"the door between {design.named(sorted(edge.ends))}" for edge in opened]
    keys = f"the key from {design.named(holders)} is" if found == 1 else f"the keys from {design.named(holders)} are"
    cause = f"{keys} spent on {spent[0] if len(spent) == 1 else 'other doors'}" if found else "there is none before it"
    rest = f" The key in {design.named(beyond)} cannot be reached." if beyond else ""
    advice = f"Add {plural(short, 'small key')} before it, or take away {'a lock' if short == 1 else 'locks'}."
    return Blame(f'{design.door(way[0])} needs a small key ("k"), and {cause}.{rest} {advice}', way[0].door, SMALL_KEY)
