import time

import bpy
import pytest

import levelsmith
from levelsmith.addon.jobs.running import runner
from levelsmith.engine.commands.job import Request
from levelsmith.engine.errors import LevelsmithError

SLOW = Request("tour", "museum", {"strategy": "farthest", "granularity": 1000, "roadmap": "triangulation"})


@pytest.fixture
def running():
    runner.begin("test", lambda folder: SLOW)
    while runner.share == 0:
        assert not runner.finished()
        time.sleep(0.005)
    yield runner.worker
    runner.end()


def test_the_worker_is_kept_between_jobs(traced):
    worker = runner.worker
    bpy.ops.levelsmith.tour_map()
    assert runner.worker is worker and worker.poll() is None and not runner.busy


def test_cancelling_leaves_no_process_and_no_files(running):
    folder = runner.folder
    assert not bpy.ops.levelsmith.use_sample.poll()
    runner.end()
    assert running.poll() is not None and not folder.exists()
    assert bpy.ops.levelsmith.use_sample() == {"FINISHED"}


def test_a_killed_worker_is_reported_and_replaced(running):
    running.kill()
    running.wait()
    with pytest.raises(LevelsmithError, match="ended early"):
        runner.finished()
    runner.end()
    assert bpy.ops.levelsmith.use_sample() == {"FINISHED"}


def test_disabling_stops_the_job_and_keeps_the_settings(settings, running):
    settings.tour.granularity = 3
    levelsmith.unregister()
    assert running.poll() is not None and not hasattr(bpy.context.scene, "levelsmith")
    levelsmith.register()
    assert bpy.context.scene.levelsmith.tour.granularity == 3
