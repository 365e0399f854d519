"""The chosen objects as the nodes of a game level, with modifiers and instances applied. The scene is left alone."""

import dataclasses
import math
from collections.abc import Collection, Hashable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.dungeons.scene_entries import START
from ...engine.games.from_nodes import START_KEY
from ...engine.games.vocabulary import MODULE_KEY, kind_of
from ...engine.meshes.gltf.lights import point_light, spot_light, sun_light
from ...engine.meshes.gltf.writing import light_matrix
from ...engine.meshes.limits import check_count
from ...engine.meshes.model import FileMesh, FileNode, Primitive
from ...engine.model.layout import DOOR_TAG
from ...engine.model.markers import FOE_KINDS
from ...engine.model.node_names import is_ceiling, unseen_kind
from ..scene.dungeon_objects import WAS_INSTANCE_OF
from ..scene.floors import mesh_arrays
from ..scene.levels import DOOR_MARK, GUIDE_MARK, SOLID_TYPES, cutters_in_use, is_wire_guide
from ..scene.objects import matrix_of
from ..scenery.slot_objects import SLOT
from ..stories.models import is_bundled_model

_PRIVATE_KEYS = ("levelsmith", "_", "cycles")
_DEEPEST = 16
"""Of collections that are instanced in each other."""


class _Shown(NamedTuple):
    """An object in one place, by itself or as an instance."""

    original: Any
    matrix: Matrix
    mesh: FileMesh | None


