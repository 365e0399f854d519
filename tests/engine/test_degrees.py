"""GeoJSON in longitudes and latitudes."""

import json

import pytest
import shapely

from levelsmith.engine.commands.cli import main
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.settings import MapSettings
from levelsmith.engine.results import read_result


@pytest.fixture
def read(tmp_path):
    def run(bounds, scale=1.0, **keys):
        (tmp_path / "a.geojson").write_text(json.dumps(shapely.geometry.mapping(shapely.box(*bounds)) | keys))
        return load_map(tmp_path / "a.geojson", MapSettings(scale=scale))

    return run


# The published lengths of a degree of longitude and of latitude on WGS 84.
@pytest.mark.parametrize(
    ("west", "east", "latitude", "degree"),
    [
        (-73.001, -73, 45, (78_847, 111_132)),
        (151, 151.001, -30, (96_486, 110_852)),
        (179.9995, -179.9995, 60, (55_800, 111_412)),
    ],
)
def test_degrees_become_metres_with_a_note(read, west, east, latitude, degree):
    loaded = read((west, latitude - 0.0005, east, latitude + 0.0005))
    assert loaded.map.floor.bounds == pytest.approx((0, 0, degree[0] / 1000, degree[1] / 1000), abs=0.01)
    assert loaded.notes[0].code == "projected"


@pytest.mark.parametrize("bounds", [(0, 0, 4, 3), (13, 52, 15, 55), (0, 0, 0.3, 0.2), (400, 52, 400.1, 52.1)])
def test_small_plans_in_metres_stay(read, bounds):
    assert read(bounds).map.floor.bounds == bounds


def test_a_scale_or_a_named_system_settles_it(read):
    small, large = (13, 52, 13.001, 52.001), (13, 52, 14, 53)
    assert read(small, scale=1000).map.floor.area == pytest.approx(1)
    assert read(small, crs={"properties": {"name": "EPSG:25833"}}).map.floor.bounds == small
    assert read(large, crs={"properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}).map.floor.area > 7e9


def test_web_mercator_is_shrunk_to_true_metres(tmp_path):
    sixty_north = 8_399_738
    plan = json.loads(shapely.to_geojson(shapely.box(1_200_000, sixty_north, 1_200_060, sixty_north + 40)))
    plan["crs"] = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}
    (tmp_path / "plan.geojson").write_text(json.dumps(plan))
    assert main(["map", str(tmp_path / "plan.geojson"), "--no-preview", "--out", str(tmp_path / "out")]) == 0
    assert read_result(tmp_path / "out")["area"] == pytest.approx(30 * 20, rel=0.01)
