"""Storyboards: the casino, and the public PDDL beside pyperplan and Fast Downward. Times are of whole commands."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from measuring import Row, limited, timed
from PIL import Image

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from support.replay import replay_of
from support.stories import PROBLEMS, files_of, is_story

_GROUPS = {
    "game, story and quest": [row for row in PROBLEMS if is_story(row)],
    "competition": [row for row in PROBLEMS if not is_story(row) and row["status"] != "rejected"],
}


def _seconds(command, limit, folder):
    """None if it fails or runs out of time."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(
        list(map(str, command)), cwd=folder, stdout=quiet, stderr=quiet, start_new_session=True
    ) as child:
        try:
            return None if child.wait(limit) else time.perf_counter() - start
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            return None


def _story(folder, *arguments, limit=600):
    seconds = _seconds([sys.executable, "-m", "levelsmith", "story", *arguments, "--out", "."], limit, folder)
    return seconds, seconds and json.loads(Path(folder, "result.json").read_text(encoding="utf-8"))


def casino():
    with tempfile.TemporaryDirectory() as folder:
        for style in ("stealth", "normal", "violent"):
            request = Request("story", "casino", {"style": style}, preview=False)
            seconds, result = timed(run, request, Path(folder), repeats=7)
            yield limited(
                f"`casino`, {style}, warm", f"{seconds:.2f} s, {result['steps']} steps", "0.2 s", seconds, 0.2
            )
        for look in ("flat", "line-art", "workbench"):
            seconds, result = _story(folder, "casino", "--look", look)
            each, is_default = seconds / result["drawn"], look == "workbench"
            yield limited(
                f"Its whole storyboard, {look}",
                f"{each:.2f} s a panel",
                "1 s" * is_default,
                each,
                1 if is_default else each,
                result["look"] == look,
            )
        distinct = len({Image.open(path).crop((0, 0, 960, 540)).tobytes() for path in Path(folder, "panels").iterdir()})
        yield Row("Distinct pictures", str(distinct), "25", distinct >= 25)
        seconds, result = _story(folder, "casino", "--what-if", "10: put phone in laundry")
        yield Row(
            "After the phone is moved", f"{result['drawn']} of {result['steps']} drawn, {seconds:.0f} s", "", True
        )


def _ours(row, search, limit):
    """The seconds and the cost of a plan, which is then checked twice."""
    with tempfile.TemporaryDirectory() as folder:
        seconds, result = _story(folder, *files_of(row), "--search", search, "--no-preview", limit=limit)
        if seconds is None:
            return None
        plan = Path(folder, "plan.txt").read_text(encoding="utf-8")
    assert replay_of(*files_of(row)).cost(plan) == result["cost"], row
    return seconds, result["cost"], _is_valid(row, plan)


def _is_valid(row, plan):
    """None where unified-planning cannot read the files, or cannot validate their kind."""
    from unified_planning.engines.plan_validator import SequentialPlanValidator
    from unified_planning.io import PDDLReader

    reader, validator = PDDLReader(), SequentialPlanValidator()
    try:
        task = reader.parse_problem(*map(str, files_of(row)))
    except Exception:
        return None
    validator.skip_checks = True
    return validator.validate(task, reader.parse_plan_string(task, plan)).status.name == "VALID"


def _peer(name, row):
    """The seconds, if it writes a plan in ten."""
    driver = Path(importlib.util.find_spec("up_fast_downward").origin).parent / "downward" / "fast-downward.py"
    command = (
        ["-m", "pyperplan", "-s", "gbf", "-H", "hff"] if name == "pyperplan" else [driver, "--alias", "lama-first"]
    )
    with tempfile.TemporaryDirectory() as folder:
        for source, copy in zip(files_of(row), ("domain.pddl", "problem.pddl"), strict=True):
            Path(folder, copy).write_bytes(source.read_bytes())
        seconds = _seconds([sys.executable, *command, "domain.pddl", "problem.pddl"], 10, folder)
        return seconds if any(Path(folder, plan).exists() for plan in ("sas_plan", "problem.pddl.soln")) else None


def fast():
    verdicts = []
    for group, rows in _GROUPS.items():
        solved = [(row, found) for row in rows if (found := _ours(row, "fast", 10))]
        verdicts += [found[2] for _, found in solved]
        peers = ", ".join(
            f"{name} {sum(_peer(name, row) is not None for row in rows)}" for name in ("pyperplan", "lama-first")
        )
        least = 32 if group == "competition" else len(rows)
        yield Row(
            f"`fast` in 10 s, {group}", f"{len(solved)} of {len(rows)}; {peers}", str(least), len(solved) >= least
        )
        ratios = [found[1] / int(row["known_cost"]) for row, found in solved if row["known_cost"] != "-"]
        yield Row("Their cost against lama-first's", f"{sum(ratios) / len(ratios):.2f} × on average", "", True)
    read = [verdict for verdict in verdicts if verdict is not None]
    yield Row("Accepted by unified-planning", f"{sum(read)} of the {len(read)} that it reads", "all", all(read))


def optimal():
    for group, rows in _GROUPS.items():
        rows = [row for row in rows if row["optimal_cost"] != "-" and (is_story(row) or int(row["optimal_cost"]) <= 15)]
        found = [_ours(row, "optimal", 60) for row in rows]
        right = sum(
            bool(one) and one[1] == int(row["optimal_cost"]) and one[2] is not False
            for row, one in zip(rows, found, strict=True)
        )
        slowest = max(one[0] for one in found if one)
        name = f"`optimal` in 60 s, {group}" + ", of cost up to 15" * (group == "competition")
        yield Row(name, f"{right} of {len(rows)} at the known cost; slowest {slowest:.1f} s", "all", right == len(rows))
