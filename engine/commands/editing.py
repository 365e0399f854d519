"""The jobs of the design editor: opening a graph in it, following an edit, and making a design playable."""

import dataclasses
import json
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..dungeons.graphs.node_link import graph_document
from ..dungeons.kits.kit_file import parse_kit
from ..dungeons.scene_listing import DungeonListing
from ..dungeons.scene_props import write_assembled
from ..dungeons.settings import DungeonFiles
from ..errors import NoSolutionError
from ..levels import stages
from ..levels.result import DESIGN_FILE, DUNGEON_FOLDER, FROM_PLAN_FILE, REVIEW_FILE, LevelResult, ProofResult
from ..levels.settings import LiveSettings, ProofSettings
from ..maps.geometry.settings import BodySettings, FloorSettings
from ..memory import no_collecting
from ..model.design import Design
from ..model.kit import Kit
from ..model.layout import Layout
from ..model.markers import closed_doorways
from ..notes import Note
from ..progress import Progress, portion
from ..results import Result
from .dungeon import DUNGEON, LAYOUT_SETTINGS, build, design_of, title_of, write_dungeon
from .export import PLAYER_SETTINGS
from .job import Command, Request, part_of

_LIVE_SITUATIONS = 20_000
"""A proof that follows each edit must not hold up the dungeon. It says so if it was cut short."""
_USUAL_PASSAGE = 24.0
"""In metres, from the middle of a room to that of the next."""


@no_collecting()
def _follow(request: Request, folder: Path, progress: Progress) -> Result:
    """The review is there to be shown before the dungeon is built. Props go in the `earlier` folder, each once."""
    design, graph_seed = design_of(request)
    review = _reviewed(design, request, portion(progress, 0, 0.2))
    # Whoever sees the file can read all of it.
    (unfinished := folder / f"{REVIEW_FILE}.part").write_text(
        json.dumps(review.to_json() | {"command": "locks"}), encoding="utf-8"
    )
    unfinished.replace(folder / REVIEW_FILE)
    if not LiveSettings.among(request.settings).live:
        return Result(summary=review.summary)
    path = Path(DungeonFiles.among(request.settings).kit)
    kit = _kit_in(path.read_text(encoding="utf-8"), str(Path(request.earlier) / path.name))
    result = build(design, graph_seed, request, portion(progress, 0.2, 0.9), kit, is_cached=False)
    progress(0.9, "Writing the result")
    write_assembled(result.layout.kit, Path(request.earlier), is_kept=True)
    # The job's own files are gone once it ends.
    lasting = dataclasses.replace(
        request, input=title_of(request), settings={**request.settings, "kit": "", "follow": ""}
    )
    DungeonListing.of(DUNGEON.headed(result, lasting)).write(folder)
    return Result(summary=result.summary)


@lru_cache(1)
def _kit_in(text: str, path: str) -> Kit:
    """One edit after another comes with the same kit."""
    return parse_kit(json.loads(text), Path(path))


def _reviewed(design: Design, request: Request, progress: Progress) -> ProofResult:
    from ..levels.locks.describing import describe, describe_failure
    from ..levels.locks.proving import prove

    budget = min(ProofSettings.among(request.settings).situations, _LIVE_SITUATIONS)
    try:
        return describe(prove(design, ProofSettings(situations=budget), progress))
    except NoSolutionError as error:
        return describe_failure(design, error)


def _open(request: Request, folder: Path, progress: Progress) -> Result:
    """Each room gets a position: its own, or else where it is built. A design that cannot be built opens too."""
    design, graph_seed = design_of(request, is_locked=bool(request.settings.get("locks")))
    if design.plan:
        (folder / FROM_PLAN_FILE).touch()
    design = _to_scale(design)
    try:
        built = build(design, graph_seed, request, progress)
    except NoSolutionError as error:
        notes = [*design.notes, Note("not-built", str(error))]
        design = design if design.scale else _at(design, _spread_out(design))
    else:
        design = _as_built(design, built.layout)
        built = dataclasses.replace(built, layout=dataclasses.replace(built.layout, design=design))
        own, place = part_of(request, folder, DUNGEON_FOLDER, request.input)
        write_dungeon(built, own, place)
        DUNGEON.save(built, own, place)
        notes = list(design.notes)
    (folder / DESIGN_FILE).write_text(json.dumps(graph_document(design, is_whole=True)), encoding="utf-8")
    return Result(summary=[title_of(request)], notes=notes)