class SceneNodes:
    """With `copies`, a Blender mesh is made for each of ours, which the caller must remove."""

    def __init__(self, context: bpy.types.Context, copies: dict[FileMesh, Any] | None = None) -> None:
        self._graph = context.evaluated_depsgraph_get()
        self._scale = context.scene.unit_settings.scale_length
        self._copies = copies
        self._cutters = cutters_in_use()
        self._meshes: dict[Hashable, FileMesh | None] = {}
        self._extras: dict[Any, dict[str, Any]] = {}
        self._hidden: dict[Any, list[_Shown]] = {}
        self._triangles = 0
        self._nodes: list[FileNode] = []

    def of(self, members: Collection[bpy.types.Object]) -> list[FileNode]:
        own, instances = self._visible(members)
        for member in members:
            if member not in own and _is_hidden_on_purpose(member) and _is_in_view_layer(member):
                own[member] = self._as_it_is(member, matrix_of(member))
        numbers: dict[Any, int] = {}
        for member in sorted(own, key=lambda member: (_depth(member), member.name)):
            if is_guide(member) or member in self._cutters:
                continue
            numbers[member] = self._add(member.name, own[member], _nearest_parent(member, numbers))
            if not shows_a_placeholder(member):
                self._add_instances(own[member], instances.get(member, []), numbers[member])
        return self._nodes

    def _visible(self, members: Collection[Any]) -> tuple[dict[Any, _Shown], dict[Any, list[_Shown]]]:
        own: dict[Any, _Shown] = {}
        instances: dict[Any, list[_Shown]] = {}
        for instance in self._graph.object_instances:
            evaluated: Any = instance.object
            owner = (instance.parent if instance.is_instance else evaluated).original
            # A terrain's plants stop no one, and only those near the view are there to be read.
            if owner not in members or (instance.is_instance and owner.get(SLOT) and not owner.get("solid")):
                continue
            # A curve or a text shows its faces as an instance of its own.
            has_faces = evaluated.type == "MESH" and instance.show_self and not is_guide(evaluated.original)
            shown = _Shown(
                evaluated.original, instance.matrix_world.copy(), self._mesh(evaluated) if has_faces else None
            )
            if instance.is_instance:
                instances.setdefault(owner, []).append(shown)
            else:
                own[owner] = shown
        for owner, shown_by_it in instances.items():
            # Blender leaves out an instancer that does not show itself.
            own.setdefault(owner, _Shown(owner, owner.matrix_world.copy(), None))
            if own[owner].mesh is None and len(shown_by_it) == 1 and shown_by_it[0].original == owner:
                own[owner] = shown_by_it.pop()
        return own, instances

    def _add_instances(self, owner: _Shown, shown: list[_Shown], parent: int) -> None:
        if collection := _instanced_by(owner.original):
            shown = shown + [one._replace(matrix=owner.matrix @ one.matrix) for one in self._hidden_in(collection)]
        numbers: dict[Any, int] = {}
        inherited = {key: value for key, value in self._nodes[parent].extras.items() if key == "solid"}
        own_names = {one.original.name for one in shown}

        def named(name: str) -> str:
            """A marker of a prefab is named after its copy, so that another copy does not take its name."""
            return f"{owner.original.name} {name}"

        for one in sorted(shown, key=lambda one: _depth(one.original)):
            if one.original == owner.original:
                # Geometry nodes made it, and it is no marker, whatever its owner is.
                self._nodes.append(
                    FileNode.at(named("part"), self._metres(one.matrix), parent, one.mesh, None, inherited)
                )
            elif not is_guide(one.original) and one.original not in self._cutters:
                above = _nearest_parent(one.original, numbers)
                numbers[one.original] = self._add(one.original.name, one, parent if above is None else above)
                node = self._nodes[-1]
                extras = inherited | dict(node.extras)
                if str(extras.get("to")) in own_names:
                    extras["to"] = named(extras["to"])
                name = named(node.name) if kind_of(extras) or not node.mesh else node.name
                self._nodes[-1] = dataclasses.replace(node, name=name, extras=extras)

    def _hidden_in(self, collection: Any, depth: int = 0) -> list[_Shown]:
        """Its hidden ceilings and collision, about its instance offset."""
        if collection not in self._hidden:
            found = self._hidden[collection] = []
            offset = Matrix.Translation(-collection.instance_offset)
            for member in collection.all_objects:
                matrix = offset @ matrix_of(member)
                if member.hide_viewport and _is_hidden_on_purpose(member):
                    found.append(self._as_it_is(member, matrix))
                elif (inner := _instanced_by(member)) and not member.hide_viewport and depth < _DEEPEST:
                    found += [one._replace(matrix=matrix @ one.matrix) for one in self._hidden_in(inner, depth + 1)]
        return self._hidden[collection]

    def _as_it_is(self, member: Any, matrix: Matrix) -> _Shown:
        if member.type != "MESH" or not member.modifiers:
            return _Shown(member, matrix, self._mesh(member, member) if member.type in SOLID_TYPES else None)
        # Blender applies the modifiers of what is shown alone, so a copy is shown for a moment.
        probe = member.copy()
        try:
            probe.hide_viewport = False
            bpy.context.scene.collection.objects.link(probe)
            return _Shown(
                member, matrix, self._mesh(probe.evaluated_get(bpy.context.evaluated_depsgraph_get()), member)
            )
        finally:
            bpy.data.objects.remove(probe)

    def _add(self, name: str, shown: _Shown, parent: int | None) -> int:
        member, matrix = shown.original, self._metres(shown.matrix)
        if member not in self._extras:
            self._extras[member] = _extras_of(member)
        light = _light_of(member.data, self._scale) if member.type == "LIGHT" else None
        matrix = light_matrix(matrix) if light else matrix
        self._nodes.append(FileNode.at(name, matrix, parent, shown.mesh, light, self._extras[member]))
        return len(self._nodes) - 1

    def _metres(self, matrix: Matrix) -> Floats:
        scaled = np.array(matrix)
        scaled[:3] *= self._scale
        return scaled

    def _mesh(self, evaluated: Any, hidden: Any = None) -> FileMesh | None:
        """`hidden` is the object that it stands in for."""
        materials = [slot.material and slot.material.original for slot in evaluated.material_slots]
        key = hidden if hidden and hidden.modifiers else evaluated.data.as_pointer(), *materials
        if key not in self._meshes:
            points, corners, _ = mesh_arrays(evaluated)
            self._triangles += len(corners)
            check_count("The level", self._triangles)
            mesh = FileMesh(evaluated.data.name, (Primitive(points, corners),)) if len(corners) else None
            if mesh and self._copies is not None:
                self._copies[mesh] = copy = bpy.data.meshes.new_from_object(evaluated)
                for number, material in enumerate(materials[: len(copy.materials)]):
                    copy.materials[number] = material
            self._meshes[key] = mesh
        return self._meshes[key]


