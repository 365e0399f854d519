"""level.json: the design, the markers and the solution, in the engine's own units and axes."""

import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...dungeons.graphs.node_link import graph_document
from ...exports import DOCUMENT_FILE
from ...formats import LEVEL_FORMAT, Document
from ...model.design import Design, RoomId
from ...model.transforms import rigid_part
from ..assembly import Actor, Lamp
from ..game_level import GameLevel
from ..gates import Gate
from ..hazards import hazards_of
from ..navigation.off_mesh import OffMeshMove
from ..navigation.route import RouteStep
from .axes import SPACES, EngineSpace
from .markers import ExportedMarker
from .names import Namer
from .scene_file import engine_light

SCHEMA_FILE = "level.schema.json"
_Names = dict[Actor | Gate | OffMeshMove, str]
_LENGTHS = ("radius", "height", "eye_height", "step_height", "jump_height", "jump_distance", "drop")
_SIZES = ("width", "height")


def document_of(level: GameLevel, design: Design, markers: Sequence[ExportedMarker], engine: str) -> Document:
    space, player = SPACES[engine], level.player
    body = {name: space.length(getattr(player, name)) for name in _LENGTHS}
    names: _Names = {marker.source: marker.name for marker in markers}
    names |= {move: f"{move.kind}_{number}" for number, move in enumerate(level.moves, 1)}
    solution = {"rooms": _rooms_on_the_way(level, design), "steps": [_step(one, names, space) for one in level.route]}
    return {
        "$schema": SCHEMA_FILE,
        "format": LEVEL_FORMAT.version,
        "name": level.assembly.name,
        "engine": engine,
        "space": {"unit": space.unit, "up": space.up, "handedness": space.handedness},
        "player": body | {"slope": player.slope},
        "design": graph_document(design),
        "markers": [_marker(marker, level, space) for marker in markers],
        "moves": [_move(move, level, names, space) for move in level.moves],
        "finishable": level.finishable,
        "solution": solution if level.finishable else None,
    }


def light_entries(lamps: Sequence[Lamp], engine: str, namer: Namer) -> list[Document]:
    """For an engine whose files hold no lights."""
    space, entries = SPACES[engine], []
    for lamp in lamps:
        light = engine_light(lamp, engine)
        if "range" in light:
            light["range"] = space.length(light["range"])
        place = {
            "position": space.place(lamp.matrix[:3, 3]),
            "forward": space.direction(-rigid_part(lamp.matrix)[:3, 2]),
        }
        entries.append(light | {"name": namer.claim(lamp.name)} | place)
    return entries


def write_document(document: Document, folder: Path) -> None:
    """One line for each entry of a list, so that version control shows what has changed."""

    def lines(value: Any, indent: str) -> str:
        inner = f"{indent} "
        if isinstance(value, dict) and any(isinstance(one, list | dict) for one in value.values()):
            entries = (f"{inner}{json.dumps(key)}: {lines(one, inner)}" for key, one in value.items())
            return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
        if isinstance(value, list) and any(isinstance(one, list | dict) for one in value):
            return "[\n" + ",\n".join(inner + json.dumps(one, allow_nan=False) for one in value) + f"\n{indent}]"
        return json.dumps(value, allow_nan=False)

    (folder / DOCUMENT_FILE).write_text(lines(document, "") + "\n", encoding="utf-8")


def _marker(marker: ExportedMarker, level: GameLevel, space: EngineSpace) -> Document:
    entry: Document = {"name": marker.name} | marker.keys
    entry |= {key: space.length(entry[key]) for key in _SIZES if key in entry}
    entry |= {"position": space.place(marker.matrix[:3, 3]), "forward": space.direction(marker.matrix[:3, 0])}
    if marker.hinge is not None:
        entry["hinge"] = space.place(marker.hinge[:3, 3])
    if isinstance(marker.source, Actor) and marker.source.marker.kind == "hazard":
        own = [one for one in hazards_of(level.assembly) if one.name == marker.source.marker.name]
        entry["boxes"] = [space.place(one.corners) for one in own]
    return entry | ({"extras": marker.artists_keys} if marker.artists_keys else {})


def _move(move: OffMeshMove, level: GameLevel, names: _Names, space: EngineSpace) -> Document:
    stretches = [{"move": one.move, "first": one.first, "last": one.last} for one in move.stretches]
    entry = {"name": names[move], "kind": move.kind, "path": space.place(move.path), "stretches": stretches}
    door = None if move.gate is None else names.get(level.gates[move.gate])
    return entry | ({"door": door} if door else {})


def _step(step: RouteStep, names: _Names, space: EngineSpace) -> Document:
    entry = {"action": step.action, "target": names[step.target], "path": space.place(step.path)}
    return entry | ({} if step.arrival is None else {"arrival": space.place(step.arrival)})


def _rooms_on_the_way(level: GameLevel, design: Design) -> list[RoomId]:
    """A stretch of corridor between two doors is a zone of the navmesh, but no room of the design."""
    zones = level.zones.design
    ids = {str(room.id): room.id for room in design.rooms}
    passed = (str(zones.rooms[number].id) for number in [zones.start, *(arc.head for arc in level.solution)])
    return [ids[name] for name, _ in itertools.groupby(name for name in passed if name in ids)]
