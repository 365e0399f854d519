"""Exporting and playing a level of 60 rooms."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np
from measuring import command, limited, timed

import levelsmith
from levelsmith.addon.games.handover import new_game, nodes_of
from levelsmith.addon.games.state import chosen_level
from levelsmith.engine.cache import LIMIT_VARIABLE
from support.bots import play_through

_LEVEL = "random", "--rooms=60", "--locks=4", "--kit=crypt", "--no-preview"


def _levelsmith(*arguments):
    subprocess.run([sys.executable, "-m", "levelsmith", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def exports():
    bare, _, _ = command("dungeon", *_LEVEL)
    with tempfile.TemporaryDirectory() as folder:
        caches = {
            "the kit's first": {},
            "with the kit's collision cached": {LIMIT_VARIABLE: "100", "XDG_CACHE_HOME": folder},
        }
        for title, variables in caches.items():
            before = dict(os.environ)
            os.environ.update(variables)
            # Another seed fills the cache, so that nothing but the kit's collision is found there.
            _levelsmith("dungeon", *_LEVEL, "--seed=1", "--export", "--out", folder)
            seconds, megabytes, result = command("dungeon", *_LEVEL, "--export", repeats=1 if variables else 3)
            os.environ.clear()
            os.environ.update(before)
            figures = f"{seconds - bare:.1f} s more than without, {megabytes:.0f} MB"
            yield limited(f"`dungeon --export`, 60 rooms of `crypt`, {title}", figures, "5 s", seconds - bare, 5)
        size = Path(folder, "export/level.glb").stat().st_size / 1e6
    yield limited("Its `level.glb`", f"{size:.1f} MB", "10 MB", size, 10)
    share = result["export"]["collision_triangles"] / result["export"]["drawn_triangles"]
    yield limited("Its collision", f"{share:.0%} of the drawn triangles", "25%", share, 0.25)


def play():
    levelsmith.register()
    with tempfile.TemporaryDirectory() as folder:
        _levelsmith("level", *_LEVEL, "--export", "--blend", "--out", folder)
        level = json.loads(Path(folder, "export/level.json").read_text(encoding="utf-8"))
        bpy.ops.wm.open_mainfile(filepath=str(Path(folder, "scene.blend")))

    def start():
        chosen = chosen_level(bpy.context)
        return new_game(bpy.context, chosen, nodes_of(bpy.context, chosen))

    seconds, game = timed(start)
    levelsmith.unregister()
    yield limited("Starting Play on a built level of 60 rooms", f"{seconds:.2f} s", "1 s", seconds, 1)
    step, steps = game.step, []

    def timed_step(*arguments):
        started = time.perf_counter()
        happenings = step(*arguments)
        steps.append(1000 * (time.perf_counter() - started))
        return happenings

    game.step = timed_step
    play_through(game, level)
    slow = np.quantile(steps, 0.99)
    figures = f"{np.mean(steps):.1f} ms on average; 99% of {len(steps):,} within {slow:.1f} ms"
    yield limited("A step of Play, from its start to its goal", figures, "4 ms", slow, 4, game.recording.is_finished)
