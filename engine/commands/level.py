"""`levelsmith level`: a graph and a kit in; a dungeon, its proof, tour, measures and storyboard, and a report out.

Each tool gets a folder of its own, which holds what its own command would write.
"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..dungeons.result import DungeonResult
from ..dungeons.scene_props import write_assembled
from ..games.player import Player
from ..games.settings import ExportSettings
from ..grids.result import GRID_FILE, MetricsResult
from ..levels import stages
from ..levels.result import (
    AUDIT_FOLDER,
    DUNGEON_FOLDER,
    FIRST_LOOK,
    GRID_FOLDER,
    STORY_FOLDER,
    TOUR_FOLDER,
    LevelResult,
)
from ..levels.settings import ProofSettings
from ..maps.geometry.settings import BodySettings, FloorSettings
from ..model.layout import Layout
from ..model.markers import Marker, closed_doorways
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from ..scratch import scratch_in
from ..stories.settings import LevelStorySettings, PanelSettings
from ..tours.output.result import TourResult
from ..tours.settings import WalkSettings
from .audit import AUDIT, audit_of
from .dungeon import A_GRAPH, DUNGEON, LAYOUT_SETTINGS, build, design_of, title_of, write_dungeon
from .export import PLAYER_SETTINGS, check_export, export_layout, with_export
from .grid_metrics import METRICS, report_metrics
from .job import Command, Request, part_of
from .level_story import LevelStory, mission_in, save_story, stored_mission
from .story import STORY
from .tour import TOUR, write_tour

if TYPE_CHECKING:
    from ..grids.grid import Grid
    from ..levels.level import JumpCheck, WholeLevel
    from ..levels.locks.proving import Proof


def _work(request: Request, folder: Path, progress: Progress) -> LevelResult:
    check_export(request)
    # A design that cannot be finished is refused before anything is built.
    design, graph_seed = design_of(request, is_locked=True)
    planned = stages.prove_design(design, ProofSettings.among(request.settings), progress=portion(progress, 0, 0.02))
    story = LevelStory(title_of(request), design, planned.solution, mission_in(design, request.input))
    if story.mission:
        # So is a mission that cannot be won. It is told again once its rooms have sets.
        with scratch_in(folder) as scratch:
            story.tell(None, request.undrawn(), scratch, portion(progress, 0.02, 0.02))
    dungeon = build(design, graph_seed, request, portion(progress, 0.02, 0.1))
    if request.is_watched:
        _write_first_look(dungeon, request, folder)
    return _finish(dungeon, planned, story, request, folder, progress)


def _write_first_look(dungeon: DungeonResult, request: Request, folder: Path) -> None:
    """Blender shows the dungeon while the rest is made. The folder gets its name once all is in it."""
    # The two are equally deep, so the way from one to the kit also holds for the other.
    (unfinished := (folder / FIRST_LOOK).with_suffix(".unfinished")).mkdir()
    (unfinished / SCENE_FOLDER).mkdir()
    write_assembled(dungeon.layout.kit, unfinished)
    DUNGEON.save(dungeon, dataclasses.replace(request, earlier=""), unfinished)
    unfinished.rename(folder / FIRST_LOOK)


def _finish(
    dungeon: DungeonResult, planned: "Proof", story: LevelStory, request: Request, folder: Path, progress: Progress
) -> LevelResult:
    """All that follows the dungeon. Its libraries are slow to load, and so are not loaded before."""
    from ..levels.level import WholeLevel
    from ..levels.story.board import BOARD_FILE
    from ..levels.story.scenery import Scenery
    from ..levels.walked import LevelWalkSettings

    title, layout, settings = story.title, dungeon.layout, LevelWalkSettings.among(request.settings)
    # Pictures take most of the time, where there are any.
    toured_by = 0.3 if request.is_drawn else 0.85
    stage = portion(progress, 0.1, toured_by)
    level = stages.walk_level(planned, layout, settings, request.seed, progress=stage)
    proof, toured = level.proof, level.toured

    dungeon = dataclasses.replace(dungeon, under_locks=closed_doorways(level.markers))
    own, place = part_of(request, folder, DUNGEON_FOLDER, request.input)
    write_dungeon(dungeon, own, place)
    dungeon = DUNGEON.save(dungeon, own, place)
    own, place = part_of(request, folder, TOUR_FOLDER, DUNGEON_FOLDER)
    write_tour(toured, own, place)
    tour = TOUR.save(toured.result, own, place)
    grid = _measure(level.grid, level.cell, request, folder, portion(progress, toured_by, toured_by + 0.05))
    audit = _audit(title, layout, level.markers, request, folder, portion(progress, toured_by + 0.05, toured_by + 0.07))
    stage = portion(progress, toured_by + 0.07, toured_by + 0.1)
    exported = export_layout(title, layout, level.markers, request, folder, stage)
    stage = portion(progress, toured_by + 0.1, 0.97)
    own, place = part_of(request, folder, STORY_FOLDER, BOARD_FILE)
    scenery = Scenery(layout, level.rooms, settings.floors.eye_height)
    if not story.mission:
        story = dataclasses.replace(story, design=proof.design, solution=proof.solution)
    told = story.tell(scenery, own, place, stage)

    progress(0.97, "Writing the report")
    whole = WholeLevel(title, proof, dungeon, tour, grid, told, level.findings, audit)
    return with_export(_review(whole, request.preview, folder), exported)


def _reopen(request: Request, folder: Path, progress: Progress) -> LevelResult:
    """Its dungeon, tour and solution are as they were stored. Only the panels that were not drawn then are drawn."""
    from ..dungeons.geometry import geometry_of
    from ..levels.story.board import BOARD_FILE
    from ..levels.story.scenery import Scenery
    from ..tours.output.writing import restore_scene_arrays

    level = LevelResult.read(folder)
    dungeon = DungeonResult.read(Path(request.stored) / DUNGEON_FOLDER)
    dungeon.write(folder / DUNGEON_FOLDER)
    write_assembled(dungeon.layout.kit, folder / DUNGEON_FOLDER)
    _, place = part_of(request, folder, TOUR_FOLDER, DUNGEON_FOLDER)
    notes = [*level.notes, *dungeon.kit_notes, *restore_scene_arrays(TourResult.read(place), place)]

    own, place = part_of(request, folder, STORY_FOLDER, str(folder / STORY_FOLDER / BOARD_FILE))
    layout, design = dungeon.layout, dungeon.layout.design
    if (place / "sets").is_dir():
        assert STORY.reopen is not None
        save_story(STORY.reopen(own, place, progress), own, place)
    else:
        solution = level.way_through(design)
        floors = FloorSettings.among(level.settings)
        radius = BodySettings.among(level.settings).radius
        survey = stages.survey_layout(layout, geometry_of(layout), floors, radius, progress=portion(progress, 0, 0.1))
        scenery, stage = Scenery(layout, survey.rooms, floors.eye_height), portion(progress, 0.1, 1)
        # A mission's own file has all of it, with its paths in full.
        LevelStory(level.title, design, solution, stored_mission(place / BOARD_FILE)).tell(scenery, own, place, stage)
    return dataclasses.replace(level, notes=notes)


def _audit(
    title: str, layout: Layout, pieces: Sequence[Marker], request: Request, folder: Path, progress: Progress
) -> "JumpCheck | None":
    """The proof is for a walker. One who jumps may skip a lock, or fall into a pit."""
    from ..levels.findings import LevelFinding
    from ..levels.level import JumpCheck
    from .game_input import layout_input

    if Player.of(request.settings).only_walks:
        return None
    own, place = part_of(request, folder, AUDIT_FOLDER, DUNGEON_FOLDER)
    audit = AUDIT.save(audit_of(layout_input(title, layout, pieces, request), [], own, place, progress), own, place)
    return JumpCheck(
        audit.summary, [LevelFinding(one.title, one.text) for one in audit.findings if one.spoils_the_game]
    )


def _measure(grid: "Grid", cell: float, request: Request, folder: Path, progress: Progress) -> MetricsResult:
    from ..grids.grid import grid_bytes

    own, place = part_of(request, folder, GRID_FOLDER, GRID_FILE)
    (place / GRID_FILE).write_bytes(grid_bytes(grid))
    metrics = stages.measure_grid(grid, request.seed, progress=progress)
    result = report_metrics([place / GRID_FILE], [metrics], request.preview, place)
    return METRICS.save(dataclasses.replace(result, cell_size=cell), own, place)


def _review(whole: "WholeLevel", has_preview: bool, folder: Path) -> LevelResult:
    from ..levels.review.diagrams import graph_drawing, graph_layout, plan_drawings
    from ..levels.review.report import write_report

    result, design = whole.result(), whole.proof.design
    points, plans = graph_layout(design), plan_drawings(whole.dungeon.layout, whole.tour)
    write_report(whole, result, points, plans, folder)
    if has_preview:
        from ..levels.review.preview import draw_level_preview

        graph = [] if points is None else [graph_drawing(design, points, whole.proof.solution)]
        draw_level_preview(design, graph + plans[:2], whole.title, result, folder / PREVIEW_FILE)
    return result


LEVEL = Command(
    "level",
    "Build a graph into a dungeon, prove that it can be finished, tour it, measure it and storyboard it",
    A_GRAPH,
    (
        *LAYOUT_SETTINGS,
        ProofSettings,
        *PLAYER_SETTINGS,
        WalkSettings,
        PanelSettings,
        LevelStorySettings,
        ExportSettings,
    ),
    _work,
    numbered=("story/panels/[0-9][0-9][0-9].png", "story/sets/room-[0-9]*.glb"),
    reopen=_reopen,
)