def _to_scale(design: Design) -> Design:
    """A graph that has its own positions keeps them, in a unit that suits rooms."""
    if design.plan:
        sizes = (np.ptp(np.reshape(room.polygon.bounds, (2, 2)), axis=0).round(1) for room in design.plan.rooms)
        rooms = (
            dataclasses.replace(room, size=tuple(size.clip(1, 200).tolist()))
            for room, size in zip(design.rooms, sizes, strict=True)
        )
        return dataclasses.replace(design, rooms=tuple(rooms), scale=1.0)
    drawn = [room.position for room in design.rooms if room.position]
    if design.scale or len(set(drawn)) < len(design.rooms) or not design.doors:
        return design
    ends = np.array(drawn)[[door.ends for door in design.doors]]
    usual = float(np.median(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)))
    return dataclasses.replace(design, scale=float(f"{np.clip(_USUAL_PASSAGE / usual, 1e-6, 1e6):.3g}"))


def _as_built(design: Design, layout: Layout) -> Design:
    centres = [placement.centre[:2] / (design.scale or 1) for placement in layout.placements[: len(design.rooms)]]
    if design.scale:
        centres = [np.array(room.position or centre) for room, centre in zip(design.rooms, centres, strict=True)]
        return dataclasses.replace(_at(design, np.array(centres), digits=12), scale=design.scale)
    return _at(design, np.array(centres))


def _at(design: Design, points: np.ndarray, digits: int = 2) -> Design:
    places = (points.round(digits) + 0.0).tolist()
    rooms = (dataclasses.replace(room, position=(x, y)) for room, (x, y) in zip(design.rooms, places, strict=True))
    return dataclasses.replace(design, rooms=tuple(rooms), scale=1.0)


def _spread_out(design: Design) -> np.ndarray:
    from ..dungeons.solving.sketching.sketch import connected_pairs
    from ..dungeons.solving.sketching.stress import stress_drawing

    if len(design.rooms) == 1:
        return np.zeros((1, 2))
    points, _ = stress_drawing(len(design.rooms), connected_pairs(design), np.random.default_rng(0))
    return _USUAL_PASSAGE * np.column_stack([points.real, points.imag])


def _make_playable(request: Request, folder: Path, progress: Progress) -> LevelResult:
    """The part of a whole level that Play needs: the dungeon, with its keys, foes and locks."""
    from ..dungeons.geometry import geometry_of
    from ..levels.locks.describing import describe
    from ..levels.marking import markers_of

    proving, floors = ProofSettings.among(request.settings), FloorSettings.among(request.settings)
    design, graph_seed = design_of(request)
    planned = stages.prove_design(design, proving, progress=portion(progress, 0, 0.05))
    dungeon = build(design, graph_seed, request, portion(progress, 0.05, 0.2))
    layout, radius = dungeon.layout, BodySettings.among(request.settings).radius
    survey = stages.survey_layout(layout, geometry_of(layout), floors, radius, progress=portion(progress, 0.2, 1))
    verdict = describe(stages.prove_on_foot(planned, layout, survey, proving))
    markers = markers_of(layout, survey)
    own, place = part_of(request, folder, DUNGEON_FOLDER, request.input)
    dungeon = dataclasses.replace(dungeon, under_locks=closed_doorways(markers))
    write_dungeon(dungeon, own, place)
    DUNGEON.save(dungeon, own, place)
    return LevelResult(**vars(verdict), title=title_of(request), pieces=markers, locked_rooms=[], locked_doors=[])


_SETTINGS = (*LAYOUT_SETTINGS, ProofSettings, LiveSettings, *PLAYER_SETTINGS)
EDITOR_JOBS = (
    Command("follow", "Prove a design, and build it after an earlier dungeon", "a design", _SETTINGS, _follow),
    Command("open", "Give each room of a graph a place, to be edited", "a graph", _SETTINGS, _open),
    Command("playable", "Build a design with its keys, foes and locks", "a design", _SETTINGS, _make_playable),
)
