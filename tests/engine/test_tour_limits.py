"""Tours with a body, a range, a field of view, places to visit, guards and pacing."""

import numpy as np
import pytest
import shapely
from shapely import box

from levelsmith.engine.errors import InputError
from levelsmith.engine.tours.routes.strategies import STRATEGIES
from levelsmith.engine.tours.settings import TourSettings
from levelsmith.engine.tours.tour import plan_tour
from levelsmith.engine.tours.walkthrough.walk import walk_through
from support.checker import corner_points, random_points
from support.data import shared_polygon
from support.marks import seeds, thorough
from support.plans import HOUSE, random_floor


def is_seen(floor, points, eyes, headings, angles, reach):
    """For each point, by brute force. Headings and angles are degrees."""
    offsets = (points @ [1, 1j])[:, None] - eyes @ [1, 1j]
    aside = np.abs(np.angle(offsets * np.exp(-1j * np.radians(headings)), deg=True))
    point, eye = np.nonzero((np.abs(offsets) <= reach) & (aside <= np.divide(angles, 2) + 1e-7))
    shapely.prepare(floor)
    clear = shapely.covers(floor, shapely.linestrings(np.stack([points[point], eyes[eye]], axis=1)))
    return np.bincount(point[clear], minlength=len(points)) > 0


def checked(floor, seed=0, **options):
    """All but what is reported is seen, by the guards and by the cameras, and the guards keep their distance."""
    settings = TourSettings(**options)
    tour, reach = plan_tour(floor, settings, seed), settings.range or np.inf
    points = np.concatenate([random_points(floor, 400), corner_points(floor)])
    looks = np.concatenate([tour.points(patrol.looks) for patrol in tour.patrols])
    headings = np.degrees(np.concatenate([patrol.headings for patrol in tour.patrols]))
    seen = is_seen(floor, points, looks, headings, settings.fov, reach)
    assert (seen | shapely.intersects_xy(tour.unseen[0], *points.T)).all()
    assert tour.coverage == pytest.approx(1 - tour.unseen[0].area / floor.area, abs=1e-5)
    assert (tour.coverage == 1) == tour.unseen[0].is_empty and (tour.coverage == 1 or settings.radius)
    assert is_seen(floor, points, tour.cameras, tour.camera_headings, tour.camera_angles, reach).all()
    assert tour.camera_angles.max() <= settings.fov + 1e-9 and (np.diff(tour.reveal, axis=0) >= 0).all()
    for patrol in tour.patrols:
        line = shapely.LineString(np.repeat(tour.points(patrol.path), 2, axis=0))
        assert floor.buffer(1e-9 * floor.length).covers(line) and line.length == pytest.approx(patrol.length)
        assert line.distance(floor.boundary) >= (settings.radius or 0) * (1 - 1e-6)
        assert shapely.distance(line, shapely.points(tour.points(patrol.looks))).max() < 1e-7 * floor.length
    return tour


@pytest.mark.parametrize("seed", seeds(24, 60))
def test_any_mixture_on_degenerate_floors(seed):
    floor, chance = random_floor(2000 + seed), np.random.default_rng(seed)
    widest, size = shapely.maximum_inscribed_circle(floor).length, floor.area**0.5
    options = {
        "radius": widest * chance.uniform(0.05, 0.7),
        "range": size * chance.uniform(0.25, 1),
        "fov": chance.uniform(40, 300),
        "guards": 3,
    }
    options = {name: value for name, value in options.items() if chance.random() < 0.55}
    if seed % 3 == 0:
        options |= {"strategy": list(STRATEGIES)[seed % 5], "cameras": ("fewest", "fisk")[seed % 2]}
    checked(
        floor,
        seed,
        loop=seed % 3 == 1,
        roadmap=("shortest-path", "triangulation")[seed % 7 == 0],
        effort=0.3,
        **options,
    )


def test_a_body_still_sees_all_of_a_real_map():
    tour = checked(shared_polygon("crash"), radius=4)
    assert tour.coverage == 1 and tour.notes == []


def test_a_room_behind_a_slit_is_peered_into_and_the_rest_reported():
    floor = box(0, 0, 10, 10) | box(10, 4.8, 11, 5.2) | box(11, 0, 15, 10)
    tour = checked(floor, radius=0.5, start=(1, 1))
    assert box(11, 0, 15, 10).buffer(1e-5).covers(tour.unseen[0]) and 32 < tour.unseen[0].area < 37
    assert "out of sight" in tour.notes[0] and tour.length < 15
    assert checked(floor, radius=0.1).coverage == 1


