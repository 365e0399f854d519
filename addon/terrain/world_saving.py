"""A world's node tree as TOML."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...engine.errors import InputError
from ...engine.terrain.landforms import defaults, guess_landform
from ...engine.terrain.settings import Climate, GroundSource, Placing, Relief
from ...engine.terrain.world import AMOUNT_KEYS, PLACE_RELATIONS
from ...engine.terrain.world_file import parse_world
from ..scene.curves import read_curves
from ..scene.floors import spline_points
from .sources import ground_file_of
from .world_nodes import (
    RELIEF_FILES,
    LevelsmithLine,
    LevelsmithOutline,
    LevelsmithRegion,
    LevelsmithRule,
    nodes_of,
    type_names,
)


def tree_text(context: bpy.types.Context, tree: Any) -> str:
    """Keys that were not in the loaded file are written only where they differ from their defaults."""
    from ...engine.terrain.world_writing import updated_text

    before, names = tomllib.loads(tree.source), type_names(tree)
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two region types are called {repeated[0]}; rename one in the world editor.")
    if tree.root not in names:
        raise InputError("The world has no root; choose the type that fills the map in the world editor's sidebar.")
    climate = tree.climate.read()
    climate["map"] = bpy.path.abspath(climate["map"])
    document: dict[str, Any] = {"root": tree.root, **_worth_writing(climate, Climate().values(), before)}
    if tree.constraints is not None:
        document["constraints"] = tree.constraints.as_string()
    document["regions"] = {
        node.type_name: _region(node, climate["extent"], before.get("regions", {}).get(node.type_name, {}))
        for node in nodes_of(tree, LevelsmithRegion)
    }
    if ground := _ground(tree, before.get("ground", {})):
        document["ground"] = ground
    if rules := [_rule(node, names, keys) for node, keys in _in_use(tree, LevelsmithRule, before.get("rules", []))]:
        document["rules"] = rules
    outlines = _in_use(tree, LevelsmithOutline, before.get("outlines", []))
    if drawn := [table for node, keys in outlines for table in _outlines(context, node, keys)]:
        document["outlines"] = drawn
    lines = _in_use(tree, LevelsmithLine, before.get("lines", []))
    if tables := [table for node, keys in lines for table in _lines(context, node, names, keys)]:
        document["lines"] = tables
    text = updated_text(tree.source, document)
    parse_world(text, f"the world {tree.name}")
    return text


def _region(node: Any, extent: float, before: dict[str, Any]) -> dict[str, Any]:
    name, relief = node.type_name, node.relief.read()
    relief |= {key: bpy.path.abspath(relief[key]) for key in RELIEF_FILES}
    values = (
        relief
        | node.placing.read()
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
    usual |= Relief.among(usual).values() | Placing().values() | {"contains": [], "next": []}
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


def _in_use(tree: Any, kind: type, tables: list[dict[str, Any]]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The nodes that are not muted, each with the table in its place in the loaded file."""
    nodes = [node for node in nodes_of(tree, kind) if not node.mute]
    return zip(nodes, [*tables, *[{}] * len(nodes)], strict=False)


def _rule(node: Any, types: list[str], before: dict[str, Any]) -> dict[str, Any]:
    if node.each not in types or node.other not in types:
        raise InputError(f'The rule "{node.draw_label()}" needs both of its region types; choose them, or delete it.')
    keys = {"name": node.rule_name} if node.rule_name else {}
    keys |= {"each": node.each, node.relation: node.other}
    if (amount := AMOUNT_KEYS.get(node.relation)) and (node.amount or amount == "distance" or amount in before):
        keys[amount] = float(f"{node.amount:.7g}")
    is_plain = node.relation in PLACE_RELATIONS and node.least == 1 and not node.use_most and "min" not in before
    if node.relation == "far" or is_plain:
        return keys
    if node.least or not node.use_most:
        keys["min"] = node.least
    return keys | ({"max": node.most} if node.use_most else {})


def _outlines(context: bpy.types.Context, node: Any, before: dict[str, Any]) -> list[dict[str, Any]]:
    """One for each spline. A stroke that is not closed is closed with a straight line."""
    exact = _worth_writing({"exact": node.is_exact}, {"exact": False}, before)
    splines = spline_points(context, node.curve) if node.curve else []
    return [
        {"type": node.region_type, "points": points.round(3).tolist()} | exact for points in splines if len(points) > 2
    ]


def _lines(context: bpy.types.Context, node: Any, types: list[str], before: dict[str, Any]) -> list[dict[str, Any]]:
    """One for each spline, if it has a curve."""
    keys: dict[str, Any] = {"name": node.line_name, "kind": node.kind, "from": node.start}
    if node.curve is None:
        if not (node.start and node.end):
            raise InputError(
                f'The line "{node.draw_label()}" needs a From and a To, or a curve; set them, or delete it.'
            )
        passed = (
            [node.through]
            if node.through in types
            else [name.strip() for name in node.through.split(",") if name.strip()]
        )
        keys["through"] = passed[0] if len(passed) == 1 and not isinstance(before.get("through"), list) else passed
    keys = {key: value for key, value in (keys | {"to": node.end}).items() if value} | _worth_writing(
        node.shape.read(), {}, before
    )
    if node.curve is None:
        return [keys]
    return [keys | {"points": points.round(3).tolist()} for points in spline_points(context, node.curve, closes=True)]


def _ground(tree: Any, before: dict[str, Any]) -> dict[str, Any] | None:
    values = tree.ground.read()
    values["file"] = ground_file_of(tree.ground_mesh) if tree.ground_mesh else bpy.path.abspath(values["file"])
    return _worth_writing(values, GroundSource().values(), before) if values["file"] else None


def _worth_writing(values: dict[str, Any], usual: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    def listed(value: Any) -> Any:
        return list(value) if isinstance(value, tuple) else value

    return {
        key: listed(value)
        for key, value in values.items()
        if value is not None and (key in before or listed(value) != listed(usual.get(key)))
    }