def is_guide(member: Any) -> bool:
    """A marker is never one, and neither is collision, however it is shown."""
    if member.get("kind") is not None or unseen_kind(member.name, {}):
        return False
    return bool(member.get(GUIDE_MARK)) or is_wire_guide(member)


def shows_a_placeholder(member: Any) -> bool:
    """Whether it is a marker that shows one of our figures or arrows."""
    is_figure = member.get("kind") in ("start", *FOE_KINDS) and is_bundled_model(member.instance_collection)
    return is_figure or bool(member.get(GUIDE_MARK))


def _is_hidden_on_purpose(member: Any) -> bool:
    """Ceilings are hidden to see into rooms, and collision and hazards to see past them."""
    return is_ceiling(member.name) or bool(unseen_kind(member.name, {"kind": member.get("kind")}))


def _is_in_view_layer(member: Any) -> bool:
    """One whose parent is hidden too has been put away with it."""
    return member.name in bpy.context.view_layer.objects and (member.parent is None or member.parent.visible_get())


def _instanced_by(member: Any) -> Any:
    return member.instance_collection if member.instance_type == "COLLECTION" else None


def _lineage(member: Any) -> Iterator[Any]:
    while (member := member.parent) is not None:
        yield member


def _depth(member: Any) -> int:
    return sum(1 for _ in _lineage(member))


def _nearest_parent(member: Any, numbers: dict[Any, int]) -> int | None:
    return next((numbers[parent] for parent in _lineage(member) if parent in numbers), None)


def _extras_of(member: Any) -> dict[str, Any]:
    extras = {key: _plain(value) for key, value in member.items() if not key.startswith(_PRIVATE_KEYS)}
    if member.get(DOOR_MARK):
        extras["tag"] = DOOR_TAG
    if member.get(START):
        extras[START_KEY] = True
    if collection := _instanced_by(member):
        extras.setdefault(MODULE_KEY, collection.name.removeprefix("Module "))
    elif asset := member.get(WAS_INSTANCE_OF):
        extras.setdefault(MODULE_KEY, asset.removeprefix("Module "))
    elif member.empty_display_type == "SINGLE_ARROW" and "tag" in extras and not kind_of(extras):
        extras |= {"kind": "socket", "label": extras.pop("tag")}
    return extras


def _plain(value: Any) -> Any:
    """As JSON can hold it. A property that points to an object gives that object's name."""
    if isinstance(value, bpy.types.ID):
        return value.name
    if hasattr(value, "items"):
        return {key: _plain(one) for key, one in value.items()}
    if isinstance(value, list) or hasattr(value, "to_list"):
        return [_plain(one) for one in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float) else None


def _light_of(lamp: Any, scale: float) -> dict[str, Any]:
    if lamp.type == "SUN":
        return sun_light(lamp.energy, lamp.color)
    watts = lamp.energy * scale**2
    if lamp.type == "POINT":
        return point_light(watts, lamp.color, lamp.cutoff_distance * scale if lamp.use_custom_distance else None)
    # glTF has no area lights, and the widest spot is the nearest thing.
    cone = (lamp.spot_size, lamp.spot_blend) if lamp.type == "SPOT" else (math.pi, 1.0)
    return spot_light(watts, lamp.color, *cone)
