"""An assembly from a tree of nodes, as a glTF file or a Blender scene has it."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ..arrays import Floats
from ..meshes.gltf.writing import light_matrix
from ..meshes.model import FileNode
from ..model.markers import Marker
from ..model.node_names import COLLISION, HAZARD, unseen_kind
from .assembly import Actor, Assembly, Asset, AssetMesh, Lamp, Part, RoomSite
from .vocabulary import CARRYING_KINDS, LINK_END, MODULE_KEY, actor_of, artists_keys, is_on, kind_of

START_KEY = "starts_here"
"""On the module of the room in which a dungeon starts."""
_UNREAL_COLLISION = re.compile(r"U(?:CX|BX|SP|CP)_(.+?)(\.\d+)?$")


def assembly_of(name: str, nodes: Sequence[FileNode]) -> Assembly:
    tree = _Tree(nodes)
    parts: list[Part] = []
    models: dict[int, list[Part]] = defaultdict(list)
    actors: list[Actor] = []
    rooms: dict[int, Part] = {}
    for root, members in tree.groups().items():
        carrier = tree.carriers[root]
        made = list(tree.parts_of(root, members))
        (parts if carrier is None else models[carrier]).extend(made)
        if made and "node" in nodes[root].extras and MODULE_KEY in nodes[root].extras:
            rooms[root] = made[0]

    link_ends = {str(node.extras.get("to")) for node in nodes if kind_of(node.extras) == "link"}
    for number, node in enumerate(nodes):
        if kind := kind_of(node.extras):
            actors.append(actor_of(node.name or kind, kind, node.extras, node.matrix, tuple(models[number])))
        elif node.name in link_ends:
            actors.append(Actor(Marker.at("socket", node.name, node.matrix, label=LINK_END)))

    marked = {str(actor.marker.room) for actor in actors if actor.marker.kind == "room"}
    needs_start = not any(actor.marker.kind == "start" for actor in actors)
    sites = [_room_site(nodes[root], part, needs_start) for root, part in rooms.items()]
    unmarked = tuple(site for site in sites if str(site.id) not in marked)
    return Assembly(name, tuple(parts), tuple(actors), tuple(lamps_of(nodes)), unmarked)


def asset_of(name: str, nodes: Sequence[FileNode], to_asset: Floats) -> Asset:
    drawn, collision = [], []
    for node in nodes:
        kind = unseen_kind(node.name, node.extras)
        is_solid = is_on(node.extras.get("solid", True))
        meshes = [AssetMesh(node.name, node.mesh, to_asset @ one, is_solid) for one in node.instances if node.mesh]
        if kind == COLLISION:
            collision += meshes
        elif kind in ("", HAZARD):
            drawn += meshes
    return Asset(name, tuple(drawn), tuple(collision))


def lamps_of(nodes: Sequence[FileNode]) -> Iterator[Lamp]:
    # A file's light shines along its -Z with Y up, and a lamp along its -Z with Z up.
    to_lamp = np.linalg.inv(light_matrix(np.eye(4)))
    return (Lamp(node.name or "light", node.matrix @ to_lamp, node.light) for node in nodes if node.light)


def _room_site(node: FileNode, part: Part, needs_start: bool) -> RoomSite:
    room = node.extras["node"]
    start = Actor(Marker.at("start", "start", np.eye(4), room=room, label="s"))
    contents = (start,) if needs_start and START_KEY in node.extras else ()
    return RoomSite(room, str(node.extras.get("name", room)), part.matrix, part.asset.box, part.asset.solid, contents)


class _Tree:
    """For each node, the marker whose model it is (`carriers`) and the module that it is part of (`modules`)."""

    def __init__(self, nodes: Sequence[FileNode]) -> None:
        self._nodes = nodes
        self._assets: dict[Hashable, Asset] = {}
        self._drawn_by_name = {node.name: number for number, node in enumerate(nodes) if node.mesh and node.is_drawn}
        self.carriers: list[int | None] = []
        self.modules: list[int | None] = []
        for number, node in enumerate(nodes):
            carrier, module = None, None
            if node.parent is not None:
                carrier, module = self.carriers[node.parent], self.modules[node.parent]
            if kind_of(node.extras) in CARRYING_KINDS:
                carrier, module = number, None
            self.carriers.append(carrier)
            self.modules.append(number if MODULE_KEY in node.extras else module)

    def groups(self) -> dict[int, list[FileNode]]:
        """The nodes with meshes that make up each asset, by the node that places it."""
        groups: dict[int, list[FileNode]] = defaultdict(list)
        for number, node in enumerate(self._nodes):
            if node.mesh is not None:
                groups[self._root_of(number)].append(node)
        return groups

    def parts_of(self, root: int, members: list[FileNode]) -> Iterator[Part]:
        node = self._nodes[root]
        places = node.instances if node.mesh and MODULE_KEY not in node.extras else node.matrix[None]
        if not len(places):
            return
        if len(places) > 1:
            # A mesh that the file repeats is a part at each place.
            members = [dataclasses.replace(node, instances=places[:1])]
        name = str(node.extras.get(MODULE_KEY) or (node.mesh and node.mesh.name) or node.name or "mesh")
        # An object that is scaled flat has no inverse.
        inverse = np.linalg.inv(places[0]) if abs(np.linalg.det(places[0])) > 1e-15 else np.linalg.pinv(places[0])
        asset = self._asset(name, members, inverse)
        if asset.drawn or asset.own_collision:
            extras = {key: value for key, value in artists_keys(node.extras).items() if key != START_KEY}
            yield from (Part(node.name or name, asset, matrix, extras) for matrix in places)

    def _root_of(self, number: int) -> int:
        node = self._nodes[number]
        if (module := self.modules[number]) is not None:
            return module
        if unseen_kind(node.name, node.extras) != COLLISION:
            return number
        # Collision stands in for the mesh that it is named after, or else for its parent.
        if named := _UNREAL_COLLISION.match(node.name):
            # Blender numbers the copies of both alike: `UCX_Pillar_00.001` is of `Pillar.001`.
            stems, copy = (named[1], re.sub(r"_\d+$", "", named[1])), named[2] or ""
            for name in (*(stem + copy for stem in stems), *stems):
                if name in self._drawn_by_name:
                    return self._root_of(self._drawn_by_name[name])
        if node.parent is not None and self._nodes[node.parent].mesh:
            return self._root_of(node.parent)
        return number

    def _asset(self, name: str, members: list[FileNode], to_asset: Floats) -> Asset:
        asset = asset_of(name, members, to_asset)
        likeness = tuple(
            tuple((one.mesh, one.is_solid, (one.matrix.round(3) + 0.0).tobytes()) for one in meshes)
            for meshes in (asset.drawn, asset.own_collision)
        )
        return self._assets.setdefault(likeness, asset)
