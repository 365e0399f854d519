"""Every fault here is real: processes are started, and killed."""

import codecs
import csv
import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from levelsmith.engine.commands.cli import main
from levelsmith.engine.results import read_result
from levelsmith.engine.templates import resolve
from support.data import ROOT
from support.waiting import until

QUICK = "grid generate maze --width 21 --height 21 --no-preview"
SLOW = "terrain archipelago --size 4097 --no-preview"


def jobs(folder, text):
    (folder / "jobs.toml").write_text(text, encoding="utf-8")
    return str(folder / "jobs.toml")


def job(command, more=""):
    return f"[[job]]\ncommand = '{command}'\n{more}\n"


def rows(out):
    with (out / "summary.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and path.name not in ("timing.json", ".lock"))
    return {str(path.relative_to(out)): path.read_bytes() for path in files}


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def is_at_work(folder):
    return any("step" in path.read_text() for path in folder.rglob("events.jsonl"))


@pytest.fixture
def start():
    started = []

    def launch(*arguments, **options):
        started.append(psutil.Popen([sys.executable, "-m", *map(str, arguments)], stderr=subprocess.PIPE, **options))
        return started[-1]

    yield launch
    for process in (one for one in started if one.poll() is None):
        process.kill()
        process.wait()


def test_seeds_sweeps_relative_paths_and_any_number_of_workers(tmp_path):
    (tmp_path / "é x.json").write_text('{"nodes": [1, 2, 3], "edges": [[1, 2], [2, 3]]}')
    text = job('dungeon "é x.json"', "name = '=cmd|<b>'\nseeds = [1, 2]\nsweep = { spread = [0, 0.9] }")
    path = jobs(tmp_path, text + job("grid generate {kind} --width 33 --no-preview", "sweep.kind = ['maze', 'rooms']"))
    for workers in "13":
        assert main(["batch", path, "--workers", workers, "--out", str(tmp_path / workers)]) == 0
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    table = rows(tmp_path / "1")
    assert [(row["status"], row["seed"], row["set_spread"], row["set_kind"]) for row in table] == [
        *(("ok", seed, spread, "") for spread in ("0", "0.9") for seed in "12"),
        *(("ok", "0", "", kind) for kind in ("maze", "rooms")),
    ]
    assert table[0]["job"] == "'=cmd|<b>" and table[0]["rooms"] == "3"
    gallery = (tmp_path / "1/gallery.html").read_text()
    assert "=cmd|&lt;b&gt;" in gallery and gallery.count("thumbnail.jpg") == 4
    assert (
        main(["dungeon", str(tmp_path / "é x.json"), "--seed=2", "--spread=0.9", "--out", str(tmp_path / "alone")]) == 0
    )
    assert read_result(tmp_path / "alone")["placements"] == read_result(tmp_path / "1" / table[3]["run"])["placements"]


def test_a_bad_job_or_a_timeout_costs_that_run_alone(tmp_path):
    bad = {
        job("dungeon missing.json"): ("bad-input", "no file missing.json"),
        job("dungeon stronghold --wat"): ("bad-input", "--wat"),
        job("grid metrics o/grid-0000"): ("bad-input", "another's result"),
        job(f"locks {'x' * 300}"): ("bad-input", "too long"),
        job("batch jobs.toml"): ("bad-input", "cannot run"),
        job(f"{QUICK} --out /"): ("bad-input", "takes no --out"),
        job(f"{QUICK} -h"): ("bad-input", "takes no -h"),
        job(QUICK, "seeds = [3, 1]"): ("bad-input", "first and the last"),
        job(QUICK, "seed = 3"): ("bad-input", 'did you mean "seeds"'),
        job("dungeon random --rooms 3 --loops 9"): ("no-solution", "No graph"),
        job(SLOW, "timeout = 0.5"): ("timeout", "0.5 s"),
    }
    assert main(["batch", jobs(tmp_path, "".join(bad) + job(QUICK)), "--workers=1", "--out", str(tmp_path / "o")]) == 0
    *failed, last = rows(tmp_path / "o")
    for row, (status, cause) in zip(failed, bad.values(), strict=True):
        assert (
            row["status"] == status
            and cause in row["cause"]
            and list(contents(tmp_path / "o" / row["run"])) == ["run.json"]
        )
    assert last["status"] == "ok"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "empty"),
        ("[job]\ncommand = 'x'", "has no jobs"),
        ("[[jobs]]", 'did you mean "job"'),
        (job(QUICK, "seeds = [0, 999999999999]"), "past the limit"),
    ],
)
def test_a_bad_file_is_refused(text, complaint, tmp_path, capsys):
    assert main(["batch", jobs(tmp_path, text), "--out", str(tmp_path / "o")]) == 2
    assert complaint in capsys.readouterr().err and not (tmp_path / "o").exists()


