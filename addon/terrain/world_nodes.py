"""The Map Concept Editor: a world as a node tree of region types, rules, lines and drawn outlines."""

# mypy: disable-error-code="valid-type, arg-type"
import re
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from ...engine.terrain.landforms import defaults, guess_landform, landforms
from ...engine.terrain.settings import Climate, GroundSource, LineShape, Placing, Relief
from ...engine.terrain.world import AMOUNT_KEYS, LINE_KINDS, MAX_REGIONS, PLACE_RELATIONS, RELATIONS, SIDES
from ...engine.terrain.world_file import place_rule_name
from ..declared import group_for
from ..scene import curves

WORLD = "LevelsmithWorld"
RELIEF_FILES = ("dungeon", "kit")
LINE_ITEMS = [(kind, kind.title(), about) for kind, about in LINE_KINDS.items()]
_NEW_RULE = "My rule"


class LevelsmithWorld(bpy.types.NodeTree):
    """The types of region in a terrain, and the rules that they obey"""

    bl_label = "Levelsmith World"
    bl_icon = "WORLD"

    climate: PointerProperty(type=group_for(Climate))
    ground: PointerProperty(type=group_for(GroundSource))
    ground_mesh: PointerProperty(
        name="Mesh",
        description="Your own mesh to start from, as seen from above, in place of a file",
        type=bpy.types.Object,
        poll=lambda tree, item: item.type == "MESH",
    )
    root: StringProperty(
        name="Root",
        description="The type of region that fills the map",
        search=lambda tree, context, text: type_names(tree),
    )
    constraints: PointerProperty(name="Constraints", description="Further rules as clingo text", type=bpy.types.Text)
    source: StringProperty(description="The TOML that was loaded, whose comments saving keeps", options={"HIDDEN"})


def nodes_of(tree: Any, kind: type) -> list[Any]:
    return [node for node in tree.nodes if node.bl_idname == kind.__name__]


def type_names(tree: Any) -> list[str]:
    return [node.type_name for node in nodes_of(tree, LevelsmithRegion)]


def _type_property(name: str, description: str) -> Any:
    return StringProperty(
        name=name, description=description, search=lambda node, context, text: type_names(node.id_data)
    )


def _stop_property(name: str, description: str) -> Any:
    return StringProperty(
        name=name, description=description, search=lambda node, context, text: [*type_names(node.id_data), *SIDES]
    )


def _curve_property(description: str) -> Any:
    def is_curve(node: Any, item: Any) -> bool:
        return item.type == "CURVE"

    return PointerProperty(name="Curve", description=description, type=bpy.types.Object, poll=is_curve)


class _Socket(bpy.types.NodeSocket):
    colour: tuple[float, ...]

    def draw(self, context: Any, layout: Any, node: Any, text: str) -> None:
        layout.label(text=text)

    @classmethod
    def draw_color_simple(cls) -> Any:
        return cls.colour


class LevelsmithNesting(_Socket):
    """One type of region may lie in another"""

    bl_label = "Nesting"
    colour = (0.4, 0.8, 0.4, 1.0)


class LevelsmithRoad(_Socket):
    """Each region of one type has a road to a region of the other"""

    bl_label = "Road"
    colour = (0.95, 0.6, 0.2, 1.0)


class _WorldNode(bpy.types.Node):
    bl_width_default = 190

    @classmethod
    def poll(cls, node_tree: Any) -> bool:
        return node_tree.bl_idname == WORLD


def _apply_landform(node: Any, context: Any) -> None:
    keys = defaults(node.landform, node.id_data.climate.extent)
    node.relief.write(Relief.among(keys).values())
    curves.write_curves(node.curves, keys["remap"], keys["colours"])


