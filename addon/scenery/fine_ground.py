"""The modifier that puts the finer mesh into the ground. The ground's own mesh stays a plain grid to sculpt."""

from typing import Any

import bpy
import numpy as np

from ..scene.node_building import new_tree
from ..scene.objects import add_object, new_mesh, set_attribute
from ..versions import set_input
from .grid_sampling import GeometryBuilder, GridSampler, add_modifier

DETAIL = "Levelsmith Detail"
_IS_FINE = "is_fine"
_IS_RIM = "is_rim"
_WELD = 0.002
"""As a share of a cell."""


def add_fine_ground(collection: bpy.types.Collection, ground: Any, arrays: Any, width: float, units: float) -> Any:
    """Returns the hidden object that holds the finer mesh. `units` is how many of the scene's are a metre."""
    mesh = new_mesh("Finer Ground", arrays["fine"]["points"] * units, [arrays["fine"]["faces"]])
    mesh.shade_smooth()
    for name, values in arrays["vertex"].items():
        set_attribute(mesh, name, values * units if name == "lift" else values)
    uvs = arrays["fine"]["points"][:, :2] * units / width + 0.5
    set_attribute(mesh, "UVMap", uvs[arrays["fine"]["faces"].ravel()], "CORNER")
    mesh.materials.append(next(iter(ground.data.materials), None))
    patch = add_object(collection, mesh.name, mesh)
    patch.hide_viewport = patch.hide_render = patch.hide_select = True
    set_attribute(ground.data, _IS_FINE, np.ravel(arrays["cells"]), "FACE")
    if DETAIL not in ground.modifiers:
        modifier = add_modifier(ground, DETAIL, bpy.data.node_groups.get((DETAIL, None)) or _new_group(), {})
        ground.modifiers.move(len(ground.modifiers) - 1, 0)
        modifier.show_in_editmode = False
        _rest_while_sculpting(ground, modifier)
    for key, value in {"Finer Mesh": patch, "Samples": int(arrays["side"]), "Width": width}.items():
        set_input(ground.modifiers[DETAIL], key, value)
    return patch


def _rest_while_sculpting(ground: Any, modifier: Any) -> None:
    """It would run again at every stroke of a brush."""
    driver = modifier.driver_add("show_viewport").driver
    variable = driver.variables.new()
    variable.name = "mode"
    variable.targets[0].id, variable.targets[0].data_path = ground, "mode"
    driver.expression = "mode == 0"


def _new_group() -> Any:
    nodes = GeometryBuilder(new_tree(DETAIL, "GeometryNodeTree"))
    ground = nodes.input("Geometry", "Geometry")
    finer = nodes.input(
        "Finer Mesh", "Object", description="Takes the place of the grid along roads, rivers and shores"
    )

    def recoloured(geometry: Any, colour: Any) -> Any:
        colour = nodes.vector(
            "MAXIMUM", nodes.vector("ADD", colour, nodes.named("recolour", "FLOAT_VECTOR")), (0, 0, 0)
        )
        geometry = nodes.stored(geometry, "Colour", "FLOAT_COLOR", colour)
        return nodes.out("GeometryNodeRemoveAttribute", {"Geometry": geometry, "Name": "recolour"})

    # The grid's own colours show roads and rivers far wider than they are.
    colour = nodes.named("Colour", "FLOAT_VECTOR")
    plain = recoloured(ground, colour)
    grid = GridSampler(nodes, plain)
    patch = recoloured(nodes.add("GeometryNodeObjectInfo", {"Object": finer}).outputs["Geometry"], grid.blended(colour))
    place = nodes.vector("ADD", grid.blended(nodes.position()), nodes.combined(z=nodes.named("lift")))
    patch = nodes.out("GeometryNodeSetPosition", {"Geometry": patch, "Position": place})
    patch = nodes.out("GeometryNodeRemoveAttribute", {"Geometry": patch, "Name": "lift"})
    # Every vertex stays in its place in the order, since the scatter reads the ground by that.
    cut = {"Geometry": plain, "Selection": nodes.named(_IS_FINE, "BOOLEAN")}
    whole = nodes.joined(nodes.out("GeometryNodeDeleteGeometry", cut, domain="FACE", mode="EDGE_FACE"), patch)
    seam = {"Selection": nodes.named(_IS_RIM, "BOOLEAN"), "Distance": nodes.math("MULTIPLY", grid.cell, _WELD)}
    # Welding only smooths the shading across the seam, and takes ten times as long as all else.
    welded = nodes.out("GeometryNodeMergeByDistance", {"Geometry": whole} | seam)
    whole = nodes.choice("GEOMETRY", nodes.out("GeometryNodeIsViewport"), whole, welded)
    # A ground that has been remeshed is no grid any more, and is left as it is.
    is_grid = nodes.math("COMPARE", nodes.point_count(ground), nodes.math("MULTIPLY", grid.side, grid.side), 0.5)
    nodes.output("Geometry", "Geometry", nodes.choice("GEOMETRY", is_grid, whole, ground))
    return nodes.tree
