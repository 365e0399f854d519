"""Visibility, roadmaps and whole tours, beside pyvispoly and extremitypathfinder."""

import numpy as np
import pyvispoly
import shapely
from extremitypathfinder import PolygonEnvironment
from measuring import DATA, Row, command, timed

from levelsmith.engine.tours.mesh import FloorMesh
from levelsmith.engine.tours.roadmaps import shortest_path_roadmap
from levelsmith.engine.tours.settings import TourSettings
from levelsmith.engine.tours.tour import plan_tour
from levelsmith.engine.tours.visibility import visibility
from support.checker import assert_sound_tour, random_points

VIEWPOINTS = 2000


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
        met = seconds <= most_seconds and megabytes <= 2048
        yield Row(f"`tour`, `{name}`", f"{seconds:.1f} s, {megabytes:.0f} MB", f"{most_seconds} s, 2 GB", met)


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
        met = ratios[-1] <= 0.55 and seconds <= (most_seconds or seconds)
        yield Row(
            f"`shortest`, `{name}`",
            f"{ratios[-1]:.2f} as long, in {seconds:.1f} s",
            "0.55" + f"; {most_seconds} s" * bool(most_seconds),
            met,
        )
        count, share = len(result["cameras"]), len(result["cameras"]) / len(greedy.cameras)
        yield Row(
            f"`fewest`, `{name}`",
            f"{count} cameras, {share:.2f} of Fisk's; bound {result['camera_bound']}",
            "0.4",
            share <= 0.4,
        )
    yield Row("`shortest`, on average", f"{np.mean(ratios):.2f} as long", "0.45", np.mean(ratios) <= 0.45)


def study():
    seconds, _, result = command("study", DATA / "polygons/crash.geojson", repeats=1)
    yield Row("`study`, `crash`", f"{result['summary'][0]} in {seconds:.0f} s", "300 s", seconds <= 300)
