import atexit
import os
import sys

import bpy
import pytest
import shapely

import levelsmith
from support.plans import HOUSE, WALLS, painted
from support.stories import ROOMS


@pytest.fixture(scope="session", autouse=True)
def registered():
    levelsmith.register()
    yield
    levelsmith.unregister()


@pytest.fixture(scope="session")
def plan(tmp_path_factory):
    path = tmp_path_factory.mktemp("plans") / "house.png"
    painted(255, (WALLS, 0)).save(path)
    return path


@pytest.fixture(autouse=True)
def settings(registered):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene.levelsmith


@pytest.fixture
def traced(settings, tmp_path):
    """The map object of a house that was read from exact outlines."""
    (tmp_path / "house.geojson").write_text(shapely.to_geojson(HOUSE))
    assert bpy.ops.levelsmith.import_plan(filepath=str(tmp_path / "house.geojson")) == {"FINISHED"}
    return settings.map_object


def pytest_sessionfinish(exitstatus):
    # bpy may hang as the interpreter shuts down. These run last to first.
    atexit.register(os._exit, int(exitstatus))
    atexit.register(sys.stdout.flush)


@pytest.fixture
def story(settings, tmp_path):
    (tmp_path / "level.toml").write_text(ROOMS, encoding="utf-8")
    assert bpy.ops.levelsmith.load_quest(filepath=str(tmp_path / "level.toml")) == {"FINISHED"}
    story = bpy.context.scene.levelsmith_story
    story.pictures.write({"look": "flat", "width": 320})
    return story
