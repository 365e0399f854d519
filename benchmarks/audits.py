"""Audits of other people's levels, floors beside Recast, and tours with true sight."""

import json
import statistics
import tempfile
from pathlib import Path

import bpy  # noqa: F401  It brings the `mathutils` of the capsule.
import numpy as np
from measuring import DATA, Row, command, limited, timed

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from levelsmith.engine.games.from_nodes import assembly_of
from levelsmith.engine.maps.geometry.floors import find_floors
from levelsmith.engine.maps.geometry.settings import FloorSettings
from levelsmith.engine.memory import tune_memory
from levelsmith.engine.meshes.loading import load_meshes
from support.capsule import Capsule, Stuck, routes_of
from support.courses import QUAKE, as_json, audited, random_course, reached
from support.exports import run_node
from support.levels import atrium, hills, write_level

LEVELS = DATA / "levels"
QUAKE_MAPS = ("lqdm2", "lqdm7", "lqdm11", "lq_e0m3")
QUAKE_FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in QUAKE.items()]
COURSES = 200


def _replayed(triangles, result):
    """How many of its routes a capsule follows, and how many there are."""
    capsule, routes, stuck = Capsule(triangles, result["player"]), list(routes_of(result)), 0
    for route, moves in routes:
        try:
            capsule.replay(route, moves)
        except Stuck:
            stuck += 1
    return np.array([len(routes) - stuck, len(routes)])


def real_levels():
    expected = json.loads((LEVELS / "expected.json").read_text(encoding="utf-8"))
    for name in QUAKE_MAPS:
        path = LEVELS / f"{name}.glb"
        seconds, megabytes, result = command("audit", path, *QUAKE_FLAGS)
        yield limited(f"`audit`, `{name}`", f"{seconds:.1f} s, {megabytes:.0f} MB", "15 s", seconds, 15)
        ours = {marker["name"] for marker in result["markers"] if marker["reached"]}
        wanted = set(expected[name]["reached"])
        flown = wanted - set(expected[name]["walk_only"])
        followed, routes = _replayed(assembly_of(name, load_meshes(path).nodes).solids().triangles(), result)
        figures = (
            f"{len(ours & wanted)} of {len(wanted)}; {len(ours & flown)} of {len(flown)} that need a jump or a drop; "
            f"{followed} of {routes} routes replayed"
        )
        is_met = len(ours & wanted) >= 0.95 * len(wanted) and 3 * len(ours & flown) >= 2 * len(flown)
        yield Row(f"Markers reached, `{name}`", figures, "95%; two thirds; all", is_met and followed == routes)


def courses():
    right, routes = 0, np.zeros(2, int)
    for seed in range(COURSES):
        nodes, player, broken = random_course(seed)
        result = audited(nodes, **player)
        right += reached(result) == {f"P{number}" for number in range(broken)}
        routes += _replayed(assembly_of("course", nodes).solids().triangles(), as_json(result))
    figures = f"{right} of {COURSES} end at the planted gap; {routes[0]} of {routes[1]} routes replayed"
    yield Row("Random courses at the edge of the player's reach", figures, "all routes", routes[0] == routes[1])


def beside_recast():
    """Both sides start from triangles in memory, at the cell size that we choose."""
    # As in the command line and the worker.
    tune_memory()
    quake = FloorSettings(headroom=QUAKE["headroom"], step_height=QUAKE["step_height"]), QUAKE["radius"], 1
    person = FloorSettings(), 0.3
    cases = {f"{name}.glb": quake for name in QUAKE_MAPS} | {"dive.glb": (*person, 1), "cave.obj": (*person, 1)}
    cases |= {f"{name}.obj": (*person, 0.125) for name in ("ot", "turbine", "complex")}
    for name, (floors, radius, scale) in cases.items():
        triangles = scale * load_meshes(LEVELS / name).geometry().triangles()
        ours, found = timed(find_floors, triangles, floors, radius)
        with tempfile.TemporaryDirectory() as folder:
            (triangles[..., [0, 2, 1]] * [1, 1, -1]).astype(np.float32).tofile(file := Path(folder) / "level")
            sizes = map(str, (found.cell, radius, floors.headroom, floors.step_height))
            theirs = statistics.median(run_node("time_bake.mjs", file, *sizes))
        figures = f"{ours:.1f} s, {ours / theirs:.2f} × Recast; cells of {found.cell:g} m"
        yield limited(f"Floors, `{name}`", figures, "1 ×", ours, theirs)


def true_sight():
    with tempfile.TemporaryDirectory() as folder:
        for name, triangles in (("an atrium of four storeys", atrium()), ("200 m of hills", hills(201, 200, 6))):
            path = write_level(triangles, Path(folder) / "level.glb")
            before, _, exact = command("tour", path, "--sight=exact", repeats=1)
            seconds, _, true = command("tour", path, "--sight=true", repeats=1)
            counts = len(true["cameras"]), len(exact["cameras"])
            figures = f"{counts[0]} cameras in {seconds:.0f} s; with exact sight {counts[1]} in {before:.0f} s"
            yield limited(f"True sight, {name}", figures, "half", 2 * counts[0], counts[1], true["coverage"] == 1)
        land = run(Request("terrain", "archipelago", {"size": 1025}, preview=False), Path(folder))
        for way, flags in (("on foot", []), ("by road", ["--roads"])):
            seconds, megabytes, result = command("tour", folder, *flags, repeats=1)
            walked = f"{result['coverage']:.0%} seen in {result['length'] / 1000:.0f} km"
            figures = f"{seconds:.0f} s, {megabytes:.0f} MB; {walked}"
            is_sound = megabytes <= 2048 and land["extent"] >= 4000
            yield limited(f"`tour`, 4 km of `archipelago` {way}", figures, "60 s, 2 GB", seconds, 60, is_sound)
