"""Timing, in this process and of whole commands."""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Peak memory is inherited at a fork, so a small process starts the command and reports on it.
_WATCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Row(NamedTuple):
    measure: str
    result: str
    target: str
    met: bool
    excess: float = math.inf
    """How many times its limit the figure is. Without it, a miss can never pass for a known one."""


def limited(measure, result, target, figure, limit, is_sound=True):
    """The row of a figure that may not exceed a limit. `is_sound` is whatever else the target asks."""
    return Row(measure, result, target, is_sound and figure <= limit, figure / limit if is_sound else math.inf)


def timed(function, *arguments, repeats=3):
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def command(*arguments, repeats=3):
    """The median seconds, peak megabytes and result of `levelsmith …`, with its start-up and preview."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as out:
        line = [sys.executable, "-c", _WATCHER, sys.executable, "-m", "levelsmith", *map(str, arguments), "--out", out]
        seconds, kilobytes = timed(lambda: subprocess.check_output(line, env=variables), repeats=repeats)
        return seconds, int(kilobytes) / 1024, json.loads((Path(out) / "result.json").read_text(encoding="utf-8"))
