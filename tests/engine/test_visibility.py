import numpy as np
import pytest
import shapely
from shapely import box

from levelsmith.engine.errors import InputError
from levelsmith.engine.tours.seeing.mesh import FloorMesh
from levelsmith.engine.tours.seeing.predicates import rounding_bound, turn
from levelsmith.engine.tours.visibility import visibility
from support.checker import random_points, seen_by_shadows
from support.data import shared_polygon
from support.plans import HOUSE, random_floor

ELL = box(0, 0, 4, 2) | box(0, 0, 2, 4)


@pytest.mark.parametrize("source", ["gallery-100", "crash", HOUSE], ids=["gallery-100", "crash", "house"])
def test_views_are_the_floor_less_its_shadows(source):
    floor = shared_polygon(source) if isinstance(source, str) else source
    eyes = random_points(floor, 12)
    views = visibility(FloorMesh(floor), eyes)
    for eye, polygon, area in zip(eyes, views.polygons(), views.areas, strict=True):
        expected = seen_by_shadows(floor, eye)
        assert area == pytest.approx(expected.area, rel=1e-7)
        assert shapely.symmetric_difference(polygon, expected, grid_size=1e-9).area < 1e-6 * area


@pytest.mark.parametrize(
    ("eye", "area"),
    [((0, 0), 12), ((2, 2), 12), ((4, 0), 10), ((4, 2), 8), ((3, 2), 8), ((4, 1), 9), ((2, 0), 12), ((1, 1), 12)],
)
def test_from_walls_corners_and_diagonals(eye, area):
    views = visibility(FloorMesh(ELL), [eye])
    assert views.areas[0] == pytest.approx(area) and views.polygons()[0].area == pytest.approx(area)


def test_sight_does_not_pass_between_touching_columns():
    floor = box(0, 0, 6, 6) - box(1, 1, 3, 3) - box(3, 3, 5, 5)
    view = visibility(FloorMesh(floor), [(2, 4)]).polygons()[0]
    assert view.distance(shapely.Point(4, 2)) > 1


@pytest.mark.parametrize("seed", range(30))
def test_outlines_agree_with_areas_from_every_corner_and_wall(seed):
    floor = random_floor(seed)
    mesh = FloorMesh(floor)
    walls = (mesh.corners + mesh.corners[mesh.after]) / 2
    eyes = np.concatenate([mesh.corners, walls])
    views = visibility(mesh, np.column_stack([eyes.real, eyes.imag]))
    assert shapely.area(views.polygons()) == pytest.approx(views.areas, rel=1e-6)
    assert shapely.covers(floor.buffer(1e-6), views.polygons()).all()


def test_a_point_outside_is_refused():
    with pytest.raises(InputError, match="outside the floor"):
        visibility(FloorMesh(ELL), [(3, 3)])


def test_turns_are_exact_where_floating_point_fails():
    steps = np.arange(-20, 21)
    origins = (0.5 + steps * 2.0**-53) + 0.5j
    ends = np.full(len(steps), 12 + 12j), np.full(len(steps), 24 + 24j)
    assert np.sign(turn(origins, *ends, rounding_bound(35))).tolist() == (-np.sign(steps)).tolist()
