"""Checks of an exported level that use none of our code: Khronos's validator, Recast, three.js and the schema."""

import json
import struct
import subprocess
from collections import Counter

import jsonschema

from .data import ROOT


def run_node(script, *arguments):
    done = subprocess.run(["node", ROOT / "tests/outside" / script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, f"`python scripts/run.py test` installs what {script} needs:\n{done.stderr}"
    return json.loads(done.stdout)


def read_fbx(*paths):
    return run_node("read_fbx.mjs", *paths)


def gltf_of(folder):
    content = (folder / "level.glb").read_bytes()
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])


def valid_level(folder):
    """Its level.json, once that and the glTF file have been found free of errors."""
    level = json.loads((folder / "level.json").read_text(encoding="utf-8"))
    jsonschema.validate(level, json.loads((folder / "level.schema.json").read_text(encoding="utf-8")))
    if "level.glb" in level["files"]:
        assert run_node("validate.mjs", folder / "level.glb") == []
    return level


def baked(folder, meshes, *stages):
    """For each list of open locks, the markers that Recast reaches on the `collision` or the `drawn` meshes."""
    return [set(names) for names in run_node("bake.mjs", folder / "level.glb", meshes, json.dumps(stages))]


def rooms_by_graph(level, is_open):
    """The rooms that the design joins to the start. `is_open` is asked about each pair of rooms that has a lock."""
    found = {next(marker["room"] for marker in level["markers"] if marker["kind"] == "start")}
    ways = []
    for first, second, *keys in level["design"]["edges"]:
        needs = set((keys[0].get("label", "") if keys else "").split(",")) - {"", "b", "l", "s"}
        if not needs or is_open({first, second}):
            ways.append({first, second})
    while more := {room for way in ways if way & found for room in way} - found:
        found |= more
    return found


def check_with_recast(folder, meshes):
    """Before the first lock of the solution is opened, and after each, Recast reaches what the graph does."""
    level = valid_level(folder)
    markers = {marker["name"]: marker for marker in level["markers"]}
    opened = [
        step["target"] for step in level["solution"]["steps"] if markers[step["target"]]["kind"].endswith("-lock")
    ]
    opened = list(dict.fromkeys(opened))
    stages = [opened[:count] for count in range(len(opened) + 1)]
    spent = Counter()
    for stage, reached in zip(stages, baked(folder, meshes, *stages), strict=True):
        rooms = {markers[name]["room"] for name in reached if markers[name]["kind"] == "room"}
        names = set(stage)
        assert rooms == rooms_by_graph(level, lambda pair, names=names: not names.isdisjoint(_door_names(pair))), stage
        if len(stage) < len(opened):
            lock = markers[opened[len(stage)]]
            spent[lock["label"]] += 1
            assert len(reached.intersection(lock["opened_by"])) >= (spent["k"] if lock["label"] == "k" else 1)
    assert any(markers[name]["kind"] == "goal" for name in reached)
    return stages


def _door_names(pair):
    first, second = pair
    return f"door_{first}_{second}", f"door_{second}_{first}"
