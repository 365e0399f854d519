"""What joins a terrain to the other tools: dungeons under it, a camera on its roads, and its map as a story."""

import dataclasses
import zlib
from pathlib import Path

import tomlkit

from ..dungeons.result import DungeonResult
from ..dungeons.scene_props import write_assembled
from ..errors import InputError, LevelsmithError, NoSolutionError
from ..levels.overworld import quest_of
from ..notes import Note, Subject, distinct
from ..progress import Progress, portion
from ..results import RESULT_FILE, SCENE_FOLDER
from ..templates import resolve
from ..terrain.entrances import entrance_sites, entrance_with_stairs, entrance_without_stairs, with_stair_room
from ..terrain.journey import plan_journey
from ..terrain.model import Terrain
from ..terrain.result import Entrance, EntranceSite, TerrainResult, dungeon_folder
from ..terrain.settings import QUEST_FILE, TerrainOutputSettings
from .dungeon import DUNGEON, build, design_of, write_dungeon
from .job import Request

_STAIR_TRIES = 8
"""Layouts that are tried for one with no room above the stairs."""


def with_links(
    result: TerrainResult, terrain: Terrain, request: Request, folder: Path, progress: Progress
) -> TerrainResult:
    """Writes the dungeons and the quest."""
    sites = list(entrance_sites(terrain))
    entrances = []
    for number, site in enumerate(sites):
        stage = portion(progress, number / len(sites), (number + 1) / len(sites))
        entrances.append(_with_dungeon(terrain, site, request, folder, stage))
    if quest := quest_of(terrain):
        (folder / QUEST_FILE).write_text(tomlkit.dumps(quest), encoding="utf-8")
    journey = None
    if TerrainOutputSettings.among(request.settings).road_camera:
        journey = plan_journey(terrain)
        journey = dataclasses.replace(journey, keys=journey.keys.round(3))
    notes = [*result.notes, *_stair_notes(terrain, entrances)]
    return dataclasses.replace(result, entrances=entrances, journey=journey, notes=notes)


def reopen_dungeons(result: TerrainResult, stored: Path, folder: Path) -> list[Note]:
    """Let the copies in `folder` find the kits that the `stored` ones do. The notes say which kits have changed."""
    notes: list[Note] = []
    for entrance in result.entrances:
        dungeon = DungeonResult.read(stored / entrance.folder / RESULT_FILE)
        dungeon.write(folder / entrance.folder)
        write_assembled(dungeon.layout.kit, folder / entrance.folder)
        notes += dungeon.kit_notes
    return distinct(notes)


def _with_dungeon(terrain: Terrain, site: EntranceSite, request: Request, folder: Path, progress: Progress) -> Entrance:
    region = terrain.graph.regions[site.region]
    relief = terrain.world.types[region.type].relief
    name = dungeon_folder(region.id)
    # Paths in a world start from its file.
    home = resolve(request.input).parent
    graph, kit = (str(home / typed) if (home / typed).exists() else typed for typed in (relief.dungeon, relief.kit))
    seed = zlib.crc32(f"{terrain.seed} {region.id}".encode()) >> 1
    destination = str(request.destination(folder) / name)
    own = Request("dungeon", graph, {"kit": kit}, seed, request.preview, request.for_scene, earlier=destination)
    try:
        result, entrance = _dungeon_under(terrain, site, own, progress)
    except LevelsmithError as error:
        raise type(error)(f"The dungeon of {region.name}: {error}") from None
    (folder / name / SCENE_FOLDER).mkdir(parents=True)
    own = dataclasses.replace(own, seed=result.seed)
    write_dungeon(result, own, folder / name)
    DUNGEON.save(result, own, folder / name)
    return entrance


def _dungeon_under(
    terrain: Terrain, site: EntranceSite, request: Request, progress: Progress
) -> tuple[DungeonResult, Entrance]:
    name = dungeon_folder(site.region)
    design, graph_seed = design_of(request)
    # A plan's rooms are built as they are drawn, and no other can be added.
    for seed in range(request.seed, request.seed + _STAIR_TRIES) if design.plan is None else ():
        try:
            result = build(with_stair_room(design), graph_seed, dataclasses.replace(request, seed=seed), progress)
        except (InputError, NoSolutionError):
            break
        if entrance := entrance_with_stairs(terrain, site, name, result.layout):
            return dataclasses.replace(result, seed=seed), entrance
    result = dataclasses.replace(build(design, graph_seed, request, progress), seed=request.seed)
    return result, entrance_without_stairs(terrain, site, name, result.layout)


def _stair_notes(terrain: Terrain, entrances: list[Entrance]) -> list[Note]:
    return [
        Note(
            "no-stairs",
            f"No stairs lead down to the dungeon of {terrain.graph.regions[one.region].name}: its first room has no "
            "door to spare under open ground. Give that room fewer passages, or use a graph with a kit of tiles.",
            [Subject("region", one.region)],
        )
        for one in entrances
        if one.stairs is None
    ]
