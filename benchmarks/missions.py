"""Heists with no PDDL, the artist's rigs, and actors in real levels."""

import json
import tempfile
import time
from pathlib import Path

from measuring import Row, command, limited

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.results import SCENE_FOLDER
from support.blocking import faults_of
from support.data import DATA
from support.heists import faults_in, fewest_turns, random_heist, write_heist

HEISTS, TIMED_HEISTS, LEVELS = 200, 5, 20
HEIST = Path(__file__).parents[1] / "tests" / "stored" / "format-2" / "heist" / "heist.json"
KAYKIT = DATA / "kits" / "kaykit-dungeon"


def heists():
    with tempfile.TemporaryDirectory() as folder:
        path, won, caught, agreed = Path(folder) / "heist.toml", 0, 0, 0
        for seed in range(HEISTS):
            heist = random_heist(seed, 4 + seed % 9, 1 + seed % 3)
            try:
                timeline = run(Request("story", str(write_heist(heist, path)), preview=False), Path(folder))["timeline"]
            except NoSolutionError as error:
                agreed += fewest_turns(heist) is None and "budget" not in str(error)
                continue
            won, caught, agreed = (
                won + 1,
                caught + bool(faults_in(heist, timeline)),
                agreed + (fewest_turns(heist) is not None),
            )
        figures = f"{caught} of {won} plans caught; {agreed} of {HEISTS} verdicts agree"
        yield Row("Random heists of 4 to 12 rooms", figures, "none; all", not caught and agreed == HEISTS)

        for rooms, guards, limit in ((12, 3, 1), (30, 6, 10)):
            drawn = (random_heist(seed, rooms, guards) for seed in range(1000))
            winnable = (heist for heist in drawn if fewest_turns(heist))
            times = [
                command("story", write_heist(next(winnable), path), "--no-preview")[0] for _ in range(TIMED_HEISTS)
            ]
            name = f"`story`, {rooms} rooms and {guards} patrols"
            yield limited(name, f"{min(times):.2f} to {max(times):.2f} s", f"{limit} s", max(times), limit)
    seconds = command("story", DATA / "awkward" / "two-hundred-rooms.toml", "--no-preview")[0]
    yield limited("`story`, `two-hundred-rooms.toml`", f"{seconds:.1f} s", "3 s", seconds, 3)


def staging():
    from levelsmith.__main__ import main

    with tempfile.TemporaryDirectory() as folder:
        graph = json.loads(HEIST.read_text(encoding="utf-8"))
        files = {"vesna": "Rogue_Hooded.glb", "sentry": "Knight.glb", "captain": "Knight.glb"}
        cast = {name: {"gltf": str(DATA / "characters" / file)} for name, file in files.items()}
        graph["mission"]["cast"] = cast
        (path := Path(folder) / "heist.json").write_text(json.dumps(graph), encoding="utf-8")
        run(Request("level", str(path), {"kit": str(KAYKIT), "look": "flat", "width": 320}), Path(folder))
        start = time.perf_counter()
        main(["story", f"{folder}/story/board.toml", "--out", f"{folder}/again"])
        each = (time.perf_counter() - start) / len(list(Path(folder, "again", "panels").iterdir()))
        yield limited("A panel of KayKit's rigs in KayKit's tiles", f"{each:.2f} s", "1 s", each, 1)

    faults, panels = [], 0
    for seed in range(LEVELS):
        with tempfile.TemporaryDirectory() as folder:
            settings = {"rooms": 8, "look": "flat", "width": 320} | ({"kit": str(KAYKIT)} if seed % 4 == 3 else {})
            run(Request("level", "random", settings, seed, preview=False, for_scene=True, earlier=folder), Path(folder))
            shots = json.loads(Path(folder, "story", SCENE_FOLDER, "stage.json").read_text(encoding="utf-8"))["shots"]
            found = [f"level {seed}, step {n}: {fault}" for n, shot in enumerate(shots, 1) for fault in faults_of(shot)]
            print(*found, sep="\n", end="\n" * bool(found))
            faults, panels = faults + found, panels + len(shots)
    figures = f"{len(faults)} in {panels} shots"
    yield Row(f"Actors hidden, in a wall or off the floor, in {LEVELS} random levels", figures, "none", not faults)
