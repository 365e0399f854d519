"""An assembly from a layout. Names come from the ids of rooms and doors, so they outlast changes elsewhere."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ..arrays import Floats
from ..dungeons.geometry import geometry_of
from ..dungeons.lights import LAMP_REACH, LAMPLIGHT, is_light, watts_of
from ..dungeons.prop_meshes import KitMeshes
from ..dungeons.shells import BLOCKOUT, floor_of, shell_of
from ..levels.appearances import appearance_of, shown_doors
from ..levels.marking import doorway_sizes, marker_in_doorway, markers_at_doors
from ..meshes.gltf.lights import point_light
from ..meshes.model import FileMesh
from ..model.kit import Module, Prop
from ..model.layout import Layout
from ..model.markers import CLOSING_KINDS, Mark, Marker, closed_doorways, marks_at_door, marks_in_room
from .assembly import Actor, Assembly, Asset, AssetMesh, Lamp, Part, RoomSite
from .bundled import bundled_asset
from .from_nodes import asset_of, lamps_of
from .player import Player
from .vocabulary import door_name, locks_of


def assembly_of_layout(name: str, layout: Layout, player: Player, pieces: Sequence[Marker] | None = None) -> Assembly:
    """`pieces` are a whole level's. Without them, what lies in each room is placed once its floor is known."""
    fitted = {one.door for one in layout.props if one.door is not None}
    fitted.update(number for number, door in enumerate(layout.design.doors) if marks_at_door(door))
    sizes = doorway_sizes(layout, geometry_of(layout), sorted(fitted))
    markers = list(markers_at_doors(layout, sizes) if pieces is None else pieces)
    assembler = _Assembler(layout.without_doors_at(closed_doorways(markers)), player)
    assembler.add_modules()
    assembler.add_tiles()
    assembler.add_furniture(sizes)
    assembler.add_markers(markers)
    rooms = tuple(assembler.room_sites(has_contents=pieces is None))
    return Assembly(name, tuple(assembler.parts), tuple(assembler.actors), tuple(assembler.lamps), rooms)


