"""Whole levels, the Zelda dungeons' verdicts, and batches."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from measuring import DATA, Row, command, limited, timed

from levelsmith.engine.commands.arguments import parse_run
from levelsmith.engine.commands.registry import run
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.levels.locks.describing import headline
from levelsmith.engine.levels.locks.exploring import explore
from levelsmith.engine.levels.locks.play import Play
from levelsmith.engine.levels.locks.proving import Unfinishable, prove

GRAPHS = DATA / "level-graphs"
_SECONDS_A_TURN = 3


def chain():
    for title, flags, limit in (("with rendered panels", [], 60), ("without pictures", ["--no-preview"], 10)):
        seconds, megabytes, _ = command("level", GRAPHS / "LoZ_1.dot", "--kit", "crypt", *flags)
        yield limited(
            f"`level`, `LoZ_1` with `crypt`, {title}",
            f"{seconds:.1f} s, {megabytes:.0f} MB",
            f"{limit} s",
            seconds,
            limit,
        )


def zelda():
    for path in sorted(GRAPHS.glob("*.dot")):
        locks = load_graph(path)
        reached = {room for leg in explore(Play(locks))[0] for room in leg.rooms}
        toured = f"{len(reached)} of {len(locks.rooms)}"
        try:
            seconds, proof = timed(prove, locks)
            verdict = f"{'; '.join(headline(proof)).lower().capitalize()}, in a search of {1000 * seconds:.0f} ms."
        except Unfinishable as error:
            verdict = str(error)
        yield Row(f"`{path.stem}`", f"{verdict} | {toured}", "", True)


@contextmanager
def _batch(line, count, workers):
    """The running batch, and its folder."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as folder:
        jobs, out = Path(folder, "jobs.toml"), Path(folder, "out")
        jobs.write_text(f"[[job]]\ncommand = '{line}'\nseeds = [1, {count}]", encoding="utf-8")
        words = [sys.executable, "-m", "levelsmith", "batch", jobs, f"--workers={workers}", "--out", out]
        yield (batch := psutil.Popen(words, stdout=subprocess.DEVNULL, env=variables)), out
        assert batch.wait() == 0 and (out / "summary.csv").read_text(encoding="utf-8").count(",ok,") == count


def _seconds(line, count, workers):
    with _batch(line, count, workers) as (batch, _):
        return timed(batch.wait, repeats=1)[0]


def _bare(line, seeds):
    """The seconds of the same runs in this process."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        for seed in seeds:
            Path(folder, str(seed)).mkdir()
            run(parse_run([*line.split(), f"--seed={seed}"]), Path(folder, str(seed)))
        return time.perf_counter() - start


def _machine_gain(line):
    """What a second core gives the same runs in bare, warm processes."""
    halves = range(1, 51), range(51, 101)
    with ProcessPoolExecutor(2) as processes:
        list(processes.map(_bare, [line] * 2, [range(3)] * 2))
        alone = sum(processes.submit(_bare, line, seeds).result() for seeds in halves)
        return alone / statistics.mean(processes.map(_bare, [line] * 2, halves))


def _own_cost(line, count):
    """Milliseconds a run, and for each tenth of the runs the megabytes of the batch with its worker.

    A machine's speed drifts by more than this cost, so the batch and the bare runs take turns.
    """
    _bare(line, [0])
    seconds, repeated, sizes = 0.0, 0, {}
    with _batch(line, count, 1) as (batch, out):
        while batch.poll() is None:
            start = time.perf_counter()
            with suppress(psutil.TimeoutExpired):
                batch.wait(_SECONDS_A_TURN)
            family = [batch, *batch.children()] if batch.poll() is None else []
            for process in family:
                process.suspend()
            seconds += time.perf_counter() - start
            done = len(list(out.glob("*-*")))
            sizes[10 * done // count] = sum(process.memory_info().rss for process in family) / 2**20
            seconds, repeated = seconds - _bare(line, range(repeated + 1, done + 1)), done
            for process in family:
                process.resume()
    return 1000 * seconds / count, sizes


def batches():
    line = f"dungeon {GRAPHS / 'edgar-17.json'} --kit crypt"
    rounds = [(_seconds(line, 100, 1), _seconds(line, 100, 2), _machine_gain(line)) for _ in range(3)]
    one, two, gain = map(statistics.median, zip(*rounds, strict=True))
    figures = f"{one:.0f} s with one worker, {two:.0f} s with two: {one / two:.2f} ×"
    yield limited("`batch`, 100 dungeons of `edgar-17` with pictures", figures, "1.7 ×", two, one / 1.7)
    yield Row("What the machine gives: those runs in two bare processes, against one", f"{gain:.2f} ×", "", True)
    cost, _ = _own_cost(line, 100)
    yield limited("Its own cost, with start-up and thumbnails", f"{cost:.0f} ms a run", "50 ms", cost, 50)
    cost, sizes = _own_cost("dungeon random --rooms 6 --no-preview", 1000)
    yield Row("Its own cost over 1,000 small dungeons without pictures", f"{cost:.0f} ms a run", "50 ms", cost < 50)
    figures = f"{sizes[1]:.0f} MB by the 200th run, {sizes[9]:.0f} MB by the last"
    yield Row("The memory of that batch and its worker", figures, "Within 10%", sizes[9] < 1.1 * sizes[1])
