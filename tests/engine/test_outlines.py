"""GeoJSON, grids and meshes, and the repair of their outlines."""

import json

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import box

from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.blockout import building_of, slab_mesh
from levelsmith.engine.maps.contours import cell_areas
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.repair import repair
from levelsmith.engine.maps.rooms.splitting import split
from support.data import POLYGONS, shared, shared_polygon
from support.plans import HOUSE

SQUARE = [[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]]
GRID = "type octile\nheight 3\nwidth 4\nmap\n..@.\n.T@@\nS.G@\n"


@pytest.fixture
def read(tmp_path):
    def run(content, name="plan.geojson"):
        if isinstance(content, list):
            content = {"type": "Polygon", "coordinates": content}
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode())
        return load_map(tmp_path / name)

    return run


def ring(*bounds):
    return list(box(*bounds).exterior.coords)


@pytest.mark.parametrize("name", POLYGONS)
def test_sound_outlines_keep_every_coordinate(name):
    loaded, original = load_map(shared(f"polygons/{name}.geojson")), shared_polygon(name)
    assert shapely.equals_exact(loaded.map.floor.normalize(), original.normalize(), 0)
    assert loaded.notes == []


@pytest.mark.parametrize(
    ("rings", "area", "holes", "note"),
    [
        ([SQUARE[::-1], ring(2, 2, 4, 4)], 96, 1, ""),
        ([SQUARE[:-1]], 100, 0, ""),
        ([[[0, 0], [5, 1e-7], *SQUARE[1:]]], 100, 0, ""),
        ([SQUARE, ring(2, 2, 4, 4), ring(4, 4, 6, 6)], 92, 2, ""),
        ([SQUARE, [[5, 0], [6, 2], [4, 2]]], 98, 1, ""),
        ([[[0, 0], *SQUARE, [0, 0]]], 100, 0, "repeated"),
        ([SQUARE, ring(0, 2, 4, 4)], 92, 0, "flush or crossing"),
        ([SQUARE, ring(-3, 2, 4, 4)], 92, 0, "flush or crossing"),
        ([SQUARE, ring(1e-13, 2, 4, 4)], 92, 0, "hairline"),
        ([SQUARE, ring(2, 2, 5, 5), ring(4, 4, 7, 7)], 83, 1, "overlapping"),
        ([SQUARE, ring(20, 2, 24, 4)], 100, 0, "outside"),
        ([SQUARE, [[1, 1], [2, 2], [1, 1]]], 100, 0, "no area"),
        ([[[0, 0], [10, 0], [15, 0], *SQUARE[1:]]], 100, 0, "Untangled"),
        ([SQUARE, [[0, 3], [5, 2], [10, 3], [5, 4]]], 65, 0, "pinch"),
    ],
)
@pytest.mark.parametrize("offset", [0, 5e6])
def test_real_outlines_are_accepted_and_repairs_are_named(read, rings, area, holes, note, offset):
    loaded = read([(np.array(points) + offset).tolist() for points in rings])
    floor = loaded.map.floor
    assert floor.is_valid and floor.area == pytest.approx(area) and len(floor.interiors) == holes
    if note != "hairline" or not offset:
        assert note in " ".join(loaded.notes) and bool(note) == bool(loaded.notes)


def test_features_that_adjoin_become_one_floor(read):
    shapes = [box(0, 0, 5, 5), box(5, 0, 9, 2), shapely.Point(1, 1)]
    features = [{"type": "Feature", "geometry": shapely.geometry.mapping(shape)} for shape in shapes]
    assert read({"type": "FeatureCollection", "features": features}).map.floor.equals(shapes[0] | shapes[1])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=8), min_size=1, max_size=4))
def test_any_rings_repair_to_valid_areas_within_the_outer_one(rings):
    areas = repair([[0.1 * np.array(points, float).reshape(-1, 2) for points in rings]]).areas
    assert shapely.MultiPolygon(areas).is_valid
    hull = shapely.MultiPoint([(0.1 * x, 0.1 * y) for x, y in rings[0]]).convex_hull.buffer(1e-9)
    assert all(hull.covers(area) for area in areas)


@pytest.mark.parametrize("seed", range(20))
def test_grid_outlines_are_the_union_of_their_cells(seed):
    mask = np.random.default_rng(seed).random((9, 12)) < 0.65
    cells = shapely.union_all([box(x, y, x + 1, y + 1) for y, x in np.argwhere(mask)])
    areas = cell_areas(mask)
    assert len(areas) == shapely.get_num_geometries(cells) and shapely.MultiPolygon(areas).equals(cells)


@pytest.mark.parametrize("text", [GRID, "\ufeff" + GRID.replace("\n", "\r\n") + "\r\n\r\n"])
def test_a_grid_has_its_first_row_on_top(read, text):
    loaded = read(text, "Plán 1.MAP")
    assert loaded.map.floor.equals(box(0, 0, 3, 1) | box(0, 0, 1, 3) | box(0, 2, 2, 3))
    assert [area.bounds for area in loaded.other_areas] == [(3, 2, 4, 3)]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.geojson", "empty"),
        ('{"type": ', "a.geojson", "line 1"),
        ("[" * 100_000, "a.geojson", "nested"),
        ({"type": "polygon"}, "a.json", "'polygon' is not a GeoJSON type"),
        ("[1]", "a.json", "not GeoJSON"),
        ([[["a", "b"]]], "a.geojson", "not GeoJSON"),
        ({"type": "Point", "coordinates": [0, 0]}, "a.geojson", "no floor"),
        ([[[0, 0], [1, 1], [2, 2]]], "a.geojson", "no floor"),
        ([[[0, 0], [1, float("nan")], [2, 0]]], "a.geojson", "coordinate"),
        (GRID.replace("S.G@", "S.G"), "a.map", "Line 7"),
        (GRID.replace("S", "?"), "a.map", "unknown terrain"),
        (GRID.replace("height 3", "height 99999999"), "a.map", "cells"),
        ("// Quake", "a.map", "not a MovingAI"),
        ("not a picture", "a.png", "damaged"),
        ("words", "a.npz", "arrays"),
        ("words", "a.txt", "not a kind of plan"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_their_fault(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_walls_are_closed_face_outward_and_leave_the_floor_free():
    points, triangles, quads = slab_mesh(building_of(split(HOUSE, (), ())[0], 20).walls)
    faces = np.concatenate([triangles, quads[:, :3], quads[:, [0, 2, 3]]])
    sides = {(a, b) for face in faces.tolist() for a, b in zip(face, face[1:] + face[:1], strict=True)}
    assert sides == {(b, a) for a, b in sides}
    footprint = shapely.union_all(shapely.polygons(points[triangles][..., :2]))
    assert np.linalg.det(points[faces]).sum() / 6 == pytest.approx(20 * footprint.area)
    assert footprint.intersection(HOUSE).area == 0 and footprint.covers(HOUSE.boundary)
