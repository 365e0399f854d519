"""Each slot's object in a terrain: a vertex for each spot, and the modifier that has the slot's settings."""

from typing import Any

import bpy
import numpy as np

from ...engine.terrain.scenery.slots import MASK_GAMMA, PAINT_PREFIX, SLOTS, UNPAINTED
from ..scene.objects import add_object, from_hex, new_mesh, set_attribute
from ..versions import input_of, set_input
from .grid_sampling import add_modifier
from .scatter_nodes import slot_group

SLOT = "levelsmith_slot"
FOCUS = "Levelsmith Focus"
"""An empty in no scene, which follows the viewport. Plants near it are drawn in full."""
_MODIFIER = "Scatter"
_INPUTS = {"density": "Density", "slope": "Slope", "clumping": "Clumping"}
_SIZES = ("Min Size", "Max Size")
_REACHES = {"trees": (400, 2200), "palms": (400, 2200), "bushes": (220, 900), "rocks": (260, 1200), "grass": (70, 160)}
"""Metres within which they are models: in the viewport, and in a render. Buildings always are."""
_DOTTED = ("trees", "palms")
_DOT_COLOUR = from_hex("#4a7a30")


def add_slot(collection: bpy.types.Collection, ground: Any, name: str, arrays: Any, models: Any, units: float) -> Any:
    spots, about = dict(arrays["spots"][name]), arrays["slot"][name]
    mesh = new_mesh(name.title(), spots.pop("places") * units)
    for key, values in spots.items():
        set_attribute(mesh, key, values * units if key == "lift" else values)
    member = add_object(collection, mesh.name, mesh)
    member[SLOT], member["solid"], member.color = name, SLOTS[name].is_building, _DOT_COLOUR
    in_viewport, in_render = np.multiply(_REACHES.get(name, (0, 0)), units).tolist()
    half_widths = np.ptp(about["boxes"][..., :2], axis=1) / 2
    inputs = {
        "Models": models,
        "Mask": PAINT_PREFIX + name,
        "Ground": ground,
        "Samples": int(arrays["side"]),
        "Width": float(arrays["extent"] * units),
        "Focus": bpy.data.objects.get((FOCUS, None)) or bpy.data.objects.new(FOCUS, None),
        "Viewport Distance": in_viewport,
        "Render Distance": in_render,
        "Dot Radius": float(np.median(half_widths) * units) if name in _DOTTED else 0.0,
        "Dot Colour": _DOT_COLOUR,
    }
    add_modifier(member, _MODIFIER, slot_group(), inputs)
    write_slot(member, {key: about[key].tolist() for key in ("size", *_INPUTS)})
    if "mask" in about:
        add_mask(ground, name, about["mask"])
    return member


def slots_in(collection: bpy.types.Collection) -> dict[str, Any]:
    """The objects that still have their modifier."""
    found = (one for group in (collection, *collection.children) for one in group.objects if one.get(SLOT) in SLOTS)
    return {
        one[SLOT]: one for one in found if getattr(one.modifiers.get(_MODIFIER), "node_group", None) == slot_group()
    }


def read_slot(member: Any) -> tuple[dict[str, Any], Any]:
    """Its settings, and its collection of models."""
    modifier = member.modifiers[_MODIFIER]
    values = {key: input_of(modifier, title) for key, title in _INPUTS.items()}
    return values | {"size": tuple(input_of(modifier, title) for title in _SIZES)}, input_of(modifier, "Models")


def write_slot(member: Any, values: dict[str, Any]) -> None:
    inputs = {title: values[key] for key, title in _INPUTS.items()} | dict(zip(_SIZES, values["size"], strict=True))
    for title, value in inputs.items():
        set_input(member.modifiers[_MODIFIER], title, float(value))
    member.update_tag()


def write_models(member: Any, models: Any) -> None:
    set_input(member.modifiers[_MODIFIER], "Models", models)
    member.update_tag()


def add_mask(ground: Any, slot: str, values: np.ndarray | None = None) -> Any:
    """The colour attribute that is painted for this slot. One that exists is left as it is."""
    mesh, name = ground.data, PAINT_PREFIX + slot
    if name not in mesh.attributes and (values is None or values.size == len(mesh.vertices)):
        greys = np.ones((len(mesh.vertices), 4), np.float32)
        greys[:, :3] = ((UNPAINTED if values is None else values.reshape(-1, 1)) / 255) ** MASK_GAMMA
        set_attribute(mesh, name, greys)
    return mesh.attributes.get(name)
