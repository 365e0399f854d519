"""Kits with real walls, whose doorways can be made too narrow, too low or solid."""

import json

import numpy as np

from .kits import box, corridors, door, module
from .levels import block, turned, write_level

HEIGHT = 3


def walled_room(width=2.0, height=2.4, sill=0.0, extra=()):
    """8 m square, with a doorway of this size in each wall."""
    side = [block(3.8, -4, 0, 4, -width / 2, HEIGHT), block(3.8, width / 2, 0, 4, 4, HEIGHT)]
    side += [block(3.8, -2, height, 4, 2, HEIGHT), block(3.8, -2, -0.1, 4, 2, sill)]
    walls = [turned(np.concatenate(side), degrees) for degrees in (0, 90, 180, 270)]
    return np.concatenate([block(-4, -4, -0.2, 4, 4, 0), *walls, *extra])


def write_kit(folder, leaf=None, **rooms):
    """Each room is tagged with its name, and only the first is used unasked. Corridors have no mesh."""
    doors = [door("east", 4, 0, 0), door("north", 0, 4, 90), door("west", -4, 0, 180), door("south", 0, -4, 270)]
    folder.mkdir(parents=True, exist_ok=True)
    modules = []
    for number, (name, triangles) in enumerate(rooms.items()):
        write_level(triangles, folder / f"{name}.glb")
        hulls = [box((-4, 4), (-4, 4), (0, HEIGHT))]
        modules.append(module(name, "room", hulls, doors, geometry=f"{name}.glb", tags=[name], weight=int(not number)))
    modules += corridors(4, 4, 2, 8, HEIGHT)[:2]
    props = (
        []
        if leaf is None
        else [{"name": "leaf", "plug": "door", "geometry": write_level(leaf, folder / "leaf.glb").name}]
    )
    (folder / "kit.json").write_text(json.dumps({"modules": modules, "props": props}))
    return folder / "kit.json"


def write_graph(path, rooms, edges):
    """`rooms` has each one's label, or all of its keys."""
    nodes = [{"id": name} | (more if isinstance(more, dict) else {"label": more}) for name, more in rooms.items()]
    path.write_text(json.dumps({"nodes": nodes, "edges": edges}))
    return path
