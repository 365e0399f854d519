"""What a version offers to programs, as sets of lines that can be compared with a release's.

`python tests/support/offers.py FOLDER`, with bpy installed, writes a new release's lines there.
"""

import argparse
import contextlib
import importlib
import inspect
import io
import json
import shlex
import sys
import tempfile
from pathlib import Path

INPUTS = Path(__file__).resolve().parents[1] / "stored" / "format-1"
RUNS = (
    "map room.svg",
    "tour room.geojson --walk --guards 2 --radius 0.2",
    "tour dungeon",
    "study room.geojson --starts 2",
    "terrain world.toml --size 65 --road-camera --export --worlds 1",
    "dungeon stronghold",
    "kit kit.json",
    "story quest.toml --solutions 2 --analysis full",
    'story quest.toml --saved story/result.json --what-if "1: remove ogre"',
    "locks graph.json",
    "level graph.json --kit kit.json",
    "grid solve yard.map yard.map.scen",
    "grid generate maze --width 9 --height 9",
    "grid scenarios yard.map",
    "grid edit yard.map",
    "grid convert room.geojson",
    "grid path yard.map",
    "grid metrics yard.map",
    "batch jobs.toml --workers 1",
)
IMPORTS = (
    "commands.job.Request",
    "commands.registry.run",
    "dungeons.dungeon.build_dungeon",
    "dungeons.graphs.reading.load_graph",
    "dungeons.kits.kit_file.read_kit",
    "errors.LevelsmithError",
    "levels.locks.model.read_locks",
    "levels.locks.proving.prove",
    "maps.load.load_map",
    "maps.settings.MapSettings",
    "stories.boards.loading.load_story",
    "stories.telling.inquiry.inquire",
    "templates.resolve",
    "terrain.settings.TerrainSettings",
    "terrain.terrain.build_terrain",
    "terrain.world_file.load_world",
    "tours.settings.TourSettings",
    "tours.tour.plan_tour",
    "tours.visibility.visibility",
)


def documented(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"levelsmith.engine.{module}"), name)


def flags():
    """Each command's arguments with their defaults, and each value of a choice."""
    from levelsmith.engine.commands.arguments import _grammar

    def lines(parser):
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for inner in action.choices.values():
                    yield from lines(inner)
            else:
                name = f"{parser.prog} {' '.join(action.option_strings) or action.dest}"
                yield f"{name} = {action.default}"
                yield from (f"{name} takes {choice}" for choice in (action.metavar or "").split("|"))

    return set(lines(_grammar()))


def result_keys(line):
    """The files that this run writes, and each key of its results with its type."""
    from levelsmith.engine.commands.cli import main

    def keys(value, path):
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        yield f"{path}: {'number' if is_number else type(value).__name__}"
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from keys(inner, f"{path}.{key}")
        elif isinstance(value, list):
            for inner in value:
                yield from keys(inner, f"{path}[]")

    with tempfile.TemporaryDirectory() as out, contextlib.chdir(INPUTS), contextlib.redirect_stdout(io.StringIO()):
        assert main([*shlex.split(line), "--no-preview", "--out", out]) == 0, line
        files = {path.relative_to(out).as_posix(): path for path in Path(out).rglob("*.*")}
        found = set(files)
        for name, path in files.items():
            if path.name == "result.json":
                found.update(keys(json.loads(path.read_text(encoding="utf-8")), name))
    return found


def signatures():
    """Each parameter of a documented import: its place, unless it goes by name only, and whether it is needed."""
    lines = set()
    for path in IMPORTS:
        value = documented(path)
        lines.add(path)
        if isinstance(value, type) and issubclass(value, Exception):
            continue
        for place, parameter in enumerate(inspect.signature(value).parameters.values()):
            position = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
            need = "needed" if parameter.default is parameter.empty else "optional"
            lines.add(f"{path}({parameter.name}{position}, {need})")
    return lines


def returned_attributes():
    """The public attributes of what the documented imports return, and of the parts that a program would look at."""
    resolve = documented("templates.resolve")
    graph = documented("dungeons.graphs.reading.load_graph")(resolve("stronghold"))
    kit = documented("dungeons.kits.kit_file.read_kit")(resolve("crypt"))
    dungeon = documented("dungeons.dungeon.build_dungeon")(graph, kit)
    locks = documented("levels.locks.model.read_locks")(graph)
    proof = documented("levels.locks.proving.prove")(locks)
    loaded = documented("maps.load.load_map")(INPUTS / "room.geojson")
    tour = documented("tours.tour.plan_tour")(loaded.map)
    world = documented("terrain.world_file.load_world")(INPUTS / "world.toml")
    terrain = documented("terrain.terrain.build_terrain")(
        world, documented("terrain.settings.TerrainSettings")(size=65)
    )
    level, board = documented("stories.boards.loading.load_story")(INPUTS / "quest.toml")
    inquiry = documented("stories.telling.inquiry.inquire")(level, board)
    values = {
        "graph": graph,
        "graph.nodes[0]": graph.nodes[0],
        "graph.edges[0]": graph.edges[0],
        "kit": kit,
        "kit.modules[0]": kit.modules[0],
        "dungeon": dungeon,
        "dungeon.placements[0]": dungeon.placements[0],
        "locks": locks,
        "locks.rooms[0]": locks.rooms[0],
        "proof": proof,
        "proof.solution[0]": proof.solution[0],
        "loaded": loaded,
        "loaded.map": loaded.map,
        "tour": tour,
        "views": documented("tours.visibility.visibility")(tour.mesh, tour.path[:1]),
        "world": world,
        "terrain": terrain,
        "level": level,
        "board": board,
        "inquiry": inquiry,
        "inquiry.story": inquiry.story,
    }
    return {f"{owner}.{name}" for owner, value in values.items() for name in dir(value) if not name.startswith("_")}


def blender_names():
    """The operators, and the properties of each and of scenes, objects and collections. Levelsmith must be enabled."""
    import bpy

    def lines(struct, path):
        for item in struct.properties:
            if item.is_runtime and (path.count(".") or item.identifier.startswith("levelsmith")):
                name = f"{path}.{item.identifier}"
                yield f"{name}: {item.type}"
                yield from (f"{name} takes {choice.identifier}" for choice in getattr(item, "enum_items", ()))
                if item.type in ("POINTER", "COLLECTION") and item.fixed_type.base == bpy.types.PropertyGroup.bl_rna:
                    yield from lines(item.fixed_type, name)

    found = set()
    for name in dir(bpy.ops.levelsmith):
        found |= {f"ops.{name}", *lines(getattr(bpy.ops.levelsmith, name).get_rna_type(), f"ops.{name}")}
    for owner in (bpy.types.Scene, bpy.types.Object, bpy.types.Collection):
        found.update(lines(owner.bl_rna, owner.__name__))
    return found


def released(name):
    return json.loads((INPUTS / "offers.json").read_text(encoding="utf-8"))[name]


if __name__ == "__main__":
    import levelsmith

    offers = {line: result_keys(line) for line in RUNS}
    offers |= {kind.__name__: kind() for kind in (flags, signatures, returned_attributes)}
    importlib.import_module("bpy")
    levelsmith.register()
    offers["blender_names"] = blender_names()
    text = json.dumps({name: sorted(lines) for name, lines in offers.items()}, indent=0, ensure_ascii=False)
    Path(sys.argv[1], "offers.json").write_text(text + "\n", encoding="utf-8")