def _follow_renaming(node: Any, context: Any) -> None:
    tree, before = node.id_data, node.previous_name
    node.previous_name = node.type_name
    # A new node takes the ground that its first name suggests, as a type in a file does.
    if re.fullmatch(r"region \d+", before) and node.landform == "hill":
        guess = guess_landform(node.type_name, None, False)
        if guess != node.landform:
            node.landform = guess
    if before and before not in type_names(tree):
        for owner in (tree, *tree.nodes):
            for name in ("root", "each", "other", "region_type", "start", "end"):
                if getattr(owner, name, None) == before:
                    setattr(owner, name, node.type_name)
        for line in nodes_of(tree, LevelsmithLine):
            passed = [name.strip() for name in line.through.split(",")]
            line.through = ", ".join(node.type_name if name == before else name for name in passed)


def _follow_relation(node: Any, context: Any) -> None:
    """A new rule of place asks for one, as it does in a file, and is called by what it says."""
    if node.relation in PLACE_RELATIONS and (node.least, node.use_most, node.most) == (0, True, 1):
        node.least, node.use_most = 1, False
    if node.relation in PLACE_RELATIONS and node.rule_name == _NEW_RULE:
        node.rule_name = ""


class LevelsmithRegion(_WorldNode):
    """A type of region, such as island or city"""

    bl_label = "Region Type"

    type_name: StringProperty(name="Name", description="What this type of region is called", update=_follow_renaming)
    previous_name: StringProperty(options={"HIDDEN"})
    landform: EnumProperty(
        name="Landform",
        description="Ready-made ground. Choosing one resets the settings in the sidebar",
        items=[(name, name.title(), f"Suits: {', '.join(keys['words'])}") for name, keys in landforms().items()],
        update=_apply_landform,
    )
    use_count: BoolProperty(
        name="Count", description="Set how many regions of this type the world has. By default it has a few"
    )
    count: IntVectorProperty(
        name="Count",
        description="The minimum and maximum number of regions of this type in the world",
        size=2,
        default=(1, 3),
        min=0,
        max=MAX_REGIONS,
    )
    links_own_type: BoolProperty(
        name="Roads Between These", description="Each region of this type has a road to another of the same type"
    )
    holds_own_type: BoolProperty(
        name="May Lie in Its Own Type",
        description="A region of this type may lie directly inside another of the same type",
    )
    relief: PointerProperty(type=group_for(Relief))
    placing: PointerProperty(type=group_for(Placing))
    curves: PointerProperty(type=bpy.types.NodeTree, options={"HIDDEN"})

    def init(self, context: Any) -> None:
        for socket, incoming, outgoing in (
            ("LevelsmithNesting", "Lies In", "Contains"),
            ("LevelsmithRoad", "Road From", "Road To"),
        ):
            self.inputs.new(socket, incoming, use_multi_input=True).link_limit = 4095
            self.outputs.new(socket, outgoing)
        self.curves, self.landform = curves.new_curves(), "hill"
        self._take_free_name("region")

    def copy(self, node: Any) -> None:
        self.curves, self.previous_name = node.curves.copy(), ""
        if self.id_data == node.id_data:
            self._take_free_name(node.type_name)

    def draw_label(self) -> str:
        return self.type_name

    def draw_buttons(self, context: Any, layout: Any) -> None:
        row = layout.row(align=True)
        row.prop(self, "type_name", text="")
        row.prop(self, "landform", text="")
        row = layout.row(align=True)
        row.prop(self, "use_count", text="" if self.use_count else "Count")
        if self.use_count:
            row.prop(self, "count", text="")
        layout.prop(self.placing, "at")
        layout.prop(self.placing, "edge")
        layout.prop(self, "links_own_type")

    def _take_free_name(self, stem: str) -> None:
        taken = type_names(self.id_data)
        self.type_name = next(name for number in range(1, 10**6) if (name := f"{stem} {number}") not in taken)


