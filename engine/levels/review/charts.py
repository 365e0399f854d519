"""The chart of keys and locks, and the pacing strip."""

from collections import defaultdict
from collections.abc import Hashable

import networkx as nx
import numpy as np

from ...arrays import Floats
from ...colours import INK, MUTED
from ...model.design import Design
from ...model.labels import TREASURE, Key
from ..looks import LOOKS, TREASURE_COLOUR, colour_of
from ..result import KeyChart, PacingStep
from .drawing import Drawing, DrawnShape, Text, shortened

# In pixels.
_COLUMN = 112
_ROW = 58
_BEAT = 26
_BEATS_A_ROW = 36
_STRIP = 128
_FIGHT_HEIGHTS = {"": 5, "enemy": 22, "boss": 44}
_NEW_ROOM = "#9aa4b1"
_OLD_ROOM = "#e1e4e9"


def key_chart_drawing(design: Design, chart: KeyChart) -> Drawing:
    """From left to right, each key and lock comes after all that it takes to get there."""
    names = {room.id: shortened(room.name, 16) for room in design.rooms}
    network = nx.DiGraph()
    network.add_node("start", label="s", colour=LOOKS["start"].colour, caption=names[design.rooms[design.start].id])

    def lead(gate: str | None, node: Hashable) -> None:
        network.add_edge("start" if gate is None else ("lock", gate), node, colour="#c9ced6")

    for lock in chart.locks:
        caption = " – ".join(shortened(names[room], 8) for room in lock.rooms)
        network.add_node(
            ("lock", lock.door), label=" ".join(lock.keys), colour=colour_of(Key(lock.keys[0])), caption=caption
        )
    for lock in chart.locks:
        lead(lock.behind, ("lock", lock.door))
    for number, key in enumerate(chart.keys):
        network.add_node(number, label=key.key, colour=colour_of(Key(key.key)), caption=names[key.room])
        lead(key.behind, number)
        network.add_edges_from(((number, ("lock", door)) for door in key.opens), colour=colour_of(Key(key.key)))
    network.add_node("goal", label="t", colour=LOOKS["goal"].colour, caption="goal")
    lead(chart.goal_behind, "goal")

    # A key behind its own lock makes a loop, whose members share a column.
    loops = nx.condensation(network)
    columns = {
        node: column
        for column, groups in enumerate(nx.topological_generations(loops))
        for group in groups
        for node in loops.nodes[group]["members"]
    }
    rows: dict[int, list[Hashable]] = defaultdict(list)
    for node in network:
        rows[columns[node]].append(node)
    places: dict[Hashable, Floats] = {}
    for column, own in sorted(rows.items()):
        # Each stands level with what leads to it, as far as it can, so that few lines cross.
        own.sort(key=lambda node: -np.mean([places[one][1] for one in network.pred[node] if one in places] or [0]))
        for row, node in enumerate(own):
            places[node] = np.array([column * _COLUMN, ((len(own) - 1) / 2 - row + column % 2 / 4) * _ROW])
    drawing = Drawing("Which key leads to which lock")
    needed = nx.transitive_reduction(network) if nx.is_directed_acyclic_graph(network) else network
    for tail, head, colour in network.edges(data="colour"):
        if isinstance(tail, int) or needed.has_edge(tail, head):
            drawing.items.append(DrawnShape([np.array([places[tail], places[head]])], stroke=colour, width=2))
    for node, keys in network.nodes(data=True):
        drawing.badge(places[node], keys["label"], keys["colour"], 10, is_square=isinstance(node, tuple))
        drawing.items.append(Text(places[node] - (0, 21), keys["caption"], 10, INK, has_halo=True))
    return drawing


def pacing_drawing(design: Design, beats: list[PacingStep]) -> Drawing:
    """A bar for each room of the solution, as high as its fight. Rewards are under it, and a locked door before it."""
    names = {room.id: room.name for room in design.rooms}
    drawing = Drawing("Fights and rewards along the solution")
    for number, beat in enumerate(beats):
        row, column = divmod(number, _BEATS_A_ROW)
        foot = np.array([column * _BEAT, -row * _STRIP], float)
        half, height = _BEAT / 2 - 1.5, _FIGHT_HEIGHTS[beat.fight]
        colour = LOOKS[beat.fight].colour if beat.fight else _NEW_ROOM if beat.is_new else _OLD_ROOM
        bar = np.array([(-half, 0), (half, 0), (half, height), (-half, height)])
        drawing.items.append(DrawnShape([foot + bar], colour))
        for place, key in enumerate(beat.opens):
            drawing.badge(foot + np.array([-_BEAT / 2, 56 + 16 * place]), key, colour_of(Key(key)), 6.5, is_square=True)
            door = foot + np.array([(-_BEAT / 2, 0), (-_BEAT / 2, 49)])
            drawing.items.append(DrawnShape([door], stroke=colour_of(Key(key)), width=2))
        for place, reward in enumerate(beat.rewards):
            label, colour = ("$", TREASURE_COLOUR) if reward == TREASURE else (reward, colour_of(Key(reward)))
            drawing.badge(foot - (0, 13 + 17 * place), label, colour, 7.5)
        if beat.rewards or beat.fight == "boss" or number in (0, len(beats) - 1):
            below = 14 + 17 * len(beat.rewards) + 11 * (column % 2)
            drawing.items.append(Text(foot - (0, below), shortened(names[beat.room], 9), 9, MUTED))
    return drawing
