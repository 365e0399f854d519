"""Any command's result in a scene, from its folder alone."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.commands.tour_input import DUNGEON_FILE
from ...engine.dungeons.kits.kit_file import KIT_FILE, read_kit
from ...engine.model.kit import Kit, Module, Prop
from ...engine.results import SCENE_FOLDER, read_result
from ...engine.stories.pictures.layout import STAGE_FILE
from ..properties import settings_of
from ..stories.board import place_board, take_settings
from ..stories.state import source_of, story_of
from .dungeon import Geometry, place_dungeon
from .frame import Frame
from .grids import ground_corners, place_grid
from .kit_geometry import geometry_of, imported
from .kit_layout import place_kit
from .maps import map_arrays, place_map, place_walls
from .pieces import place_pieces
from .results import results_in
from .terrain import place_terrains
from .tours import place_tour


def place_result(scene: bpy.types.Scene, folder: Path, result: dict[str, Any], kept_in: str = "//") -> Floats | None:
    """Returns two opposite corners of what stands in the scene. The result's files stay in the folder `kept_in`."""
    command = result["command"]
    if command == "story":
        take_settings(scene, result)
        place_board(scene, source_of(scene), folder, result)
        return None
    if command == "level":
        corners = _dungeon(scene, folder / "dungeon", dungeon := read_result(folder / "dungeon"))
        place_level(scene, folder, result, *_kit(scene, folder / "dungeon", dungeon), kept_in)
        return corners
    builders = {"terrain": _terrain, "dungeon": _dungeon, "kit": _kit_layout, "grid": _grid}
    return builders.get(command.split()[0], _level_tour if "layers" in result else _map)(scene, folder, result)


def colours_of(result: dict[str, Any]) -> str | None:
    """What solid shading must show for it."""
    has_kit = result["command"] in ("dungeon", "kit", "level") or "layers" in result
    return "VERTEX" if result["command"] == "terrain" else "TEXTURE" if has_kit else None


def place_level(
    scene: bpy.types.Scene, folder: Path, result: dict[str, Any], kit: Kit, geometry: Geometry, kept_in: str
) -> None:
    """All of a level but its dungeon, which has just been placed."""
    dungeon, settings = results_in(scene, "dungeon")[-1][0], settings_of(scene)
    place_pieces(scene, result, dungeon, kit, geometry, folder=kept_in)
    place_tour(scene, folder / "tour", read_result(folder / "tour"), dungeon, Frame(scene.unit_settings.scale_length))
    settings.tour_kind, settings.level = "LEVEL", None
    if (folder / "story" / SCENE_FOLDER / STAGE_FILE).is_file():
        story, told = story_of(scene), read_result(folder / "story")
        take_settings(scene, told)
        story.level = f"{kept_in}story/{told['input']}"
        place_board(scene, source_of(scene), folder / "story", told)


def _source(result: dict[str, Any]) -> str:
    source = Path(result["input"])
    return str(source.resolve() if source.is_file() else source)


def _map(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    is_tour = result["command"] == "tour"
    about_map = result | {"summary": result["map_summary"]} if is_tour else result
    floor, frame = place_map(scene, folder, about_map, _source(result), with_picture=not is_tour)
    place_walls(scene, folder, result, floor, frame)
    if is_tour:
        place_tour(scene, folder, result, floor, frame)
    return frame.to_scene(result["bounds"], np.array([0, 1.7 * map_arrays(folder)["height"]]))


def _level_tour(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    source, dungeon, settings = Path(result["input"]), folder / SCENE_FOLDER / DUNGEON_FILE, settings_of(scene)
    if dungeon.is_file():
        _dungeon(scene, folder, json.loads(dungeon.read_text(encoding="utf-8")))
        level = results_in(scene, "dungeon")[-1][0]
    else:
        members, level = imported(source), bpy.data.collections.new(source.stem[:40])
        scene.collection.children.link(level)
        for member in members:
            level.objects.link(member)
            if member.parent is None:
                member.matrix_basis = Matrix.Scale(result["settings"]["scale"], 4) @ member.matrix_basis
    place_tour(scene, folder, result, level, Frame(scene.unit_settings.scale_length))
    settings.tour_kind, settings.level = "LEVEL", level
    heights = np.add(result["heights"], [0, 3 * result["eye_height"]])
    return np.column_stack([np.reshape(result["bounds"], (2, 2)), heights]) / scene.unit_settings.scale_length


def _grid(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    blockout = place_grid(scene, folder, result, Path(result["input"]).stem[:40], result["input"])
    return ground_corners(blockout, result, 4)


def _terrain(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    return place_terrains(scene, folder, result, Path(result["input"]).stem, None)


def _dungeon(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    return place_dungeon(scene, result, *_kit(scene, folder, result), _source(result))


def _kit(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> tuple[Kit, Geometry]:
    return read_kit(folder / SCENE_FOLDER / KIT_FILE), lambda item: geometry_of(
        scene, item, result["settings"]["ceilings"]
    )


def _kit_layout(scene: bpy.types.Scene, folder: Path, result: dict[str, Any]) -> Floats:
    kit = dataclasses.replace(read_kit(folder / SCENE_FOLDER / KIT_FILE), name=Path(result["input"]).stem)
    items: list[Module | Prop] = [*kit.modules, *kit.props]
    settings_of(scene).kit, corners = place_kit(scene, kit, {item: geometry_of(scene, item, False) for item in items})
    return corners