class _Assembler:
    def __init__(self, layout: Layout, player: Player) -> None:
        self._layout = layout
        self._player = player
        self._names = _placement_names(layout)
        self._assets: dict[Hashable, Asset] = {}
        self._own_lamps: dict[Asset, list[Lamp]] = {}
        self._counts = Counter[str]()
        self._meshes = KitMeshes(layout.kit.name)
        self._own_solids: list[Floats] = []
        self.parts: list[Part] = []
        self.actors: list[Actor] = []
        self.lamps: list[Lamp] = []

    def add_modules(self) -> None:
        layout = self._layout
        for name, placement, joined in zip(self._names, layout.placements, layout.open_connectors, strict=True):
            module = placement.module
            if module.is_tiled:
                self._own_solids.append(floor_of(module))
                continue
            asset = self._asset(module) or self._shell(module, joined)
            self._own_solids.append(asset.solid)
            self._add_part(Part(name, asset, placement.matrix))

    def add_tiles(self) -> None:
        for tiling in self._layout.tiles:
            asset = self._asset(tiling.prop)
            assert asset is not None
            for matrix, placement in zip(tiling.matrices, tiling.placements.tolist(), strict=True):
                self._add_part(Part(self._numbered(f"{tiling.role}_{self._names[placement]}"), asset, matrix))

    def add_furniture(self, sizes: dict[int, tuple[float, float]]) -> None:
        layout = self._layout
        for one in layout.props:
            asset = self._asset(one.prop) if one.prop else None
            if one.door is not None:
                name = door_name(layout.design.doors[one.door])
                marker = marker_in_doorway(layout, one.door, Mark("door", "", name), sizes)
                self.actors.append(Actor(marker, (Part(f"{name}_leaf", asset, one.matrix),) if asset else ()))
                continue
            place = self._names[one.placement]
            if is_light(one.tag):
                light = point_light(watts_of(layout.kit.unit), LAMPLIGHT, LAMP_REACH * layout.kit.unit)
                self.lamps.append(Lamp(self._numbered(f"light_{place}"), one.matrix, light))
            if asset:
                # It is named after its socket, which stays when another seed picks another prop for it.
                self._add_part(Part(self._numbered(f"{one.tag}_{place}_prop"), asset, one.matrix))
            elif not is_light(one.tag):
                room = layout.design.rooms[layout.owners[one.placement]].id
                name = self._numbered(f"{one.tag}_{place}")
                self.actors.append(Actor(Marker.at("socket", name, one.matrix, room=room, label=one.tag)))

    def add_markers(self, markers: Sequence[Marker]) -> None:
        shown = shown_doors(markers)
        for marker in markers:
            self.actors.append(self._actor(marker, is_shown=marker in shown or marker.kind not in CLOSING_KINDS))

    def room_sites(self, has_contents: bool) -> Iterator[RoomSite]:
        design = self._layout.design
        for number, (room, placement) in enumerate(zip(design.rooms, self._layout.placements, strict=False)):
            marks = marks_in_room(design, number) if has_contents else []
            markers = [Marker.at(one.kind, one.name, np.eye(4), room=room.id, label=str(one.label)) for one in marks]
            contents = tuple(self._actor(marker, is_shown=True) for marker in markers)
            way_in = self._layout.way_in(number)
            box, own = placement.module.box, self._own_solids[number]
            yield RoomSite(room.id, room.name, placement.matrix, box, own, contents, way_in.at if way_in else None)

    def _actor(self, marker: Marker, is_shown: bool) -> Actor:
        if marker.door is None:
            name = self._numbered(f"{marker.kind}_{marker.room}")
        else:
            name = door_name(self._layout.design.doors[marker.door])
        looks = appearance_of(marker, self._layout.kit, self._player.eye_height)
        asset = None
        if is_shown and not looks.is_guide and looks.prop:
            asset = self._asset(looks.prop)
        elif is_shown and not looks.is_guide and looks.bundled:
            asset = bundled_asset(looks.bundled.look, looks.bundled.colour)
        noun = "model" if marker.door is None else "leaf"
        model = (Part(f"{name}_{noun}", asset, looks.matrix(marker)),) if asset else ()
        return Actor(dataclasses.replace(marker, name=name), model, locks_of(marker))

    def _add_part(self, part: Part) -> None:
        self.parts.append(part)
        for lamp in self._own_lamps.get(part.asset, ()):
            self.lamps.append(Lamp(f"{part.name}_{lamp.name}", part.matrix @ lamp.matrix, lamp.light))

    def _numbered(self, name: str) -> str:
        self._counts[name] += 1
        return name if self._counts[name] == 1 else f"{name}_{self._counts[name]}"

    def _asset(self, item: Module | Prop) -> Asset | None:
        if item not in self._assets and (nodes := self._meshes.of(item).nodes):
            self._assets[item] = asset_of(item.name, nodes, np.eye(4))
            self._own_lamps[self._assets[item]] = list(lamps_of(nodes))
        return self._assets.get(item)

    def _shell(self, module: Module, joined: frozenset[str]) -> Asset:
        if (module, joined) not in self._assets:
            name = "_".join([module.name, *sorted(joined)])
            triangles = shell_of(module, joined, self._layout.kit.unit)
            meshes = [FileMesh.of_triangles(name, triangles, BLOCKOUT)] if len(triangles) else []
            self._assets[module, joined] = Asset(name, tuple(AssetMesh(name, mesh, np.eye(4)) for mesh in meshes))
        return self._assets[module, joined]


def _placement_names(layout: Layout) -> list[str]:
    names = [f"room_{room.id}" for room in layout.design.rooms]
    names += [f"module_{number}" for number in range(len(names), len(layout.placements))]
    for number, door in enumerate(layout.design.doors):
        for place, corridor in enumerate(layout.corridors(number), 1):
            names[corridor] = f"{door_name(door, 'corridor')}_{place}"
    for joint in layout.joints:
        if layout.placements[joint.second].module.role == "cap":
            names[joint.second] = f"cap_{names[joint.first]}_{joint.first_connector}"
    return names
