"""A world's TOML as a node tree."""

import math
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

import bpy

from ...engine.terrain.landforms import defaults
from ...engine.terrain.world import Points, World
from ...engine.terrain.world_file import line_name, parse_world, place_rule_name, world_text
from ..scene.curves import write_curves
from ..scene.frame import Frame
from ..scene.node_building import new_tree
from ..scene.objects import add_object, new_curve
from .sources import ground_mesh_named
from .world_nodes import (
    RELIEF_FILES,
    WORLD,
    LevelsmithLine,
    LevelsmithOutline,
    LevelsmithRegion,
    LevelsmithRule,
    nodes_of,
)

_COLUMN, _ROW = 250, 270
_ROWS = 3
"""The editor is wide and low."""


def load_tree(scene: bpy.types.Scene, path: Path) -> Any:
    """The files that it names are found from its own folder, which the tree does not know."""
    tree = tree_from_text(scene, world_text(path), path.name)
    owners = [(node.relief, RELIEF_FILES) for node in nodes_of(tree, LevelsmithRegion)]
    for group, keys in [*owners, (tree.climate, ["map"]), (tree.ground, ["file"])]:
        named = {key: path.parent / getattr(group, key) for key in keys if getattr(group, key)}
        group.write({key: str(file.resolve()) for key, file in named.items() if file.exists()})
    return tree


def tree_from_text(scene: bpy.types.Scene, text: str, file_name: str) -> Any:
    world, written = parse_world(text, file_name), tomllib.loads(text)["regions"]
    tree = new_tree(Path(file_name).stem, WORLD)
    tree.use_fake_user, tree.source = True, text
    tree.climate.write(world.climate.values())
    if world.ground:
        tree.ground_mesh = ground_mesh_named(world.ground.file)
        tree.ground.write(world.ground.values() | ({"file": ""} if tree.ground_mesh else {}))
    nodes = {}
    groups: defaultdict[int, list[Any]] = defaultdict(list)
    for name, depth in _depths(world).items():
        kind, node = world.types[name], tree.nodes.new("LevelsmithRegion")
        node.type_name, node.landform, node.use_count = name, kind.landform, kind.count is not None
        node.count = kind.count or node.count
        node.links_own_type, node.holds_own_type = name in kind.next, name in kind.contains
        node.relief.write(kind.relief.values())
        node.placing.write(kind.placing.values())
        keys = defaults(kind.landform, world.climate.extent) | written[name]
        write_curves(node.curves, keys["remap"], keys["colours"])
        nodes[name] = node
        groups[depth].append(node)
    for name, kind in world.types.items():
        for socket, others in enumerate((kind.contains, kind.next)):
            for other in (other for other in others if other != name):
                tree.links.new(nodes[name].outputs[socket], nodes[other].inputs[socket])
    tree.root, tree.nodes.active = world.root, nodes[world.root]

    for rule in world.rules:
        node = tree.nodes.new("LevelsmithRule")
        is_unnamed = rule.name == place_rule_name(rule.each, rule.relation, rule.other) and rule.is_of_place
        node.each, node.relation, node.other, node.amount = rule.each, rule.relation, rule.other, rule.amount
        node.rule_name = "" if is_unnamed else rule.name
        node.least, node.use_most, node.most = rule.min, rule.max is not None, rule.max or 0
    for outline in world.outlines:
        add_outline(
            tree, outline.type, _drawn(scene, outline.type, outline.points, closed=True)
        ).is_exact = outline.exact
    for number, line in enumerate(world.lines):
        node = add_line(tree, line.kind, _drawn(scene, line.kind, line.points, closed=False) if line.points else None)
        node.line_name = "" if line.name == line_name(line.kind, line.start, line.end, number) else line.name
        node.start, node.through, node.end = line.start or "", ", ".join(line.through), line.end or ""
        node.shape.write(line.shape.values())
    _arrange(
        [*(groups[depth] for depth in sorted(groups)), nodes_of(tree, LevelsmithRule), nodes_of(tree, LevelsmithLine)]
    )
    if world.constraints:
        tree.constraints = bpy.data.texts.new(f"{tree.name}.lp")
        tree.constraints.from_string(world.constraints)
    return tree


def add_outline(tree: Any, region_type: str, curve: bpy.types.Object) -> Any:
    node = tree.nodes.new("LevelsmithOutline")
    node.region_type, node.curve = region_type, curve
    node.location = (-_COLUMN, -_ROW / 2 * (len(nodes_of(tree, LevelsmithOutline)) - 1))
    return node


def add_line(tree: Any, kind: str, curve: bpy.types.Object | None) -> Any:
    node = tree.nodes.new("LevelsmithLine")
    node.kind, node.curve, node.select = kind, curve, False
    node.location = (-2 * _COLUMN, -_ROW * (len(nodes_of(tree, LevelsmithLine)) - 1))
    return node


def _arrange(groups: list[list[Any]]) -> None:
    """From left to right, with each group in columns of its own."""
    column = 0
    for nodes in groups:
        for number, node in enumerate(nodes):
            node.location = _COLUMN * (column + number // _ROWS), -_ROW * (number % _ROWS)
            node.select = False
        column += math.ceil(len(nodes) / _ROWS)


def _drawn(scene: bpy.types.Scene, name: str, points: Points, closed: bool) -> bpy.types.Object:
    curve = new_curve(name, [Frame(scene.unit_settings.scale_length).to_scene(points)], closed=closed)
    drawn = add_object(scene.collection, f"Drawn {name}", curve)
    drawn.show_in_front = True
    return drawn


def _depths(world: World) -> dict[str, int]:
    """The column of each type: right of all that may contain it, as far as loops allow."""
    depths = dict.fromkeys(world.types, 0)
    for _ in range(4):
        for name, kind in world.types.items():
            for inner in (inner for inner in kind.contains if inner not in (name, world.root)):
                depths[inner] = min(max(depths[inner], depths[name] + 1), 4)
    return depths
