"""The modifier that fills a slot's spots with its models, by the same rule as the engine's `Spots.filled`."""

from typing import Any

import bpy

from ...engine.terrain.scenery.slots import CLUMP_EDGE, MASK_GAMMA, UNPAINTED, SlotSettings
from ..scene.node_building import new_tree
from .grid_sampling import GeometryBuilder, GridSampler
from .materials import foliage_material

_GROUP = "Levelsmith Slot"
_ALWAYS_DRAWN = 6000
"""So few are all drawn in the viewport, however far off."""


def slot_group() -> Any:
    return bpy.data.node_groups.get((_GROUP, None)) or _new_group()


def _new_group() -> Any:
    nodes = GeometryBuilder(new_tree(_GROUP, "GeometryNodeTree"))
    spots = nodes.input("Geometry", "Geometry")
    models = nodes.input("Models", "Collection", description="Each object or collection in it is one model")
    declared = SlotSettings.declarations()

    def setting(title: str, name: str) -> Any:
        about = declared[name]
        return nodes.input(
            title, "Float", min_value=about.minimum, max_value=about.maximum, description=about.description
        )

    density, least, most = setting("Density", "density"), setting("Min Size", "size"), setting("Max Size", "size")
    steepest, clumping = setting("Slope", "slope"), setting("Clumping", "clumping")
    mask = nodes.input("Mask", "String", hide_in_modifier=True)
    holder = nodes.input("Ground", "Object", hide_in_modifier=True)
    ground = nodes.add("GeometryNodeObjectInfo", {"Object": holder}, transform_space="RELATIVE").outputs["Geometry"]
    grid = GridSampler(nodes, ground)

    wanted = nodes.math("ADD", nodes.named("mask"), grid.nearest(_paint(nodes, mask), "FLOAT"), clamp=True)
    wanted = nodes.math("MULTIPLY", wanted, density, clamp=True)
    inside = nodes.math("SUBTRACT", nodes.math("MULTIPLY", wanted, 1 + CLUMP_EDGE), nodes.named("clump"))
    chance = nodes.between(clumping, 0, 1, wanted, nodes.math("DIVIDE", inside, CLUMP_EDGE, clamp=True))
    is_wanted = nodes.math("LESS_THAN", nodes.named("rank"), chance)
    is_filled = nodes.math("MULTIPLY", is_wanted, nodes.math("LESS_THAN", nodes.named("slope"), steepest))
    points = nodes.out("GeometryNodeMeshToPoints", {"Mesh": spots, "Selection": is_filled})
    points = _on_the_ground(nodes, points, grid)
    scale = nodes.math("MINIMUM", nodes.between(nodes.named("size"), 0, 1, least, most), nodes.named("largest"))
    nodes.output("Geometry", "Geometry", _drawn(nodes, points, models, scale))
    return nodes.tree


