"""One dungeon, from the panel's graph and kit to the scene. Generate, Build Level and Live all go through it."""

import dataclasses
import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import bpy

from ...engine.commands.job import Request
from ...engine.dungeons.graphs.node_link import graph_document
from ...engine.dungeons.kits.kit_file import KIT_FILE
from ...engine.dungeons.result import DungeonResult
from ...engine.dungeons.scene_listing import DungeonListing
from ...engine.dungeons.settings import RANDOM_GRAPH, RECIPE
from ...engine.errors import InputError
from ...engine.model.kit import Kit
from ..designs.documents import design_text, is_design
from ..games.state import body_values
from ..jobs.job_operator import still_there
from ..maps.job import write_plan
from ..paths import plan_path
from ..properties import settings_of
from ..scene.as_built import built_rooms
from ..scene.dungeon import pinned_rooms, place_dungeon, update_dungeon
from ..scene.dungeon_objects import PLACED_AT, ModelFinder, ModelKey, finder_of, models_needed
from ..scene.hand_work import earlier_work
from ..scene.kit_geometry import Models, geometry_digest, model_named, models_in
from ..scene.results import Record, Source, is_untouched, results_of
from ..scene.tile_kit import own_materials
from ..scene.viewport import look_down_on, screens_of, selection_kept, show_colours
from .drawing import drawn_design, renumbered, vertex_places
from .following import followed, has_same_search, with_new_numbers
from .inputs import BUILT_FROM, KitText, build_digest, short_digest
from .state import current_kit, graph_values, kit_name, tile_values

_found_models: dict[tuple[str, ModelKey], tuple[str, str]] = {}
"""The name and the digest of each model that Live has used, so that it need not read the kit's files for each edit."""


