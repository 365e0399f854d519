"""Between a world's TOML and its node tree."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.errors import InputError
from ...engine.terrain.landforms import defaults, guess_landform
from ...engine.terrain.settings import Climate, Relief
from ...engine.terrain.world import World
from ...engine.terrain.world_file import parse_world, world_text
from ..scene.curves import read_curves, write_curves
from ..scene.floors import closed_curve_points
from ..scene.frame import Frame
from ..scene.node_building import new_tree
from ..scene.objects import add_object, new_curve
from .world_nodes import WORLD, LevelsmithOutline, LevelsmithRegion, LevelsmithRule, nodes_of, type_names

_COLUMN, _ROW = 280, 230
_FILE_KEYS = ("dungeon", "kit")


def load_tree(scene: bpy.types.Scene, path: Path) -> Any:
    """The files that it names are found from its own folder, which the tree does not know."""
    tree = tree_from_text(scene, world_text(path), path.name)
    for relief in (node.relief for node in nodes_of(tree, LevelsmithRegion)):
        named = {key: path.parent / getattr(relief, key) for key in _FILE_KEYS if getattr(relief, key)}
        relief.write({key: str(file.resolve()) for key, file in named.items() if file.exists()})
    return tree


def tree_from_text(scene: bpy.types.Scene, text: str, file_name: str) -> Any:
    world, written = parse_world(text, file_name), tomllib.loads(text)["regions"]
    tree = new_tree(Path(file_name).stem, WORLD)
    tree.use_fake_user, tree.source = True, text
    tree.climate.write(world.climate.values())
    nodes, filled = {}, Counter[int]()
    for name, depth in _depths(world).items():
        kind, node = world.types[name], tree.nodes.new("LevelsmithRegion")
        node.type_name, node.landform, node.use_count = name, kind.landform, kind.count is not None
        node.count = kind.count or node.count
        node.links_own_type, node.holds_own_type = name in kind.next, name in kind.contains
        node.relief.write(kind.relief.values())
        keys = defaults(kind.landform, world.climate.extent) | written[name]
        write_curves(node.curves, keys["remap"], keys["colours"])
        node.location, node.select, nodes[name] = (_COLUMN * depth, -_ROW * filled[depth]), False, node
        filled[depth] += 1
    for name, kind in world.types.items():
        for socket, others in enumerate((kind.contains, kind.next)):
            for other in (other for other in others if other != name):
                tree.links.new(nodes[name].outputs[socket], nodes[other].inputs[socket])
    tree.root, tree.nodes.active = world.root, nodes[world.root]

    for number, rule in enumerate(world.rules):
        node = tree.nodes.new("LevelsmithRule")
        node.rule_name, node.each, node.relation, node.other = rule.name, rule.each, rule.relation, rule.other
        node.least, node.use_most, node.most = rule.min, rule.max is not None, rule.max or 0
        node.location, node.select = (_COLUMN * len(filled), -_ROW * number), False
    for outline in world.outlines:
        curve = new_curve(outline.type, [Frame(scene.unit_settings.scale_length).to_scene(outline.points)], closed=True)
        add_outline(tree, outline.type, add_object(scene.collection, f"Drawn {outline.type}", curve))
    if world.constraints:
        tree.constraints = bpy.data.texts.new(f"{tree.name}.lp")
        tree.constraints.from_string(world.constraints)
    return tree


def add_outline(tree: Any, region_type: str, curve: bpy.types.Object) -> None:
    node = tree.nodes.new("LevelsmithOutline")
    node.region_type, node.curve = region_type, curve
    node.location = (-_COLUMN, -_ROW / 2 * (len(nodes_of(tree, LevelsmithOutline)) - 1))


def tree_text(context: bpy.types.Context, tree: Any) -> str:
    """Keys that were not in the loaded file are written only where they differ from their defaults."""
    from ...engine.terrain.world_writing import updated_text

    before, names = tomllib.loads(tree.source), type_names(tree)
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two region types are called {repeated[0]}; rename one in the world editor.")
    if tree.root not in names:
        raise InputError("The world has no root; choose the type that fills the map in the world editor's sidebar.")
    climate = tree.climate.read()
    document: dict[str, Any] = {"root": tree.root, **_worth_writing(climate, Climate().values(), before)}
    if tree.constraints is not None:
        document["constraints"] = tree.constraints.as_string()
    document["regions"] = {
        node.type_name: _region(node, climate["extent"], before.get("regions", {}).get(node.type_name, {}))
        for node in nodes_of(tree, LevelsmithRegion)
    }
    if rules := [_rule(node, names) for node in nodes_of(tree, LevelsmithRule) if not node.mute]:
        document["rules"] = rules
    if drawn := [node for node in nodes_of(tree, LevelsmithOutline) if node.curve is not None and not node.mute]:
        document["outlines"] = [
            {"type": node.region_type, "points": closed_curve_points(context, node.curve).round(3).tolist()}
            for node in drawn
        ]
    text = updated_text(tree.source, document)
    parse_world(text, f"the world {tree.name}")
    return text


def _region(node: Any, extent: float, before: dict[str, Any]) -> dict[str, Any]:
    name, relief = node.type_name, node.relief.read()
    relief |= {key: bpy.path.abspath(relief[key]) for key in _FILE_KEYS}
    values = (
        relief
        | read_curves(node.curves)
        | {"landform": node.landform, "count": node.count[:] if node.use_count else None}
    )
    for socket, key, own in ((0, "contains", node.holds_own_type), (1, "next", node.links_own_type)):
        linked = [*_linked_types(node.outputs[socket]), *[name] * own]
        values[key] = list(
            dict.fromkeys([other for other in np.atleast_1d(before.get(key, [])).tolist() if other in linked] + linked)
        )
    for key in ("count", "size"):
        if values[key] is not None and values[key][0] == values[key][1] and not isinstance(before.get(key), list):
            values[key] = values[key][0]
    usual = defaults(node.landform, extent)
    usual |= Relief.among(usual).values() | {"contains": [], "next": []}
    keys = _worth_writing(values, usual, before)
    if "landform" not in before and node.landform == guess_landform(name, keys.get("water"), name == node.id_data.root):
        del keys["landform"]
    return keys


def _linked_types(socket: Any) -> list[str]:
    """Through any reroute nodes. A link between a green and an orange socket means nothing."""
    found = []
    for link in (link for link in socket.links if not link.is_muted):
        if link.to_node.type == "REROUTE":
            found += _linked_types(link.to_node.outputs[0])
        elif link.to_socket.bl_idname == socket.bl_idname or socket.node.type == "REROUTE":
            found.append(link.to_node.type_name)
        else:
            raise InputError(f"A link into {link.to_node.type_name} joins sockets of two colours; join like to like.")
    return found


def _rule(node: Any, types: list[str]) -> dict[str, Any]:
    keys = {"name": node.rule_name, "each": node.each, node.relation: node.other}
    if node.each not in types or node.other not in types:
        raise InputError(f'The rule "{node.rule_name}" needs both of its region types; choose them, or delete it.')
    return (
        keys
        | ({"min": node.least} if node.least or not node.use_most else {})
        | ({"max": node.most} if node.use_most else {})
    )


def _worth_writing(values: dict[str, Any], usual: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    def listed(value: Any) -> Any:
        return list(value) if isinstance(value, tuple) else value

    return {
        key: listed(value)
        for key, value in values.items()
        if value is not None and (key in before or listed(value) != listed(usual.get(key)))
    }


def _depths(world: World) -> dict[str, int]:
    """The column of each type: right of all that may contain it, as far as loops allow."""
    depths = dict.fromkeys(world.types, 0)
    for _ in range(4):
        for name, kind in world.types.items():
            for inner in (inner for inner in kind.contains if inner not in (name, world.root)):
                depths[inner] = min(max(depths[inner], depths[name] + 1), 4)
    return depths