def test_a_killed_worker_costs_its_run_and_a_second_batch_is_kept_out(tmp_path, start, capsys):
    path, out = jobs(tmp_path, job(SLOW) + job(QUICK, "seeds = [1, 3]")), tmp_path / "o"
    batch = start("levelsmith", "batch", path, "--workers=1", "--out", out)
    until(lambda: is_at_work(out))
    assert main(["batch", path, "--out", str(out)]) == 2 and "Another batch" in capsys.readouterr().err
    batch.children()[0].kill()
    assert batch.wait(60) == 0
    assert [row["status"] for row in rows(out)] == ["killed", "ok", "ok", "ok"] and "Killed" in rows(out)[0]["cause"]


def test_after_kills_it_resumes_and_repeats_nothing(tmp_path, start):
    path, out, stamps = jobs(tmp_path, job(QUICK, "seeds = [1, 300]")), tmp_path / "o", {}
    for count, way in ((0, signal.SIGKILL), (20, signal.SIGKILL), (70, signal.SIGINT), (120, signal.SIGKILL)):
        batch = start("levelsmith", "batch", path, "--workers=2", "--out", out)
        until(lambda: batch.children() and len(list(out.glob("grid*"))) >= count)  # noqa: B023
        workers = batch.children()
        batch.send_signal(way)
        assert batch.wait(30) != 0 and b"Traceback" not in batch.stderr.read()
        until(lambda: all(map(is_gone, workers)))  # noqa: B023
        for folder in out.glob("grid*"):
            assert sorted(contents(folder)) == ["grid.map", "result.json", "run.json"] and read_result(folder)["states"]
            stamps.setdefault(folder, (folder / "result.json").stat().st_mtime_ns)
    assert 120 <= len(stamps) < 300
    for folder in (out, tmp_path / "whole"):
        assert main(["batch", path, "--out", str(folder)]) == 0
    assert all((folder / "result.json").stat().st_mtime_ns == stamp for folder, stamp in stamps.items())
    assert contents(out) == contents(tmp_path / "whole")


def test_a_busy_worker_ends_with_its_killed_batch(tmp_path, start):
    batch = start("levelsmith", "batch", jobs(tmp_path, job(SLOW)), "--out", tmp_path / "o")
    until(lambda: is_at_work(tmp_path / "o"))
    (worker,) = batch.children()
    batch.kill()
    until(lambda: is_gone(worker), 10)


def test_a_changed_input_is_run_again_and_the_old_result_kept(tmp_path):
    path, out = jobs(tmp_path, job("locks g.json --no-preview")), tmp_path / "o"
    for edges, status in (([[1, 2]], "ok"), ([[1, 2, {"label": "k"}]], "no-solution")):
        (tmp_path / "g.json").write_text(json.dumps({"nodes": [1, 2], "edges": edges}))
        assert main(["batch", path, "--out", str(out)]) == 0 and rows(out)[0]["status"] == status
    assert read_result(next((out / "replaced").iterdir()))["solution"] == [1, 2]


