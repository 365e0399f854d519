"""`levelsmith dungeon`: a graph and a kit in, modules that fit together out."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..dungeons.settings import RANDOM_GRAPH, DungeonDisplaySettings, DungeonFiles, DungeonSettings, RandomGraphSettings
from ..errors import InputError
from ..json_files import names
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..templates import resolve
from .job import Command, Request

if TYPE_CHECKING:
    from ..dungeons.graphs.model import Graph
    from ..dungeons.pins import Pins
    from ..model.kit import Kit

A_GRAPH = f"a graph as Graphviz, GraphML or JSON, the name of a template, or `{RANDOM_GRAPH}`"


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    graph, graph_seed = graph_of(request)
    kit = kit_of(request, portion(progress, 0, 0.2))
    return write_dungeon(graph, graph_seed, kit, request, folder, progress)


def write_dungeon(
    graph: "Graph", graph_seed: int, loaded: tuple["Kit", list[str]], request: Request, folder: Path, progress: Progress
) -> dict[str, Any]:
    from ..dungeons.describing import describe
    from ..dungeons.dungeon import build_dungeon
    from ..dungeons.graphs.reading import graph_document
    from ..dungeons.kits.kit_file import KIT_FILE, kit_text

    (kit, kit_notes), settings = loaded, DungeonSettings.among(request.settings)
    dungeon = build_dungeon(graph, kit, settings, request.seed, portion(progress, 0.2, 0.9), _pins(request))
    progress(0.9, "Writing the result")
    result: dict[str, Any] = describe(dungeon, request.seed) | {
        "graph": graph_document(graph),
        "graph_seed": graph_seed,
    }
    result["notes"] += kit_notes
    # Times differ from run to run, and so stay out of the result.
    seconds = {phase: round(time, 4) for phase, time in dungeon.effort.seconds.items()}
    (folder / "timing.json").write_text(json.dumps(seconds, indent=1) + "\n", encoding="utf-8")
    if request.for_scene:
        (folder / SCENE_FOLDER / KIT_FILE).write_text(kit_text(kit), encoding="utf-8")
    if request.preview:
        from ..dungeons.preview import draw_dungeon_preview

        caption = "   ·   ".join([*result["summary"], f"seed {request.seed}"])
        draw_dungeon_preview(dungeon, f"{Path(request.input).name} in {kit.name}", caption, folder / PREVIEW_FILE)
    return result


def graph_of(request: Request, is_locked: bool = False) -> tuple["Graph", int]:
    """And the seed that a random one has."""
    from ..dungeons.graphs.generating import random_graph
    from ..dungeons.graphs.reading import load_graph

    settings, pins = RandomGraphSettings.among(request.settings), _pins(request)
    seed = next(
        seed for seed in (settings.graph_seed, pins.graph_seed if pins else None, request.seed) if seed is not None
    )
    is_random = request.input == RANDOM_GRAPH
    return random_graph(settings, seed, is_locked) if is_random else load_graph(resolve(request.input)), seed


def kit_of(request: Request, progress: Progress) -> tuple["Kit", list[str]]:
    from ..dungeons.kits.loading import load_kit

    return load_kit(resolve(DungeonFiles.among(request.settings).kit), progress)


def _pins(request: Request) -> "Pins | None":
    from ..dungeons.pins import read_pins

    files = DungeonFiles.among(request.settings)
    if files.pin and not files.keep:
        raise InputError("--pin needs --keep, with the result.json that the rooms come from.")
    return read_pins(Path(files.keep), names(files.pin, "")) if files.keep else None


DUNGEON = Command(
    "dungeon",
    "Join the modules of a kit into a dungeon that matches a graph",
    A_GRAPH,
    (DungeonFiles, DungeonSettings, RandomGraphSettings, DungeonDisplaySettings),
    _work,
)
