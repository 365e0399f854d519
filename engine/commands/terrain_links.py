"""What joins a terrain to the other tools: dungeons under it, a camera on its roads, and its map as a story."""

import dataclasses
import zlib
from pathlib import Path

import tomlkit

from ..dungeons.result import DungeonResult
from ..dungeons.scene_props import write_assembled
from ..errors import LevelsmithError
from ..levels.overworld import quest_of
from ..notes import Note, distinct
from ..progress import Progress, portion
from ..results import RESULT_FILE
from ..templates import resolve
from ..terrain.entrances import buried, entrance_sites
from ..terrain.journey import plan_journey
from ..terrain.model import Terrain
from ..terrain.result import Entrance, EntranceSite, TerrainResult, dungeon_folder
from ..terrain.settings import QUEST_FILE, TerrainOutputSettings
from .dungeon import DUNGEON
from .job import Request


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
    return dataclasses.replace(result, entrances=entrances, journey=journey)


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
    (folder / name).mkdir()
    try:
        own = Request("dungeon", graph, {"kit": kit}, seed, request.preview, request.for_scene, earlier=destination)
        result = DUNGEON.run(own, folder / name, progress)
    except LevelsmithError as error:
        raise type(error)(f"The dungeon of {region.name}: {error}") from None
    assert isinstance(result, DungeonResult)
    layout = result.layout
    start = layout.placements[layout.design.start].matrix[:3, 3]
    return Entrance(**vars(site), folder=name, offset=buried(terrain, site, start, layout.bounds))
