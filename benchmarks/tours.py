"""Visibility, roadmaps and whole tours, beside pyvispoly and extremitypathfinder."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyvispoly
import shapely
from extremitypathfinder import PolygonEnvironment
from measuring import DATA, Row, command, limited, timed

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import execute, run
from levelsmith.engine.dungeons.geometry import geometry_of
from levelsmith.engine.tours.seeing.mesh import FloorMesh
from levelsmith.engine.tours.settings import TourSettings
from levelsmith.engine.tours.tour import plan_tour
from levelsmith.engine.tours.visibility import visibility
from levelsmith.engine.tours.walking.roadmaps import shortest_path_roadmap
from support.checker import assert_sound_tour, random_points
from support.levels import hills

VIEWPOINTS = 2000
_FIND_FLOORS = """
import re, sys, time, numpy, pathlib
from levelsmith.engine.maps.geometry.floors import find_floors
triangles, start = numpy.load(sys.argv[1] + "/level.npy"), time.perf_counter()
cell = find_floors(triangles).cell
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(time.perf_counter() - start, int(peak) / 1024, cell)
"""


def _floor(name):
    text = (DATA / "polygons" / f"{name}.geojson").read_text(encoding="utf-8")
    return shapely.orient_polygons(shapely.from_geojson(text))


def _rings(floor):
    return [ring.coords[:-1] for ring in shapely.get_rings(floor)]


def _exact(points):
    return [pyvispoly.Point(pyvispoly.FieldNumber(x), pyvispoly.FieldNumber(y)) for x, y in points]


def visibility_rates():
    """Both sides prepare the map untimed, then find each point and build its polygon."""
    for name, target in (("crash", 25), ("pol01", 75), ("2p01", 75), ("endmaps", 75)):
        floor = _floor(name)
        eyes = random_points(floor, VIEWPOINTS)
        ours, views = timed(visibility, FloorMesh(floor), eyes, repeats=5)
        outer, *holes = map(_exact, _rings(floor))
        peer = pyvispoly.VisibilityPolygonCalculator(pyvispoly.PolygonWithHoles(outer, holes))
        theirs, polygons = timed(list, map(peer.compute_visibility_polygon, _exact(eyes.tolist())), repeats=1)
        error = np.abs(shapely.area(views.polygons()) / [float(polygon.area()) for polygon in polygons] - 1).max()
        result = f"{VIEWPOINTS / ours:,.0f} a second, {theirs / ours:.0f} × pyvispoly; areas within {error:.0e}"
        yield Row(f"Visibility, `{name}`", result, f"{target} ×", theirs / ours >= target and error < 1e-8)


def roadmap():
    """Both sides start from the outline."""
    floor = _floor("pol01")
    ours, _ = timed(lambda: shortest_path_roadmap(FloorMesh(floor)), repeats=5)
    outer, *holes = _rings(floor)
    theirs, _ = timed(lambda: PolygonEnvironment().store(outer, holes, validate=False), repeats=1)
    result = f"{1000 * ours:.0f} ms, {theirs / ours:.0f} × extremitypathfinder"
    yield Row("Shortest-path roadmap, `pol01`", result, "20 ×", theirs / ours >= 20)


def whole():
    for name, most_seconds in (("pol01", 5), ("endmaps", 60)):
        seconds, megabytes, result = command(
            "tour", DATA / f"polygons/{name}.geojson", "--strategy=max-union-distance", "--cameras=fisk"
        )
        assert_sound_tour(_floor(name), result)
        figures = f"{seconds:.1f} s, {megabytes:.0f} MB"
        yield limited(f"`tour`, `{name}`", figures, f"{most_seconds} s, 2 GB", seconds, most_seconds, megabytes <= 2048)


def shortest():
    """From the start of the paper's best strategy with Fisk's cameras."""
    ratios = []
    for name, most_seconds in (("crash", 3), ("pol01", 15), ("2p01", 0), ("2p01-touching", 0), ("endmaps", 180)):
        floor = _floor(name)
        greedy = plan_tour(floor, TourSettings(strategy="max-union-distance", cameras="fisk"))
        start = "--start=" + ",".join(map(repr, greedy.path[0].tolist()))
        seconds, _, result = command(
            "tour", DATA / f"polygons/{name}.geojson", start, repeats=3 if most_seconds < 20 and most_seconds else 1
        )
        assert_sound_tour(floor, result)
        ratios.append(result["length"] / greedy.length)
        yield limited(
            f"`shortest`, `{name}`",
            f"{ratios[-1]:.2f} as long, in {seconds:.1f} s",
            "0.55" + f"; {most_seconds} s" * bool(most_seconds),
            seconds,
            most_seconds or seconds,
            ratios[-1] <= 0.55,
        )
        count, share = len(result["cameras"]), len(result["cameras"]) / len(greedy.cameras)
        yield Row(
            f"`fewest`, `{name}`",
            f"{count} cameras, {share:.2f} of Fisk's; bound {result['camera_bound']}",
            "0.4",
            share <= 0.4,
        )
    yield Row("`shortest`, on average", f"{np.mean(ratios):.2f} as long", "0.45", np.mean(ratios) <= 0.45)


def floors():
    """A million triangles of two kinds. The time and memory are those of a process that only finds the floor."""
    with tempfile.TemporaryDirectory() as folder:
        built = execute(Request("dungeon", "random", {"rooms": 86}, preview=False), Path(folder))
        dungeon = geometry_of(built.layout).triangles()
        for name, triangles in (("86 rooms of `crypt`", dungeon), ("200 m of hills", hills(709, 200, 6))):
            np.save(Path(folder, "level.npy"), triangles)
            runs = [subprocess.check_output([sys.executable, "-c", _FIND_FLOORS, folder]).split() for _ in range(3)]
            seconds, megabytes, cell = np.median(np.array(runs, float), axis=0)
            result = f"{len(triangles):,} triangles in {seconds:.1f} s, {megabytes:.0f} MB; cells of {cell:g} m"
            is_sound = len(triangles) >= 10**6 and megabytes <= 2048
            yield limited(f"Floors, {name}", result, "10 s, 2 GB", seconds, 10, is_sound)


def walk():
    with tempfile.TemporaryDirectory() as folder:
        run(Request("dungeon", "stronghold", preview=False), Path(folder))
        plain, _, _ = command("tour", folder, "--no-preview", repeats=1)
        seconds, _, result = command("tour", folder, "--no-preview", "--walk", repeats=1)
    figures = f"{plain:.0f} s; with `--walk` {seconds:.0f} s, and {result['pictured']:.0%} of the floor in the picture"
    yield Row("`tour`, the 16 rooms of `stronghold`", figures, "", True)


def study():
    seconds, _, result = command("study", DATA / "polygons/crash.geojson", repeats=1)
    yield limited("`study`, `crash`", f"{result['summary'][0]} in {seconds:.0f} s", "300 s", seconds, 300)
