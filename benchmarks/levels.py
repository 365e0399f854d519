"""Whole levels, the Zelda dungeons' verdicts, and batches."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from measuring import DATA, Row, command, timed

from levelsmith.engine.commands.arguments import parse_run
from levelsmith.engine.commands.registry import run
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.levels.locks.exploring import explore
from levelsmith.engine.levels.locks.model import read_locks
from levelsmith.engine.levels.locks.play import Play
from levelsmith.engine.levels.locks.proving import Unfinishable, describe, prove

GRAPHS = DATA / "level-graphs"


def chain():
    for title, flags, limit in (("with rendered panels", [], 60), ("without pictures", ["--no-preview"], 10)):
        seconds, megabytes, _ = command("level", GRAPHS / "LoZ_1.dot", "--kit", "crypt", *flags)
        yield Row(
            f"`level`, `LoZ_1` with `crypt`, {title}",
            f"{seconds:.1f} s, {megabytes:.0f} MB",
            f"{limit} s",
            seconds <= limit,
        )


def zelda():
    for path in sorted(GRAPHS.glob("*.dot")):
        locks = read_locks(load_graph(path))
        reached = {room for leg in explore(Play(locks))[0] for room in leg.rooms}
        toured = f"{len(reached)} of {len(locks.rooms)}"
        try:
            seconds, proof = timed(prove, locks)
            verdict = (
                f"{'; '.join(describe(proof)['summary']).lower().capitalize()}, in a search of {1000 * seconds:.0f} ms."
            )
        except Unfinishable as error:
            verdict = str(error)
        yield Row(f"`{path.stem}`", f"{verdict} | {toured}", "", True)


def _batch(line, count, workers, is_watched=False):
    """The seconds, and if it is watched, for each tenth of the runs the megabytes of the batch with its workers."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as folder:
        (jobs := Path(folder, "jobs.toml")).write_text(
            f"[[job]]\ncommand = '{line}'\nseeds = [1, {count}]", encoding="utf-8"
        )
        words = [sys.executable, "-m", "levelsmith", "batch", jobs, f"--workers={workers}", "--out", f"{folder}/out"]
        start, batch, sizes = time.perf_counter(), psutil.Popen(words, stdout=subprocess.DEVNULL, env=variables), {}
        # Watching takes time from a core, which two workers would miss and one would not.
        while is_watched and batch.poll() is None:
            time.sleep(0.1)
            if (done := len(list(Path(folder).glob("out/*-*")))) < count:
                sizes[10 * done // count] = sum(one.memory_info().rss for one in (batch, *batch.children())) / 2**20
        assert batch.wait() == 0 and Path(folder, "out/summary.csv").read_text(encoding="utf-8").count(",ok,") == count
        return time.perf_counter() - start, sizes


def _bare(line, count):
    """The same runs in this process."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        for seed in range(1, count + 1):
            Path(folder, str(seed)).mkdir()
            run(parse_run([*line.split(), f"--seed={seed}"]), Path(folder, str(seed)))
        return time.perf_counter() - start


def batches():
    line = f"dungeon {GRAPHS / 'edgar-17.json'} --kit crypt"
    rounds = [(_batch(line, 100, 1)[0], _batch(line, 100, 2)[0], _bare(line, 100)) for _ in range(3)]
    one, two, bare = map(statistics.median, zip(*rounds, strict=True))
    figures = f"{one:.0f} s with one worker, {two:.0f} s with two: {one / two:.2f} ×"
    yield Row("`batch`, 100 dungeons of `edgar-17` with pictures", figures, "1.7 ×", one / two >= 1.7)
    yield Row(
        "Its own cost, with start-up and thumbnails", f"{10 * (one - bare):.0f} ms a run", "50 ms", one - bare < 5
    )
    line = "dungeon random --rooms 6 --no-preview"
    (seconds, sizes), bare = _batch(line, 1000, 1, is_watched=True), _bare(line, 1000)
    yield Row(
        "Its own cost over 1,000 small dungeons without pictures",
        f"{seconds - bare:.0f} ms a run",
        "50 ms",
        seconds - bare < 50,
    )
    figures = f"{sizes[1]:.0f} MB by the 200th run, {sizes[9]:.0f} MB by the last"
    yield Row("The memory of that batch and its worker", figures, "Within 10%", sizes[9] < 1.1 * sizes[1])
