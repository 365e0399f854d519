"""Editing a drawn design as an artist might, and reading its dungeon back."""

import cmath
import time

import bpy
import numpy as np

from levelsmith.addon.designs import edits, live
from levelsmith.addon.designs.view import room_places
from levelsmith.addon.scene.results import results_of

_MOST_DOORS = 6


def followed():
    """Lets Live do what its timer would. Without a window, Blender runs no timers."""
    deadline = time.monotonic() + 120
    live.session.tick()
    while live.session.is_working:
        assert time.monotonic() < deadline
        time.sleep(0.005)
        live.session.tick()
    bpy.context.view_layer.update()


def dungeon_of(design):
    return results_of(bpy.context.scene, "dungeon", design)[-1]


def rooms_in_scene(design):
    """Each room's matrix and module. A room of tiles that gets doors in its corners is still the same room."""
    rooms = (one for one in dungeon_of(design)[0].all_objects if "node" in one)
    return {
        one["node"]: (one["module"].removesuffix(" open"), (np.round(one.matrix_basis, 3) + 0.0).tolist())
        for one in rooms
    }


def random_edit(drawing, rng, rooms):
    """One of all kinds, such that the design stays at about so many rooms."""
    places = [complex(x, y) for x, y, _ in room_places(bpy.context.scene, drawing.id_data)]
    ids = [room.id for room in drawing.rooms]
    pairs = [{ids.index(one.first), ids.index(one.second)} for one in drawing.passages]
    free = [room for room in range(len(ids)) if sum(room in pair for pair in pairs) < _MOST_DOORS]
    room, passage = rng.choice(free), rng.randrange(len(pairs))
    near = places[room] + cmath.rect(rng.uniform(8, 28), rng.uniform(0, cmath.tau))
    kind = rng.choice(["rooms", "rooms", "passages", "passages", "move", "move", "lock", "name", "boss", "one way"])
    if kind == "rooms" and len(ids) <= rooms:
        edits.add_passage(drawing, room, edits.add_room(drawing, (near.real, near.imag)))
    elif kind == "rooms":
        edits.delete_room(
            drawing, min(rng.sample(range(len(ids)), 4), key=lambda one: sum(one in pair for pair in pairs))
        )
    elif kind == "passages" and len(pairs) <= 1.2 * rooms:
        others = [one for one in free if one != room and {one, room} not in pairs]
        edits.add_passage(
            drawing, room, rng.choice(sorted(others, key=lambda one: abs(places[one] - places[room]))[:4])
        )
    elif kind == "passages":
        edits.delete_passage(drawing, passage)
    elif kind == "move":
        edits.move_room(drawing, room, (near.real, near.imag))
    elif kind == "lock":
        key = edits.new_key(drawing, rng.choice(["item", "switch"]))
        edits.set_lock(drawing, drawing.passages[passage], key)
        edits.add_key(drawing, drawing.rooms[room], key)
    elif kind == "name":
        drawing.rooms[room].name = f"{rng.choice(['barracks', 'library', 'kitchen', 'cell'])} {rng.randrange(10**6)}"
    elif kind == "boss":
        drawing.rooms[room].has_boss = not drawing.rooms[room].has_boss
    else:
        drawing.passages[passage].direction = "FORTH" if drawing.passages[passage].direction == "BOTH" else "BOTH"