def test_a_straight_crack_is_looked_down_from_its_mouth():
    assert checked(box(0, 0, 10, 10) | box(4.9, 10, 5.1, 30), radius=0.5, start=(1, 1)).coverage == 1


def test_a_start_on_a_wall_moves_to_where_the_body_fits():
    tour = checked(HOUSE, radius=8, start=(60, 100))
    assert tour.path[0] == pytest.approx((68, 100)) and "Moved the start" in tour.notes[0]


def test_a_short_range_sweeps_an_open_room():
    tour = checked(box(0, 0, 40, 40), range=5)
    assert 1600 / 10 - 10 < tour.length < 260


def test_a_narrow_view_looks_ahead_first():
    tour = checked(HOUSE, fov=90)
    (patrol,) = tour.patrols
    firsts = np.unique(patrol.distances, return_index=True)[1]
    onward = np.diff(patrol.looks["at"][firsts])
    assert np.exp(1j * patrol.headings[firsts[:-1]]) == pytest.approx(onward / abs(onward))
    assert len(firsts) < len(patrol.looks) < 3 * len(firsts)


def test_places_are_visited():
    visits = [(70, 70), (730, 530), (320, 270)]
    path = checked(HOUSE, visit=visits).path.tolist()
    assert all(list(place) in path for place in visits)


@pytest.mark.parametrize("loop", [False, thorough(True)])
def test_guards_share_the_walk_evenly(loop):
    floor = shared_polygon("crash")
    team, alone = checked(floor, guards=3, loop=loop), plan_tour(floor, TourSettings(loop=loop))
    lengths = [patrol.length for patrol in team.patrols]
    assert max(lengths) < (1.3 if loop else 1.05) * min(lengths) and max(lengths) < 0.55 * alone.length
    assert team.path[0].tolist() == alone.path[0].tolist()
    assert all((patrol.path[0] == patrol.path[-1]) == loop for patrol in team.patrols)


def test_pacing_moves_the_reveal():
    floor = shared_polygon("crash")
    early, even, late = (checked(floor, pacing=pacing).reveal for pacing in ("early", "even", "late"))
    halfway = [reveal[np.argmax(reveal[:, 1] >= 0.5), 0] for reveal in (early, even, late)]
    means = [np.average(reveal[:-1, 1], weights=np.diff(reveal[:, 0])) for reveal in (early, even, late)]
    assert halfway[0] < 0.7 * halfway[1] < 0.5 * halfway[2] and means[0] > means[1] > means[2]


@pytest.mark.parametrize("seed", range(12))
def test_a_walk_through_never_leaves_a_degenerate_floor(seed):
    floor = random_floor(3000 + seed)
    (walk,), _ = walk_through(plan_tour(floor, seed=seed), eye := floor.area**0.5 / 10, 0, None)
    assert floor.buffer(eye / 50).covers(shapely.LineString(walk.eyes[:, :2])) and np.isfinite(walk.headings).all()


def test_the_walker_turns_to_a_room_as_it_passes_its_door():
    floor = box(0, 0, 40, 2) | box(19, 2, 21, 3) | box(14, 3, 26, 12) | box(38, -9, 40, 0)
    (walk,), pictured = walk_through(plan_tour(floor, TourSettings(start=(1, 1), end=(39, -8))), 1.6, 0, None)
    assert pictured > 0.9
    northward, x = np.sin(walk.headings), walk.eyes[:, 0]
    assert northward[abs(x - 20) < 1].max() > 0.8 and np.abs(northward[(x < 10) | (abs(x - 30) < 1)]).max() < 0.35


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"radius": 500}, "fits nowhere"),
        ({"range": 0.5}, "too short"),
        ({"radius": 60, "start": (100, 100), "end": (700, 230)}, "cannot be walked to"),
        ({"visit": [(0, 0)]}, "place to visit 0, 0 is outside"),
        ({"visit": [(100, 100)], "strategy": "nearest"}, "only with the strategy shortest"),
        ({"start": (1, 2, 3, 4)}, "2 or 3 numbers"),
    ],
)
def test_refusals(options, complaint):
    with pytest.raises(InputError, match=complaint):
        plan_tour(HOUSE, TourSettings(**options))
