"""The Map Concept Editor: a world as a node tree of region types, rules and drawn outlines."""

# mypy: disable-error-code="valid-type, arg-type"
import re
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, PointerProperty, StringProperty

from ...engine.terrain.landforms import defaults, guess_landform, landforms
from ...engine.terrain.settings import Climate, Relief
from ...engine.terrain.world import MAX_REGIONS, RELATIONS
from ..declared import group_for
from ..scene import curves

WORLD = "LevelsmithWorld"


class LevelsmithWorld(bpy.types.NodeTree):
    """The types of region in a terrain, and the rules that they obey"""

    bl_label = "Levelsmith World"
    bl_icon = "WORLD"

    climate: PointerProperty(type=group_for(Climate))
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
            for name in ("root", "each", "other", "region_type"):
                if getattr(owner, name, None) == before:
                    setattr(owner, name, node.type_name)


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
    use_count: BoolProperty(name="Count", description="Set how many there are in the whole world. Otherwise a few")
    count: IntVectorProperty(
        name="Count",
        description="The fewest and the most in the whole world",
        size=2,
        default=(1, 3),
        min=0,
        max=MAX_REGIONS,
    )
    links_own_type: BoolProperty(name="Roads Between These", description="Each has a road to another of this type")
    holds_own_type: BoolProperty(name="May Lie in Its Own Type", description="One of these may lie directly in another")
    relief: PointerProperty(type=group_for(Relief))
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
        layout.prop(self, "links_own_type")

    def _take_free_name(self, stem: str) -> None:
        taken = type_names(self.id_data)
        self.type_name = next(name for number in range(1, 10**6) if (name := f"{stem} {number}") not in taken)


class LevelsmithRule(_WorldNode):
    """A limit on what each region of a type has inside it, linked to it or beside it"""

    bl_label = "Rule"

    rule_name: StringProperty(
        name="Name", description="What to call the rule if it conflicts with others", default="My rule"
    )
    each: _type_property("Each", "The type of region that the rule is about")
    relation: EnumProperty(
        name="Relation",
        description="Which regions are counted",
        items=[(name, name.title(), about) for name, about in RELATIONS.items()],
    )
    other: _type_property("Type", "The type of region that is counted")
    least: IntProperty(name="At Least", description="The fewest that each must have", min=0, max=MAX_REGIONS)
    use_most: BoolProperty(name="At Most", description="Limit how many each may have", default=True)
    most: IntProperty(name="At Most", description="The most that each may have", default=1, min=0, max=MAX_REGIONS)

    def draw_label(self) -> str:
        return self.rule_name

    def draw_buttons(self, context: Any, layout: Any) -> None:
        layout.prop(self, "rule_name", text="")
        layout.prop(self, "each")
        row = layout.row(align=True)
        row.prop(self, "relation", text="")
        row.prop(self, "other", text="")
        layout.prop(self, "least")
        row = layout.row(align=True)
        row.prop(self, "use_most", text="" if self.use_most else "At Most")
        if self.use_most:
            row.prop(self, "most")


class LevelsmithOutline(_WorldNode):
    """A closed curve that one region keeps as its outline"""

    bl_label = "Drawn Outline"

    region_type: _type_property("Type", "The type of the region that you drew")
    curve: PointerProperty(
        name="Curve",
        description="One closed spline",
        type=bpy.types.Object,
        poll=lambda node, item: item.type == "CURVE",
    )

    def draw_buttons(self, context: Any, layout: Any) -> None:
        layout.prop(self, "region_type")
        layout.prop(self, "curve", text="")


NODES = (LevelsmithRegion, LevelsmithRule, LevelsmithOutline)
CLASSES = (group_for(Climate), group_for(Relief), LevelsmithWorld, LevelsmithNesting, LevelsmithRoad, *NODES)
