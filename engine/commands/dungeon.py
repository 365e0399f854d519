"""`levelsmith dungeon`: a graph and a kit in, modules that fit together out."""

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING

from ..dungeons.result import DungeonResult
from ..dungeons.scene_props import write_assembled
from ..dungeons.settings import (
    RANDOM_GRAPH,
    RECIPE,
    DungeonDisplaySettings,
    DungeonFiles,
    DungeonSettings,
    FurnishingSettings,
    RandomGraphSettings,
    RecipeSettings,
)
from ..errors import InputError
from ..games.player import Player
from ..games.settings import ExportSettings
from ..json_files import names
from ..levels import stages
from ..maps.settings import ScaleSettings
from ..model.design import Design
from ..model.kit import Kit
from ..model.tile_kit import Fit
from ..notes import Note
from ..progress import Progress, portion
from ..results import PREVIEW_FILE
from ..studio import Studio
from ..templates import resolve, templates
from .export import PLAYER_SETTINGS, check_export, export_layout, with_export
from .job import Command, Request

if TYPE_CHECKING:
    from ..dungeons.pins import Pins

A_GRAPH = f"a graph as Graphviz, GraphML or JSON, a plan, the name of a template, `{RANDOM_GRAPH}` or `{RECIPE}`"


def _work(request: Request, folder: Path, progress: Progress) -> DungeonResult:
    check_export(request)
    built_by = 0.3 if ExportSettings.among(request.settings).is_wanted else 0.9
    result = build(*design_of(request), request, portion(progress, 0, built_by))
    exported = export_layout(title_of(request), result.layout, None, request, folder, portion(progress, built_by, 0.9))
    progress(0.9, "Writing the result")
    write_dungeon(result, request, folder)
    return with_export(result, exported)


def title_of(request: Request) -> str:
    return {RANDOM_GRAPH: "Random level", RECIPE: "Recipe level"}.get(request.input) or Path(request.input).stem


def _reopen(request: Request, folder: Path, progress: Progress) -> DungeonResult:
    # Its kit is found from where it is stored, and not from the copy.
    result = DungeonResult.read(Path(request.stored))
    write_assembled(result.layout.kit, folder)
    return dataclasses.replace(result, notes=[*result.notes, *result.kit_notes])


def design_of(request: Request, is_locked: bool = False) -> tuple[Design, int]:
    """And the seed that a random one has. A further input is the plan that a drawn design was opened from."""
    from ..dungeons.graphs.generating import random_graph
    from ..dungeons.graphs.recipes import graph_of_recipe

    settings, pins = RandomGraphSettings.among(request.settings), _pins(request)
    seeds = settings.graph_seed, pins.graph_seed if pins else None, request.seed
    seed = next(seed for seed in seeds if seed is not None)
    if request.input == RANDOM_GRAPH:
        return random_graph(settings, seed, is_locked), seed
    if request.input == RECIPE:
        return graph_of_recipe(RecipeSettings.among(request.settings), seed), seed
    design = _read(request.input, request, settings.locks or 0, seed)
    for plan in request.further_inputs:
        from ..dungeons.plans.designing import on_its_plan

        design = on_its_plan(design, _read(plan, request, 0, seed))
    return design, seed


def _read(name: str, request: Request, locks: int, seed: int) -> Design:
    from ..dungeons.graphs.reading import load_graph

    path = resolve(name)
    scale = ScaleSettings.among(request.settings).scale
    if scale == 1 and (template := templates().get(name)) and template.path == path:
        scale = template.settings.get("scale", scale)
    return load_graph(path, scale, locks, seed)


def build(
    design: Design,
    graph_seed: int,
    request: Request,
    progress: Progress,
    kit: Kit | None = None,
    is_cached: bool = True,
) -> DungeonResult:
    """With the kit that the request names, unless one is given. A small edit is sooner built than looked up."""
    from ..dungeons.dungeon import build_dungeon
    from ..dungeons.kits.loading import load_kit

    kit_notes: list[Note] = []
    if kit is None:
        path = resolve(DungeonFiles.among(request.settings).kit)
        kit, kit_notes = load_kit(path, portion(progress, 0, 0.2), studio=Studio(request.renderer))
    settings = DungeonSettings.among(request.settings)
    furnishing, stage = FurnishingSettings.among(request.settings), portion(progress, 0.2, 1)
    lay_out = stages.lay_out if is_cached else build_dungeon
    dungeon = lay_out(
        design,
        kit,
        settings,
        request.seed,
        pins=_pins(request),
        furnishing=furnishing,
        fit=fit_of(request),
        progress=stage,
    )
    result = DungeonResult.of(dungeon, graph_seed)
    return dataclasses.replace(result, notes=result.notes + kit_notes)


def fit_of(request: Request) -> Fit:
    player = Player.of(request.settings)
    return Fit(player.radius, player.height, player.step_height, player.slope)


def write_dungeon(result: DungeonResult, request: Request, folder: Path) -> None:
    """Its files, but for the result itself."""
    seconds = {phase: round(time, 4) for phase, time in result.seconds}
    (folder / "timing.json").write_text(json.dumps(seconds, indent=1) + "\n", encoding="utf-8")
    if request.for_scene:
        write_assembled(result.layout.kit, folder)
    if request.preview:
        from ..dungeons.preview import draw_dungeon_preview

        title = f"{Path(request.input).name} in {result.layout.kit.name}"
        caption = "   ·   ".join([*result.summary, f"seed {request.seed}"])
        draw_dungeon_preview(result.layout, title, caption, folder / PREVIEW_FILE)


def _pins(request: Request) -> "Pins | None":
    from ..dungeons.pins import read_pins

    files = DungeonFiles.among(request.settings)
    if files.keep and files.follow:
        raise InputError("Give --keep or --follow, not both. With --follow, --pin names the rooms that must stay.")
    earlier = files.keep or files.follow
    if files.pin and not earlier:
        raise InputError("--pin needs --keep or --follow, with the result.json that the rooms come from.")
    return read_pins(Path(earlier), names(files.pin, ""), bool(files.follow)) if earlier else None


LAYOUT_SETTINGS = (
    DungeonFiles,
    DungeonSettings,
    FurnishingSettings,
    RandomGraphSettings,
    RecipeSettings,
    ScaleSettings,
    DungeonDisplaySettings,
)
DUNGEON = Command(
    "dungeon",
    "Join the modules of a kit into a dungeon that matches a graph",
    A_GRAPH,
    (*LAYOUT_SETTINGS, ExportSettings, *PLAYER_SETTINGS),
    _work,
    reopen=_reopen,
)
