"""Reading a kit of tiles, and building with it."""

import os
import statistics
import tempfile

from measuring import command, limited, timed

from levelsmith import api
from levelsmith.engine.cache import LIMIT_VARIABLE
from levelsmith.engine.dungeons.dungeon import build_dungeon
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.settings import RandomGraphSettings
from support.data import DATA

_KIT = DATA / "kits" / "kaykit-dungeon"


def speed():
    seconds, megabytes, _ = command("kit", _KIT)
    yield limited("`kit`, KayKit's 203 pieces", f"{seconds:.1f} s, {megabytes:.0f} MB", "10 s", seconds, 10)

    with tempfile.TemporaryDirectory() as folder:
        before = dict(os.environ)
        # The kit is read once. `build_dungeon` itself keeps no layout in the cache.
        os.environ.update({LIMIT_VARIABLE: "100", "XDG_CACHE_HOME": folder})
        tiles, crypt = (_seconds_for_30_rooms(api.load_kit(kit)) for kit in (_KIT, "crypt"))
        os.environ.clear()
        os.environ.update(before)
    figures = (
        f"median {statistics.median(tiles):.2f} s, slowest {max(tiles):.2f} s; `crypt` {statistics.median(crypt):.2f} s"
    )
    yield limited("30 rooms, laid out and tiled", figures, "1 s", statistics.median(tiles), 1)

    seconds, megabytes, _ = command("dungeon", "random", "--rooms=500", "--kit", _KIT, "--no-preview", repeats=1)
    figures = f"{seconds:.0f} s, {megabytes:.0f} MB"
    yield limited("`dungeon`, 500 rooms", figures, "20 s, 2 GB", seconds, 20, is_sound=megabytes < 2048)


def _seconds_for_30_rooms(kit):
    graphs = [random_graph(RandomGraphSettings(rooms=30), seed) for seed in range(16)]
    return [timed(build_dungeon, graph, kit, None, seed, repeats=1)[0] for seed, graph in enumerate(graphs)][1:]
