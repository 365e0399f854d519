"""Kits and graphs made to order, as the JSON that an artist would write."""

import itertools
import math
import random
from pathlib import Path

import networkx as nx

from levelsmith.engine.dungeons.dungeon import build_dungeon
from levelsmith.engine.dungeons.graphs.assembling import assemble
from levelsmith.engine.dungeons.kits.kit_file import parse_kit
from levelsmith.engine.dungeons.result import DungeonResult
from levelsmith.engine.dungeons.settings import DungeonSettings

from .dungeon_checker import faults


def box(x, y, z):
    return [list(corner) for corner in itertools.product(x, y, z)]


def door(name, x, y, degrees, z=0, plug="door"):
    forward = [round(function(math.radians(degrees)), 4) for function in (math.cos, math.sin)]
    return {"name": name, "position": [x, y, z], "forward": [*forward, 0], "up": [0, 0, 1], "plug": plug}


def module(name, role, hulls, connectors, **more):
    return {"name": name, "role": role, "hulls": hulls, "connectors": connectors, **more}


def room(name, width, depth, height=3, shifts=(0, 0, 0, 0), **more):
    x, y = width / 2, depth / 2
    doors = [
        door("east", x, shifts[0], 0),
        door("north", shifts[1], y, 90),
        door("west", -x, shifts[2], 180),
        door("south", shifts[3], -y, 270),
    ]
    return module(name, "room", [box((-x, x), (-y, y), (0, height))], doors, **more)


def corridors(width, length, corner, run, rise, height=3, stretch=None):
    side, more = (-width / 2, width / 2), {"stretch": stretch} if stretch else {}
    return [
        module(
            "straight",
            "corridor",
            [box((0, length), side, (0, height))],
            [door("a", 0, 0, 180), door("b", length, 0, 0)],
            **more,
        ),
        module(
            "corner",
            "corridor",
            [box((-corner, width / 2), (-width / 2, corner), (0, height))],
            [door("a", -corner, 0, 180), door("b", 0, corner, 90)],
        ),
        module(
            "stairs",
            "corridor",
            [box((0, run), side, (0, height + rise))],
            [door("a", 0, 0, 180), door("b", run, 0, 0, rise)],
        ),
    ]


def random_kit(seed, style):
    """`cells`: odd numbers of one cell. `halves`: any numbers, so that doors fall half a cell off. `free`: no grid."""
    chance = random.Random(seed)
    width, height = chance.uniform(1.5, 5), chance.uniform(2.5, 4.5)
    rise = height * chance.uniform(0.55, 1.4)
    if style == "free":
        stretch = chance.choice([[0.5, 3], [0.8, 1.5], [1, 2], [0.25, 4]])
        pieces = corridors(
            width,
            width * chance.uniform(0.7, 2),
            width * chance.uniform(0.5, 0.9),
            width * chance.uniform(1.2, 3),
            rise,
            height,
            stretch,
        )
        rooms = [
            room(
                f"room {number}",
                *(width * chance.uniform(2, 6) for _ in "xy"),
                height * chance.uniform(1, 1.5),
                [width * chance.uniform(-0.5, 0.5) for _ in range(4)],
            )
            for number in range(chance.randint(1, 4))
        ]
    else:
        pieces = corridors(width, width, width / 2, width * chance.randint(1, 3), rise, height)
        cells = (3, 5, 7) if style == "cells" else (2, 3, 4, 5, 6)
        rooms = [
            room(f"room {number}", *(width * chance.choice(cells) for _ in "xy"), height)
            for number in range(chance.randint(1, 4))
        ]
    cap = module("cap", "cap", [box((0, 0.05 * width), (-width / 2, width / 2), (0, height))], [door("a", 0, 0, 180)])
    return {"modules": rooms + pieces + [cap] * (seed % 2)}


def hexagon(name, apothem):
    radius, angles = apothem / math.cos(math.pi / 6), [math.radians(60 * side) for side in range(6)]
    corners = [
        [round(radius * f(angle + math.pi / 6), 4) for f in (math.cos, math.sin)] + [z]
        for angle in angles
        for z in (0, 3)
    ]
    doors = [
        door(f"side {side}", *(round(apothem * f(angle), 4) for f in (math.cos, math.sin)), 60 * side)
        for side, angle in enumerate(angles)
    ]
    return module(name, "room", [corners], doors)


def scaled(kit, factor):
    def grown(points):
        return [grown(part) for part in points] if isinstance(points, list) else points * factor

    return {
        "modules": [
            item
            | {
                "hulls": grown(item["hulls"]),
                "connectors": [c | {"position": grown(c["position"])} for c in item["connectors"]],
            }
            for item in kit["modules"]
        ]
    }


def tangle(rooms, loops, seed):
    """A random tree with further edges between any rooms, which is seldom planar. No room has more than four."""
    chance, graph = random.Random(seed), nx.empty_graph(1)
    for node in range(1, rooms):
        graph.add_edge(node, chance.choice([other for other in graph if graph.degree(other) < 3]))
    while graph.number_of_edges() < rooms - 1 + loops:
        graph.add_edge(*chance.sample([node for node in graph if graph.degree(node) < 4], 2))
    return graph


def from_network(network, counts=None):
    network = nx.convert_node_labels_to_integers(network)
    return assemble(dict(network.nodes(data=True)), network.edges(data=True), False, counts)


def checked(result, kit, graph, scale=1.0):
    ids = [node.id for node in graph.nodes]
    assert faults(result, kit, ids, [[ids[end] for end in edge.ends] for edge in graph.edges], scale) == []
    return result


def solved(graph, kit, seed=0, scale=1.0, pins=None, **settings):
    """The result, once it has passed the checker."""
    graph = from_network(graph) if isinstance(graph, nx.Graph) else graph
    dungeon = build_dungeon(graph, parse_kit(kit, Path("kit.json")), DungeonSettings(**settings), seed, pins=pins)
    return checked(DungeonResult.of(dungeon).to_json(), kit, graph, scale)
