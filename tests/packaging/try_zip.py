"""Install a zip into a bare bpy, and use it: `try_zip.py FOLDER [STEP…]`, where FOLDER holds the zip.

`python scripts/run.py windows` runs this under Wine. It runs on real Windows too, with bpy and psutil installed.
"""

import csv
import importlib
import importlib.util
import os
import subprocess
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import psutil

PACKAGE = "bl_ext.user_default.levelsmith"
SLOW_TERRAIN = "terrain archipelago --size 2049 --no-preview"
PATIENCE = 120


def ours(module):
    return importlib.import_module(f"{PACKAGE}.{module}")


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


def start_command(*line):
    """As `blender --command levelsmith` does."""
    processes = ours("engine.processes")
    program = processes.command(processes.PYTHON, "__main__", "run")
    return processes.start([*program, *line], processes.with_our_libraries(), stdin=subprocess.DEVNULL)


def kill_all(processes):
    for process in processes:
        # A worker's console may have ended with it.
        with suppress(psutil.NoSuchProcess):
            process.kill()


def presses(button, collection):
    assert getattr(bpy.ops.levelsmith, button)() == {"FINISHED"}
    assert any(name.endswith(collection) for name in bpy.data.collections.keys()), bpy.data.collections.keys()  # noqa: SIM118


def install():
    assert importlib.util.find_spec("shapely") is None, "this Python is not bare"
    (archive,) = Path().glob("*.zip")
    bpy.ops.extensions.package_install_files(
        filepath=str(archive.resolve()), repo="user_default", enable_on_install=True
    )
    assert PACKAGE in bpy.context.preferences.addons


def trace_and_tour():
    presses("use_sample", "Map")
    presses("tour_map", "Tour")


def grid():
    presses("make_grid", "Grid")
    assert bpy.ops.levelsmith.measure_grid() == {"FINISHED"}


def terrain():
    presses("generate_terrain", "Terrain")


def dungeon():
    presses("generate_dungeon", "Dungeon")


def storyboard():
    bpy.context.scene.levelsmith_story.pictures.width = 320
    presses("generate_story", "Panels")


def whole_level():
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("Höhle 1.blend").resolve()))
    settings = bpy.context.scene.levelsmith
    settings.graph_kind, settings.graph_file = "FILE", "stronghold"
    assert bpy.ops.levelsmith.build_level() == {"FINISHED"}
    assert "can be finished" in Path("levels/stronghold/report.html").read_text(encoding="utf-8")


def command_line():
    assert ours("__main__").main(["dungeon", "stronghold", "--blend", "--no-preview", "--out", "my dungeon é"]) == 0
    with bpy.data.libraries.load(str(Path("my dungeon é/scene.blend").resolve())) as (stored, _):
        assert "stronghold Dungeon" in stored.collections


def cancel():
    """What Esc does. The next job gets a new worker."""
    runner = ours("addon.jobs.running").runner
    runner.begin("trial", lambda _: ours("engine.commands.job").Request("terrain", "archipelago", {"size": 2049}))
    until(lambda: runner.finished() or runner.has_started)
    worker, folder = runner.worker, runner.folder
    runner.end()
    assert worker.poll() is not None and not folder.exists()
    presses("generate_dungeon", "Dungeon")


def batch_with_a_killed_worker():
    Path("jobs.toml").write_text(
        f"[[job]]\ncommand = '{SLOW_TERRAIN}'\n[[job]]\ncommand = 'grid generate maze --width 21 --height 21'\n",
        encoding="utf-8",
    )
    line = "batch", "jobs.toml", "--workers=1", "--out", "batch"
    batch = start_command(*line)
    until(lambda: any(path.stat().st_size for path in Path("batch").rglob("events*")))
    kill_all(psutil.Process(batch.pid).children(recursive=True))
    for wanted in (["killed", "ok"], ["ok", "ok"]):
        assert (batch or start_command(*line)).wait(3 * PATIENCE) == 0
        with Path("batch/summary.csv").open(encoding="utf-8-sig") as file:
            assert sorted(row["status"] for row in csv.DictReader(file)) == wanted
        batch = None


def worker_ends_with_its_parent():
    Path("slow.toml").write_text(f"[[job]]\ncommand = '{SLOW_TERRAIN}'\nseeds = [1, 9]\n", encoding="utf-8")
    parent = start_command("batch", "slow.toml", "--workers=1", "--out", "orphans")
    until(lambda: any(path.stat().st_size for path in Path("orphans").rglob("events*")))
    children = psutil.Process(parent.pid).children(recursive=True)
    # Wine at times leaves a worker's console behind.
    workers = [child for child in children if child.name().lower().startswith("python")]
    parent.kill()
    # Sooner than the terrain could be done.
    psutil.wait_procs(workers, timeout=3)
    left = [worker for worker in workers if worker.is_running()]
    kill_all(children)
    assert workers and not left


STEPS = (trace_and_tour, grid, terrain, dungeon, storyboard, whole_level, command_line, cancel)
STEPS += (batch_with_a_killed_worker, worker_ends_with_its_parent)

if __name__ == "__main__":
    os.chdir(sys.argv[1])
    Path("profile").mkdir(exist_ok=True)
    os.environ["BLENDER_USER_RESOURCES"] = str(Path("profile").resolve())
    import bpy

    failures = 0
    for step in (install, *(step for step in STEPS if step.__name__ in sys.argv[2:] or not sys.argv[2:])):
        began = time.monotonic()
        try:
            step()
            print(f"passed: {step.__name__}, in {time.monotonic() - began:.0f} s", flush=True)
        except Exception:
            failures += 1
            print(f"FAILED: {step.__name__}\n{traceback.format_exc()}", flush=True)
    # bpy may hang as the interpreter shuts down.
    os._exit(bool(failures))
