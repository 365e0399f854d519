"""What joins a terrain to the other tools: dungeons under it, a camera on its roads, and its map as a story."""

import zlib
from pathlib import Path
from typing import Any

import tomlkit

from ..dungeons.result import DungeonResult
from ..errors import LevelsmithError
from ..levels.overworld import quest_of
from ..progress import Progress, portion
from ..terrain.entrances import buried, entrances
from ..terrain.journey import plan_journey
from ..terrain.settings import QUEST_FILE, TerrainOutputSettings
from ..terrain.terrain import Terrain
from .dungeon import DUNGEON
from .job import Request


def write_links(terrain: Terrain, request: Request, home: Path, folder: Path, progress: Progress) -> dict[str, Any]:
    """Paths in the world are from `home`."""
    found, settings = list(entrances(terrain)), TerrainOutputSettings.among(request.settings)
    for number, entrance in enumerate(found):
        stage = portion(progress, number / len(found), (number + 1) / len(found))
        entrance |= _dungeon(terrain, entrance, request, home, folder, stage)
    keys: dict[str, Any] = {"entrances": found}
    if quest := quest_of(terrain):
        (folder / QUEST_FILE).write_text(tomlkit.dumps(quest), encoding="utf-8")
    if settings.road_camera:
        journey = plan_journey(terrain)
        keys["journey"] = {"stops": journey.stops, "flights": journey.flights, "keys": journey.keys.round(3).tolist()}
    return keys


def _dungeon(
    terrain: Terrain, entrance: dict[str, Any], request: Request, home: Path, folder: Path, progress: Progress
) -> dict[str, Any]:
    region = terrain.graph.regions[entrance["region"]]
    relief, name = terrain.world.types[region.type].relief, f"dungeon-{region.id}"
    graph, kit = (str(home / typed) if (home / typed).exists() else typed for typed in (relief.dungeon, relief.kit))
    seed = zlib.crc32(f"{terrain.seed} {region.id}".encode()) >> 1
    (folder / name).mkdir()
    try:
        own = Request("dungeon", graph, {"kit": kit}, seed, request.preview, request.for_scene)
        result = DUNGEON.run(own, folder / name, progress)
    except LevelsmithError as error:
        raise type(error)(f"The dungeon of {region.name}: {error}") from None
    assert isinstance(result, DungeonResult)
    layout = result.layout
    start = layout.placements[layout.design.start].matrix[:3, 3]
    return {"folder": name, "offset": buried(terrain, entrance, start, layout.bounds)}
