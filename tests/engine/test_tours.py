import csv
import itertools

import numpy as np
import pytest
import shapely
from shapely import box

from levelsmith.engine.arrays import as_pairs, as_points
from levelsmith.engine.commands.cli import main
from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.model import Map, corner_count
from levelsmith.engine.maps.settings import MapSettings
from levelsmith.engine.tours.output.views import camera_views
from levelsmith.engine.tours.routes import gains
from levelsmith.engine.tours.routes.strategies import STRATEGIES, Outlook
from levelsmith.engine.tours.seeing.coverage import Coverage
from levelsmith.engine.tours.seeing.mesh import FloorMesh
from levelsmith.engine.tours.seeing.sight import Sight
from levelsmith.engine.tours.settings import TourSettings
from levelsmith.engine.tours.tour import plan_tour
from levelsmith.engine.tours.visibility import visibility
from levelsmith.engine.tours.walking import roadmaps
from support.checker import assert_sees_everything, assert_sound_tour, random_points, seen_by_shadows
from support.data import POLYGONS, shared, shared_polygon
from support.marks import seeds, thorough
from support.plans import HOUSE, random_floor

CHOICES = list(itertools.product([*STRATEGIES, "shortest"], roadmaps.ROADMAPS, ("cameras", "all")))


def checked_tour(floor, seed=0, samples=300, **settings):
    tour = plan_tour(floor, TourSettings(**settings), seed)
    keys = ("path", "observations", "reveal", "cameras", "length", "coverage")
    assert_sound_tour(floor, {key: getattr(tour, key) for key in keys}, samples)
    assert (tour.camera_bound or 1) <= len(tour.cameras) <= (corner_count(floor) + 2 * len(floor.interiors)) // 3
    return tour


@pytest.mark.parametrize("name", [thorough(name) if name in ("2p01", "endmaps") else name for name in POLYGONS])
def test_nothing_is_unseen_on_real_maps(name):
    checked_tour(shared_polygon(name), samples=3000, strategy="max-union-distance", cameras="fisk")


@pytest.mark.parametrize(("strategy", "roadmap", "target"), CHOICES)
def test_every_choice_sees_everything(strategy, roadmap, target):
    checked_tour(shared_polygon("crash"), strategy=strategy, roadmap=roadmap, target=target)


@pytest.mark.parametrize("seed", seeds(40, 120))
def test_degenerate_floors(seed):
    strategy, roadmap, target = CHOICES[seed % len(CHOICES)]
    floor = random_floor(seed)
    start = tuple(random_points(floor, 1, seed)[0]) if seed % 3 else None
    checked_tour(
        floor,
        seed,
        strategy=strategy,
        roadmap=roadmap,
        target=target,
        start=start,
        cameras=("fewest", "fisk")[seed % 5 == 0],
    )