def test_a_cluster_needs_no_shared_disk_and_outlives_a_killed_worker(tmp_path, start):
    home, far = tmp_path / "home", tmp_path / "far"
    for folder in (home / "jobs", far):
        folder.mkdir(parents=True)
    shutil.copytree(resolve("crypt").with_suffix(""), home / "crypt")
    shutil.copy(resolve("crypt"), home)
    (home / "g.json").write_text('{"nodes": [1, 2], "edges": [[1, 2]]}')
    text = (
        job(f"level {home / 'g.json'} --kit ../crypt.json --no-preview")
        + job(QUICK, "seeds = [1, 30]")
        + job("map nothing.png")
    )
    path = jobs(home / "jobs", text)
    assert main(["batch", path, "--out", str(home / "local")]) == 0

    options = {"cwd": far, "env": os.environ | {"TMPDIR": str(far)}}
    flags = "--host=127.0.0.1", "--no-dashboard", f"--scheduler-file={far / 'scheduler.json'}"
    scheduler = start(
        "distributed.cli.dask_scheduler", *flags, "--port=0", "--dashboard-address=127.0.0.1:0", **options
    )
    workers = [start("distributed.cli.dask_worker", *flags, "--nthreads=1", "--no-nanny", **options) for _ in range(2)]
    text = until(lambda: (far / "scheduler.json").exists() and (far / "scheduler.json").read_text())
    address = json.loads(text)["address"]
    batch = start("levelsmith", "batch", path, "--scheduler", address, "--workers=4", "--out", home / "remote")
    until(lambda: list(far.rglob("crypt/cell.glb")) and all(worker.children() for worker in workers))
    # By now the inputs have been sent, so nothing may read them here again.
    (home / "crypt").rename(home / "gone")
    orphans = workers[0].children()
    workers[0].kill()
    until(lambda: len(list((home / "remote").glob("*/run.json"))) == 32)
    (home / "gone").rename(home / "crypt")
    assert batch.wait(60) == 0
    until(lambda: all(map(is_gone, orphans)))
    assert contents(home / "remote") == contents(home / "local")

    batch = start("levelsmith", "batch", jobs(home, job(SLOW)), "--scheduler", address, "--out", home / "lost")
    until(lambda: any("erra" in one.read_text() for one in far.rglob("request.json")))
    scheduler.kill()
    assert batch.wait(90) == 2 and b"was lost" in batch.stderr.read() and rows(home / "lost")[0]["status"] == "waiting"


def test_a_dask_worker_with_another_levelsmith_is_refused(tmp_path, start, capsys):
    shutil.copytree(
        ROOT, tmp_path / "levelsmith", ignore=shutil.ignore_patterns(".*", "tests", "docs", "build", "dist")
    )
    with (tmp_path / "levelsmith/engine/words.py").open("a") as file:
        file.write("# Another version.\n")
    flags = "--host=127.0.0.1", "--no-dashboard", f"--scheduler-file={tmp_path / 'scheduler.json'}"
    start("distributed.cli.dask_scheduler", *flags, "--port=0", "--dashboard-address=127.0.0.1:0")
    start("distributed.cli.dask_worker", *flags, "--nthreads=1", "--no-nanny", cwd=tmp_path)
    text = until(lambda: (tmp_path / "scheduler.json").exists() and (tmp_path / "scheduler.json").read_text())
    line = ["batch", jobs(tmp_path, job(QUICK)), "--scheduler", json.loads(text)["address"]]
    assert main([*line, "--out", str(tmp_path / "out")]) == 2
    assert "has another version of Levelsmith (0." in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(("name", "first_bytes"), [("maze", b"run,"), ("Höhle", codecs.BOM_UTF8 + b"run,")])
def test_the_summary_tells_excel_its_encoding_where_that_matters(name, first_bytes, tmp_path):
    assert main(["batch", jobs(tmp_path, job(QUICK, f"name = '{name}'")), "--out", str(tmp_path / "out")]) == 0
    assert (tmp_path / "out/summary.csv").read_bytes().startswith(first_bytes)
    assert rows(tmp_path / "out")[0]["job"] == name