def _paint(nodes: GeometryBuilder, name: Any) -> Any:
    """From -1 for black to 1 for white, and 0 if there is no mask."""
    mask = nodes.add("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="FLOAT").outputs
    seen = nodes.math("POWER", mask[0], 1 / MASK_GAMMA)
    paint = nodes.math("DIVIDE", nodes.math("MULTIPLY_ADD", seen, 255, -UNPAINTED), 255 - UNPAINTED)
    return nodes.math("MULTIPLY", paint, mask["Exists"])


def _on_the_ground(nodes: GeometryBuilder, points: Any, grid: GridSampler) -> Any:
    """If the ground is no grid any more, they stay where they were made."""
    under = grid.blended(nodes.position())
    drift = nodes.vector(
        "LENGTH", nodes.vector("MULTIPLY", nodes.vector("SUBTRACT", under, nodes.position()), (1, 1, 0))
    )
    inputs = {
        "Geometry": points,
        "Selection": nodes.math("LESS_THAN", drift, nodes.math("MULTIPLY", grid.cell, 2)),
        "Position": nodes.vector("ADD", under, nodes.combined(z=nodes.named("lift"))),
    }
    return nodes.out("GeometryNodeSetPosition", inputs)


def _drawn(nodes: GeometryBuilder, points: Any, models: Any, scale: Any) -> Any:
    """As models near the eye, and as dots beyond. Blender draws a million dots at once, but each model by itself."""
    about = "Instances further than this from the {} become dots or are hidden. 0 shows all as models"
    near = nodes.input("Viewport Distance", "Float", subtype="DISTANCE", min_value=0, description=about.format("view"))
    far = nodes.input("Render Distance", "Float", subtype="DISTANCE", min_value=0, description=about.format("camera"))
    focus = nodes.input("Focus", "Object", hide_in_modifier=True)
    is_viewport = nodes.out("GeometryNodeIsViewport")
    eye = nodes.choice("OBJECT", is_viewport, focus, nodes.out("GeometryNodeInputActiveCamera"))
    eye = nodes.add("GeometryNodeObjectInfo", {"Object": eye}, transform_space="RELATIVE").outputs["Location"]
    is_many = nodes.math("GREATER_THAN", nodes.point_count(points, "POINTCLOUD"), _ALWAYS_DRAWN)
    reach = nodes.math("MULTIPLY", nodes.choice("FLOAT", is_viewport, near, far), is_many)
    is_far = nodes.math("GREATER_THAN", nodes.vector("DISTANCE", nodes.position(), eye), reach)
    is_far = nodes.math("MULTIPLY", is_far, nodes.math("GREATER_THAN", reach, 0))
    distant, close = nodes.add("GeometryNodeSeparateGeometry", {"Geometry": points, "Selection": is_far}).outputs

    choices = nodes.out("GeometryNodeCollectionInfo", {"Collection": models, "Separate Children": True})
    # Each keeps its own turn and scale, but not its place in the artist's row of assets.
    choices = nodes.out("GeometryNodeSetPosition", {"Geometry": choices, "Position": nodes.combined()})
    count = nodes.add("GeometryNodeAttributeDomainSize", {0: choices}, component="INSTANCES").outputs["Instance Count"]
    placing = {
        "Points": close,
        "Instance": choices,
        "Pick Instance": True,
        "Instance Index": nodes.math("FLOOR", nodes.math("MULTIPLY", nodes.named("pick"), count)),
        "Rotation": nodes.combined(z=nodes.named("turn")),
        "Scale": scale,
    }
    return nodes.joined(nodes.out("GeometryNodeInstanceOnPoints", placing), _dots(nodes, distant, scale))


def _dots(nodes: GeometryBuilder, points: Any, scale: Any) -> Any:
    radius = nodes.input("Dot Radius", "Float", hide_in_modifier=True)
    colour = nodes.input("Dot Colour", "Color", description="The colour of the dots that replace distant models")
    shade = nodes.math(
        "MULTIPLY",
        nodes.between(nodes.named("pick"), 0.3, 0.8, 1.3, 0.6),
        nodes.between(nodes.named("size"), 0, 1, 0.75, 1.25),
    )
    dots = nodes.stored(points, "Colour", "FLOAT_COLOR", nodes.vector("SCALE", colour, shade))
    dots = nodes.out("GeometryNodeSetPointRadius", {"Points": dots, "Radius": nodes.math("MULTIPLY", radius, scale)})
    dots = nodes.out("GeometryNodeSetMaterial", {"Geometry": dots, "Material": foliage_material()})
    raised = {
        "Instances": nodes.out("GeometryNodeGeometryToInstance", {0: dots}),
        "Translation": nodes.combined(z=nodes.math("MULTIPLY", radius, 1.3)),
    }
    has_dots = nodes.math("MULTIPLY", radius, nodes.point_count(points, "POINTCLOUD"))
    return nodes.out(
        "GeometryNodeSwitch", {"Switch": has_dots, "True": nodes.out("GeometryNodeTranslateInstances", raised)}
    )
