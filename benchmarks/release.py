"""`level` beside the first release, and run again from a warm worker after a change to its story."""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from measuring import limited, timed

from levelsmith.engine.cache import LIMIT_VARIABLE
from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.runner import Runner

RELEASE = "fc21073"
_SEEDS = (1, 2, 3)
_LONGEST_ROUTE = 1.05


def _unpack(folder):
    archive = subprocess.check_output(
        ["git", "archive", "--prefix=levelsmith/", RELEASE], cwd=Path(__file__).parents[1]
    )
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def _level(rooms, seed, source):
    """Seconds, and the metres of its tour. Python takes the package from `source` if it has one."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as out:
        words = ["level", "random", f"--rooms={rooms}", f"--seed={seed}", "--no-preview", f"--out={out}"]
        line = [sys.executable, "-m", "levelsmith", *words]
        seconds, _ = timed(lambda: subprocess.check_output(line, cwd=source, env=variables), repeats=1)
        return seconds, json.loads(Path(out, "result.json").read_text(encoding="utf-8"))["figures"]["tour_length"]


def beside_release():
    with tempfile.TemporaryDirectory() as released, tempfile.TemporaryDirectory() as empty:
        _unpack(released)
        # Each first compiles its files.
        for source in (released, empty):
            _level(4, 1, source)
        for rooms, gain in ((12, 2), (120, 3)):
            # The two take turns, so that drift in the machine's speed cancels.
            runs = [(*_level(rooms, seed, released), *_level(rooms, seed, empty)) for seed in _SEEDS]
            then, then_length, now, length = map(statistics.mean, zip(*runs, strict=True))
            figures = f"{now:.1f} s against {then:.1f} s: {then / now:.2f} × as fast"
            yield limited(f"`level`, {rooms} rooms, beside `{RELEASE}`", figures, f"{gain} ×", now, then / gain)
            figures = f"{length:,.0f} m against {then_length:,.0f} m: {length / then_length:.2f} ×"
            yield limited(f"Its route, {rooms} rooms", figures, "1.05 ×", length, _LONGEST_ROUTE * then_length)
    yield _story_changed()


def _story_changed():
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner({LIMIT_VARIABLE: "1024", "XDG_CACHE_HOME": folder})

        def run(**settings):
            runner.begin("benchmark", lambda _: Request("level", "random", settings, 1, preview=False))
            while not runner.finished():
                time.sleep(0.005)
            runner.end()

        run(rooms=4)
        first, _ = timed(lambda: run(rooms=120), repeats=1)
        (direction := Path(folder, "direction.toml")).write_text('[cast.hero]\nlabel = "Vesna"\n', encoding="utf-8")
        again, _ = timed(lambda: run(rooms=120, direction=str(direction)))
        runner.shut_down()
    figures = f"{again:.2f} s after {first:.1f} s: {again / first:.3f}"
    return limited("`level`, 120 rooms, again with the hero renamed", figures, "0.1", again, first / 10)