class DungeonOrder:
    """It keeps names, never Blender data, between its steps: the artist may undo meanwhile."""

    def __init__(self, context: bpy.types.Context, source: Source, folder: Path, kit: KitText | None = None) -> None:
        """`kit` is the panel's, if it has been read already."""
        scene, settings = context.scene, settings_of(context.scene)
        values = settings.dungeon.read() | graph_values(scene, source) | tile_values(scene)
        values["kit"] = str(folder / KIT_FILE)
        self.kit_text = kit or KitText.of(scene, settings.kit)
        (folder / KIT_FILE).write_text(self.kit_text.text, encoding="utf-8")
        self.kit = settings.kit and settings.kit.session_uid
        self._source = source if isinstance(source, str) else source.session_uid
        self.models_digest = short_digest(self.kit_text.text, body_values(scene), scene.unit_settings.scale_length)
        self._details: dict[str, Any] = {"kit": settings.kit.name if settings.kit else "", "models": self.models_digest}
        path, plans = self._write_graph(context, source, folder)
        self._is_same_graph = False
        for dungeon, record in results_of(scene, "dungeon", source)[-1:]:
            if document := self._to_follow(scene, dungeon, record, source, values):
                (folder / "earlier.json").write_text(json.dumps(document), encoding="utf-8")
                values["follow"] = str(folder / "earlier.json")
        self.request = Request("dungeon", path, values, settings.dungeon_seed.seed, False, True, further_inputs=plans)

    def _write_graph(self, context: bpy.types.Context, source: Any, folder: Path) -> tuple[str, list[str]]:
        """Returns the job's input, and the plan that goes with it."""
        settings = settings_of(context.scene)
        if isinstance(source, str):
            self._details |= {} if source in (RANDOM_GRAPH, RECIPE) else {"typed": settings.graph_file}
            return source, []
        # The file's name becomes a level's title and folder.
        (path := folder / "graph" / f"{bpy.path.clean_name(source.name)}.json").parent.mkdir()
        plans = []
        if is_design(source):
            path.write_text(design_text(source), encoding="utf-8")
            self._details[BUILT_FROM] = build_digest(context.scene, source)
            if (floor := source.levelsmith_design.plan) and floor.name in context.scene.objects:
                write_plan(context, floor, path.with_suffix(".npz"))
                plans.append(str(path.with_suffix(".npz")))
            elif source.levelsmith_design.plan_file:
                plans.append(plan_path(source.levelsmith_design.plan_file))
        elif settings.graph_kind == "MESH" and source == settings.graph_object:
            path.write_text(json.dumps(graph_document(drawn_design(source))), encoding="utf-8")
            self._details["vertices"] = vertex_places(source)
        else:
            write_plan(context, source, path := path.with_suffix(".npz"))
            self._details["is_plan"] = True
        return str(path), plans

    def _to_follow(
        self, scene: bpy.types.Scene, dungeon: Any, record: Record, source: Any, values: dict[str, Any]
    ) -> dict[str, Any] | None:
        is_mesh, seed = "vertices" in self._details, settings_of(scene).dungeon_seed.seed
        self._is_same_graph = True
        if source in (RANDOM_GRAPH, RECIPE):
            own = graph_values(scene, source)
            graph_seed = own.pop("graph_seed")
            if graph_seed is None:
                graph_seed = record.details["graph_seed"] if pinned_rooms(dungeon) else seed
            self._is_same_graph = graph_seed == record.details["graph_seed"] and own.items() <= record.settings.items()
        elif is_mesh:
            numbers = renumbered(record.details.get("vertices", []), source)
            self._is_same_graph = all(old == new for old, new in numbers.items())
        if "is_plan" in self._details:
            return None
        # A design was drawn to keep its shape in any kit. Another graph is better laid out afresh.
        suits_kit = BUILT_FROM in self._details or record.details.get("kit") == self._details["kit"]
        keeps_places = self._is_same_graph and suits_kit and not is_mesh and has_same_search(record, values, seed)
        document = followed(
            scene, dungeon, keeps_places and bool(built_rooms(dungeon)), self._is_same_graph and suits_kit
        )
        if document and is_mesh:
            document = with_new_numbers(document, record, source)
        if document:
            document["graph_seed"] = record.details["graph_seed"]
            numbers = renumbered(record.details.get("vertices", []), source) if is_mesh else {}
            self._details["pinned"] = [
                numbers.get(room["node"], "" if is_mesh else room["node"]) for room in pinned_rooms(dungeon)
            ]
        return document

    def source(self) -> Source:
        if isinstance(self._source, str):
            return self._source
        found: bpy.types.Object = still_there(bpy.data.objects, self._source, "The graph")
        return found

    def hand_to(self, scene: bpy.types.Scene, design: bpy.types.Object) -> None:
        """The graph has been opened as this design, whose dungeon it will be."""
        self._source = design.session_uid
        self._details = {key: self._details[key] for key in ("kit", "models", "pinned") if key in self._details}
        self._details[BUILT_FROM] = build_digest(scene, design)

    @property
    def is_same_graph(self) -> bool:
        """Whether the scene has a dungeon of the graph that is being built."""
        return self._is_same_graph

    def place(self, scene: bpy.types.Scene, folder: Path) -> DungeonResult:
        if not self.kit_text.is_tiles and KitText.of(scene, self.kit_collection()) != self.kit_text:
            raise InputError("The kit was changed while the job ran; generate again.")
        result = DungeonResult.read(folder)
        # The job's own files are gone once it ends.
        result = dataclasses.replace(result, settings=result.settings | {"kit": kit_name(scene), "follow": ""})
        finder = finder_of(*self.kit_and_models(scene, result.layout.kit, folder))
        self._put(scene, DungeonListing.of(result), finder, is_live=False)
        return result

    def place_first(self, scene: bpy.types.Scene, folder: Path) -> None:
        """Ahead of the job's end."""
        self.place(scene, folder)
        # What the artist does to it from now on is kept when the finished one comes.
        self._is_same_graph = True

    def following(self, scene_uid: int, listing: DungeonListing, props: Path) -> Iterator[None]:
        """In steps, between which Blender may do anything. Only the last changes the scene."""

        def scene() -> bpy.types.Scene:
            found: bpy.types.Scene = still_there(bpy.data.scenes, scene_uid, "The scene")
            return found

        def find(key: ModelKey) -> bpy.types.Collection | None:
            known = _found_models.get((self.models_digest, key))
            if model := known and model_named(*known, settings_of(scene()).dungeon_display.ceilings):
                return model
            kit = listing.kit if listing.grid else None
            if model := finder_of(*self.kit_and_models(scene(), kit, props))(key):
                _found_models[self.models_digest, key] = model.name, geometry_digest(model)
            return model

        for key in models_needed(listing.entries, listing.tiles):
            if (self.models_digest, key) not in _found_models:
                find(key)
                yield
        listing.header.settings["kit"] = kit_name(scene())
        self._put(scene(), listing, find, is_live=True)

    def _put(self, scene: bpy.types.Scene, listing: DungeonListing, finder: ModelFinder, is_live: bool) -> None:
        source = self.source()
        earlier = results_of(scene, "dungeon", source)[-1:]
        for dungeon, record in earlier:
            work = earlier_work(scene, dungeon) if self._is_same_graph else None
            if work and (is_live or work.added or not is_untouched(dungeon, record)):
                # A button also takes in any change to the kit's meshes.
                renews = not is_live or record.details.get("models") != self.models_digest
                update_dungeon(scene, dungeon, work, listing, finder, self._details, renews)
                return
            _forgive_moved_pins(dungeon, record)
        with selection_kept(scene) if self._is_same_graph else nullcontext():
            corners = place_dungeon(scene, listing, finder, source, **self._details)
        if not earlier:
            show_colours(screens_of(scene), "TEXTURE")
        if not earlier and not is_live:
            look_down_on(screens_of(scene), corners, tilt=0 if BUILT_FROM in self._details else 0.6)

    def kit_and_models(self, scene: bpy.types.Scene, built: Kit | None, folder: Path) -> tuple[Kit, Models]:
        """What was made to measure comes with the result, as its kit. Other modules are the scene's own."""
        if built is None or not built.grid:
            return current_kit(scene, self.kit_collection())
        ceilings = settings_of(scene).dungeon_display.ceilings
        return built, models_in(scene, folder, ceilings, own_materials(self.kit_collection()))

    def kit_collection(self) -> bpy.types.Collection | None:
        return self.kit and still_there(bpy.data.collections, self.kit, "The kit")


def _forgive_moved_pins(dungeon: bpy.types.Collection, record: Record) -> None:
    """A move of a pinned room lives on in the new dungeon, so it is no reason to keep the old one."""
    moved = {room: (room.location.copy(), room.rotation_euler.copy()) for room in pinned_rooms(dungeon)}
    for room in moved:
        room.location, room.rotation_euler = room[PLACED_AT][:3], room[PLACED_AT][3:]
    if moved and not is_untouched(dungeon, record):
        for room, place in moved.items():
            room.location, room.rotation_euler = place