class LevelsmithRule(_WorldNode):
    """What each region of a type must hold, be linked to, touch, be near, stand above or see"""

    bl_label = "Rule"

    rule_name: StringProperty(
        name="Name", description="What to call the rule if it conflicts with others", default=_NEW_RULE
    )
    each: _type_property("Each", "The type of region that the rule is about")
    relation: EnumProperty(
        name="Relation",
        description="Which regions are counted",
        items=[(name, name.replace("_", " ").title(), about) for name, about in RELATIONS.items()],
        update=_follow_relation,
    )
    amount: FloatProperty(name="Metres", description="The distance, or the height", default=100, min=0, max=1e6)
    other: _type_property("Type", "The type of region that is counted")
    least: IntProperty(
        name="At Least",
        description="The minimum number of counted regions that each region must have",
        min=0,
        max=MAX_REGIONS,
    )
    use_most: BoolProperty(
        name="At Most", description="Limit how many counted regions each region may have", default=True
    )
    most: IntProperty(
        name="At Most",
        description="The maximum number of counted regions that each region may have",
        default=1,
        min=0,
        max=MAX_REGIONS,
    )

    def draw_label(self) -> str:
        return self.rule_name or place_rule_name(self.each, self.relation, self.other)

    def draw_buttons(self, context: Any, layout: Any) -> None:
        layout.prop(self, "rule_name", text="", placeholder="Name")
        layout.prop(self, "each")
        row = layout.row(align=True)
        row.prop(self, "relation", text="")
        row.prop(self, "other", text="")
        if self.relation in AMOUNT_KEYS:
            layout.prop(self, "amount", text=f"{AMOUNT_KEYS[self.relation].title()} (m)")
        if self.relation == "far":
            return
        layout.prop(self, "least")
        row = layout.row(align=True)
        row.prop(self, "use_most", text="" if self.use_most else "At Most")
        if self.use_most:
            row.prop(self, "most")


class LevelsmithOutline(_WorldNode):
    """A closed curve that one region keeps as its outline"""

    bl_label = "Drawn Outline"

    region_type: _type_property("Type", "The type of the region that you drew")
    curve: _curve_property("Each of its splines is one region. It may leave the map")
    is_exact: BoolProperty(
        name="Exactly as Drawn",
        description="Keep the outline exactly as drawn. When off, it is roughened by the region type's Ragged setting",
    )

    def draw_buttons(self, context: Any, layout: Any) -> None:
        layout.prop(self, "region_type")
        layout.prop(self, "curve", text="")
        layout.prop(self, "is_exact")


class LevelsmithLine(_WorldNode):
    """A river, a road, a ridge, a valley or a cliff: between places, or along a curve"""

    bl_label = "Line"

    line_name: StringProperty(name="Name", description="What to call the line if it cannot be made")
    kind: EnumProperty(name="Kind", description="What the line is", items=LINE_ITEMS)
    start: _stop_property("From", "A side of the map, or a type of region")
    through: _type_property("Through", "The types of region that it passes, in order, with commas between them")
    end: _stop_property("To", "A side of the map, or a type of region")
    curve: _curve_property("Each of its splines is one line, from its first point to its last")
    shape: PointerProperty(type=group_for(LineShape))

    def draw_label(self) -> str:
        if self.line_name or self.curve:
            return self.line_name or self.curve.name
        return f"{self.kind} from {self.start or '…'} to {self.end or '…'}"

    def draw_buttons(self, context: Any, layout: Any) -> None:
        layout.prop(self, "kind", text="")
        for name in ("start", "end") if self.curve else ("start", "through", "end"):
            layout.prop(self, name)
        layout.prop(self, "curve", text="", placeholder="Or a curve")
        for name in {"river": ["width"], "road": []}.get(self.kind, ["width", "height"]):
            row = layout.row(align=True)
            is_set = getattr(self.shape, f"use_{name}")
            row.prop(self.shape, f"use_{name}", text="" if is_set else name.title())
            if is_set:
                row.prop(self.shape, name)


NODES = (LevelsmithRegion, LevelsmithRule, LevelsmithLine, LevelsmithOutline)
_GROUPS = map(group_for, (Climate, GroundSource, Relief, Placing, LineShape))
CLASSES = (*_GROUPS, LevelsmithWorld, LevelsmithNesting, LevelsmithRoad, *NODES)