def test_the_checker_notices_a_missing_look():
    tour = plan_tour(HOUSE)
    with pytest.raises(AssertionError):
        assert_sees_everything(HOUSE, tour.observations[: len(tour.observations) // 2])


def test_reported_coverage_is_the_area_of_the_union_of_views():
    tour = plan_tour(HOUSE, TourSettings(start=(100, 100), roadmap="triangulation"))
    seen = shapely.Polygon()
    for eye, (_, coverage) in zip(tour.observations[:4], tour.reveal, strict=False):
        seen = seen.union(seen_by_shadows(HOUSE, eye))
        assert coverage == pytest.approx(seen.area / HOUSE.area, abs=1e-9)


def test_a_crack_too_thin_for_any_sample_is_still_looked_into():
    crack = box(50, 100, 50.00001, 100.1)
    tour = checked_tour(box(0, 0, 100, 100) | crack, start=(1, 1))
    assert tour.reveal[0, 1] > 1 - 1e-9 and tour.length > 0


def test_a_convex_room_needs_no_walk():
    tour = checked_tour(box(0, 0, 4, 3), start=(1, 1))
    assert tour.length == 0 and tour.path.tolist() == [[1, 1]] and len(tour.cameras) == 1


@pytest.mark.parametrize("start", [(100, 100), (60, 100), (60, 60), (160, 390), (710.1, 230.1)])
@pytest.mark.parametrize("roadmap", roadmaps.ROADMAPS)
def test_any_start(start, roadmap):
    assert checked_tour(HOUSE, start=start, roadmap=roadmap).path[0] == pytest.approx(start)


def test_a_start_in_a_wall_is_refused():
    with pytest.raises(InputError, match="start 180, 410 is outside the floor"):
        plan_tour(HOUSE, TourSettings(start=(180, 410)))


@pytest.mark.parametrize("granularity", [0.5, 1, 7])
def test_looks_are_a_mean_edge_over_the_granularity_apart(granularity):
    tour = checked_tour(HOUSE, granularity=granularity, strategy="farthest")
    interval, steps = tour.roadmap.lengths.mean() / granularity, np.diff(tour.reveal[:, 0])
    between_nodes = ~np.isin(as_points(tour.observations), tour.roadmap.points)[1:]
    assert steps.max() <= interval * (1 + 1e-9) and steps[between_nodes] == pytest.approx(interval)
    assert between_nodes.any() or granularity < 1


def test_the_seed_decides_the_tour():
    first, again, other = (plan_tour(HOUSE, seed=seed).path.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_each_strategy_makes_its_own_choice():
    mesh = FloorMesh(HOUSE)
    # The start, then: in its room, behind a wall, in the large hall, and in the farthest room.
    stops = as_points([(100, 100), (120, 100), (320, 270), (300, 340), (700, 230)])
    roadmap = roadmaps.shortest_path_roadmap(mesh, stops=stops)
    start, targets = roadmap.stops[0], roadmap.stops[1:]
    coverage = Coverage(mesh)
    list(coverage.look(mesh.locate(stops[:1])))
    outlook, distances = (
        Outlook(Sight(Map.flat(HOUSE)), coverage, roadmap, targets),
        roadmap.routes_from(start)[0][targets],
    )

    views = [seen_by_shadows(HOUSE, eye) for eye in as_pairs(stops)]
    true_gains = np.array([view.difference(views[0]).area for view in views[1:]]) / HOUSE.area
    assert outlook.gains() == pytest.approx(true_gains, abs=0.01)
    chosen = {name: choose(outlook, start, np.arange(4), distances) for name, choose in STRATEGIES.items()}
    assert chosen == {
        "nearest": 0,
        "nearest-non-visible": 2,
        "farthest": 3,
        "max-union": true_gains.argmax(),
        "max-union-distance": (true_gains / distances).argmax(),
    }


@pytest.mark.parametrize("part", seeds(3, 20))
def test_published_shortest_paths(part):
    mesh = FloorMesh(shared_polygon("2p01-touching"))
    problems = np.loadtxt(shared("polygons/2p01-touching-paths.csv"), delimiter=",", skiprows=1)
    group = problems[part::20]
    roadmap = roadmaps.shortest_path_roadmap(mesh, stops=as_points(group[:, :4]))
    lengths = [roadmap.routes_from(start)[0][goal] for start, goal in roadmap.stops.reshape(-1, 2)]
    assert lengths == pytest.approx(group[:, 4], abs=1e-4)


def test_the_shortest_path_roadmap_has_only_bitangents():
    roadmap = roadmaps.shortest_path_roadmap(FloorMesh(box(0, 0, 9, 4) - box(1, 1, 3, 3) - box(6, 1.5, 7, 2.5)))
    # Four sides of each column, and the four tangents that they share.
    assert len(roadmap.points) == 8 and len(roadmap.edges) == 12


def test_camera_headings_bisect_their_corners():
    tour = plan_tour(HOUSE, TourSettings(cameras="fisk"))
    for turn_by, inside in ((0.49, True), (-0.49, True), (0.51, False), (-0.51, False)):
        bearing = np.radians(tour.camera_headings + turn_by * tour.camera_angles)
        probes = tour.cameras + np.column_stack([np.cos(bearing), np.sin(bearing)])
        assert (shapely.contains_xy(HOUSE, probes) == inside).all()
    assert shapely.area(camera_views(tour)) == pytest.approx(visibility(tour.mesh, tour.cameras).areas)


def test_limits_are_refused(monkeypatch):
    with pytest.raises(InputError, match="24,000 corners"):
        plan_tour(shapely.Point(0, 0).buffer(1, quad_segs=6000))
    monkeypatch.setattr(gains, "MAX_TARGET_CONES", 10)
    with pytest.raises(InputError, match="10 cones"):
        plan_tour(HOUSE, TourSettings(strategy="max-union"))
    monkeypatch.setattr(roadmaps, "MAX_ROADMAP_EDGES", 10)
    with pytest.raises(InputError, match="10 roadmap edges"):
        plan_tour(HOUSE)


@pytest.mark.parametrize("name", ["crash", thorough("pol01")])
def test_the_defaults_beat_the_papers_best_on_real_maps(name):
    floor = shared_polygon(name)
    greedy = plan_tour(floor, TourSettings(strategy="max-union-distance", cameras="fisk"))
    planned = checked_tour(floor, samples=3000, start=tuple(greedy.path[0]))
    assert planned.length < 0.45 * greedy.length and len(planned.cameras) < 0.4 * len(greedy.cameras)


@pytest.mark.parametrize("seed", seeds(20, 40))
def test_the_shortest_route_on_degenerate_floors(seed):
    checked_tour(random_floor(1000 + seed), seed)


def test_a_comb_needs_a_camera_for_each_tooth_and_a_walk_along_its_back():
    comb = shapely.union_all([box(0, 0, 41, 1), *(box(10 * tooth, 0, 10 * tooth + 1, 30) for tooth in range(5))])
    tour = checked_tour(comb, start=(0.5, 0.5))
    assert len(tour.cameras) == tour.camera_bound == 5 and 39.5 <= tour.length < 40


@pytest.mark.parametrize("roadmap", roadmaps.ROADMAPS)
@pytest.mark.parametrize("options", [{"loop": True}, {"end": (700, 230)}, {"end": (100, 100)}])
def test_a_loop_or_a_fixed_end(options, roadmap):
    tour = plan_tour(HOUSE, TourSettings(start=(100, 100), roadmap=roadmap, **options))
    assert tour.path[[0, -1]].tolist() == [[100, 100], list(options.get("end", (100, 100)))]
    assert HOUSE.covers(shapely.LineString(tour.path)) and tour.length == pytest.approx(
        shapely.LineString(tour.path).length
    )
    assert_sees_everything(HOUSE, tour.observations)
    with pytest.raises(InputError, match="only with the strategy shortest"):
        plan_tour(HOUSE, TourSettings(strategy="nearest", **options))


def test_the_study_repeats_single_tours(tmp_path):
    (tmp_path / "house.geojson").write_text(shapely.to_geojson(HOUSE), encoding="utf-8")
    assert main(["study", str(tmp_path / "house.geojson"), "--starts", "5", "--out", str(tmp_path / "out")]) == 0
    rows = list(csv.DictReader((tmp_path / "out/study.csv").read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 5 * 5 * 5 and {row["by_roadmap"] for row in rows} == {"central", "between", "extreme"}
    for row in (row for row in rows if row["variant"] == "double granularity" and row["by_position"] == "central"):
        settings = TourSettings(strategy=row["strategy"], cameras="fisk", granularity=2, start=(row["x"], row["y"]))
        assert plan_tour(load_map(tmp_path / "house.geojson", MapSettings()).map, settings).length == pytest.approx(
            float(row["length"])
        )
        assert float(row["to_50"]) <= float(row["to_90"]) <= float(row["length"])
