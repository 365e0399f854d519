"""The design editor: how soon the proof and the dungeon follow an edit, one floor, and the proof of a large level."""

import os
import random
import statistics
import tempfile
import time
from contextlib import contextmanager

import bpy
import numpy as np
from measuring import DATA, limited, timed

import levelsmith
from levelsmith import api
from levelsmith.addon.designs import edits, live
from levelsmith.addon.designs.documents import drawing_of
from levelsmith.addon.designs.view import room_places
from levelsmith.engine.cache import LIMIT_VARIABLE
from levelsmith.engine.dungeons.dungeon import build_dungeon
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.settings import DungeonSettings, RandomGraphSettings
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.levels.locks.describing import describe
from levelsmith.engine.levels.locks.proving import prove
from support.designs import random_edit, rooms_in_scene

_ROOMS = 30
_EDITS = 200
_KITS = {"`crypt`": None, "KayKit's tiles": DATA / "kits" / "kaykit-dungeon"}


@contextmanager
def _extension():
    """With a cache, as an artist has: a kit of tiles is fitted once."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({LIMIT_VARIABLE: "200", "XDG_CACHE_HOME": folder})
        levelsmith.register()
        try:
            yield
        finally:
            levelsmith.unregister()
            os.environ.clear()
            os.environ.update(before)


def _opened(kit):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    settings = bpy.context.scene.levelsmith
    if kit:
        bpy.ops.levelsmith.load_kit(filepath=str(kit))
    settings.random_graph.write({"rooms": _ROOMS, "locks": 5})
    bpy.ops.levelsmith.open_design(source="RANDOM")
    return settings


def _followed():
    """The seconds until the proof shows and until the dungeon does, and the longest that Blender was held."""
    start, before, proved, stall = time.perf_counter(), live.session.review, None, 0.0
    while True:
        began = time.perf_counter()
        pause = live.session.tick()
        if not live.session.is_working:
            # As Live does itself where there is a window.
            bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
        now = time.perf_counter()
        stall = max(stall, now - began)
        if proved is None and live.session.review is not before:
            proved = now - start
        if not live.session.is_working:
            return proved, now - start, stall
        time.sleep(pause)


def following():
    with _extension():
        for name, kit in _KITS.items():
            drawing, rng = drawing_of(_opened(kit).design), random.Random(0)
            times, failures = [], 0
            for _ in range(_EDITS + 1):
                random_edit(drawing, rng, _ROOMS)
                times.append(_followed())
                failures += bool(live.session.failure)
            # The first edit starts the worker.
            proofs, dungeons, stalls = np.array(times[1:]).T
            median, slow = np.percentile(dungeons, [50, 95])
            figures = f"median {np.median(proofs):.3f} s, 95% in {np.percentile(proofs, 95):.3f} s"
            yield limited(f"The proof of an edit, {name}", figures, "0.1 s", np.median(proofs), 0.1)
            figures = f"median {median:.2f} s, 95% in {slow:.2f} s; {failures} of {_EDITS} not built"
            yield limited(
                f"The dungeon after an edit, {name}",
                figures,
                "0.5 s; 2 s",
                max(median / 0.5, slow / 2),
                1,
                not failures,
            )
            figures = f"median {np.median(stalls):.3f} s, longest {stalls.max():.3f} s; {(stalls > 0.1).sum()} over"
            yield limited(f"The longest stall in each edit, {name}", figures, "0.1 s", stalls.max(), 0.1)


def dead_ends():
    with _extension():
        for name, kit in _KITS.items():
            settings, rng, still, others_still = _opened(kit), random.Random(1), 0, 0
            for tried in range(100):
                if tried % 10 == 0:
                    settings.dungeon_seed.seed = tried
                    bpy.ops.levelsmith.open_design(source="RANDOM")
                drawing, before = drawing_of(settings.design), rooms_in_scene(settings.design)
                room = rng.randrange(_ROOMS)
                at = complex(*room_places(bpy.context.scene, settings.design)[room, :2]) + 22 * np.exp(
                    2j * np.pi * rng.random()
                )
                edits.add_passage(drawing, room, edits.add_room(drawing, (at.real, at.imag)))
                _followed()
                after = rooms_in_scene(settings.design)
                changed = {node for node in before if after.get(node) != before[node]}
                still += len(after) > len(before) and not changed
                others_still += len(after) > len(before) and changed <= {drawing.rooms[room].id}
            figures = f"{still} of 100; {others_still} if the room that it joins may change"
            yield limited(f"A new dead end moves no other room, {name}", figures, "95", 100 - still, 5)


def one_floor():
    crypt = api.load_kit("crypt")
    for rooms, loops, limit in ((15, 5, 0.5), (150, 50, 12)):
        seconds = []
        for seed in range(20):
            graph = random_graph(RandomGraphSettings(rooms=rooms, loops=loops), seed)
            try:
                seconds.append(timed(build_dungeon, graph, crypt, DungeonSettings(floors=1), seed, repeats=1)[0])
            except NoSolutionError:
                continue
        figures = f"{len(seconds)} of 20 solve; median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
        measure = f"One floor, {rooms} rooms with {loops} loops"
        yield limited(measure, figures, f"20 of 20, {limit} s", statistics.median(seconds), limit, len(seconds) == 20)


def proof():
    designs = [random_graph(RandomGraphSettings(rooms=150, locks=20), seed) for seed in range(20)]
    runs = [timed(lambda design: describe(prove(design)), design, repeats=1) for design in designs]
    seconds, whole = [run[0] for run in runs], sum(result.exhaustive and result.shortest for _, result in runs)
    figures = f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s; {whole} of 20 exhaustive"
    yield limited("The proof and the advice, 150 rooms with 20 locks", figures, "1 s", statistics.median(seconds), 1)
