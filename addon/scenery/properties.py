"""What a scene stores of its terrains' scenery: each slot's models and settings, and each layer's material."""

# mypy: disable-error-code="valid-type, arg-type, attr-defined"
import dataclasses
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, PointerProperty, StringProperty

from ...engine.terrain.scenery.slots import LAYERS, SLOTS, SlotSettings
from ..declared import DeclaredGroup, property_of
from ..versions import RELATIVE_PATHS
from .ground_material import GROUND_MATERIAL, set_layer
from .models import is_ours

Listener = Callable[[bpy.types.Context, str, bool], None]
listeners: list[Listener] = []
"""Each is told of a slot that has changed, and whether its models have."""


def _slot_group(name: str) -> type[DeclaredGroup]:
    def changed(has_other_models: bool) -> Callable[[Any, bpy.types.Context], None]:
        def update(group: Any, context: bpy.types.Context) -> None:
            for listener in listeners:
                listener(context, name, has_other_models)

        return update

    own = SLOTS[name].settings.values()
    properties = {
        key: property_of(key, dataclasses.replace(setting, default=own[key]), update=changed(False))
        for key, setting in SlotSettings.declarations().items()
    }
    properties["collection"] = PointerProperty(
        name="Collection",
        description="Your own models, at real size. Each object with its children, or child collection, is one model",
        type=bpy.types.Collection,
        poll=lambda group, candidate: not is_ours(candidate) and not candidate.name.startswith("Levelsmith "),
        update=changed(True),
    )
    properties["folder"] = StringProperty(
        name="Folder",
        description="A folder of glTF files, one for each model. Ignored if a collection is chosen",
        subtype="DIR_PATH",
        options=RELATIVE_PATHS,
        update=changed(True),
    )
    return type(f"LEVELSMITH_PG_{name}", (DeclaredGroup,), {"__annotations__": properties, "declared": SlotSettings})


def _layer_group(name: str) -> type:
    def update(group: Any, context: bpy.types.Context) -> None:
        set_layer(name, group.material, group.tile)

    properties = {
        "material": PointerProperty(
            name="Material",
            description="Your own material for this layer. The terrain uses a copy, which Generate and Scatter update",
            type=bpy.types.Material,
            poll=lambda group, candidate: candidate.name != GROUND_MATERIAL and not candidate.is_grease_pencil,
            update=update,
        ),
        "tile": FloatProperty(
            name="Tile",
            description="The distance in metres over which the material's textures repeat",
            default=3,
            min=0.01,
            update=update,
        ),
    }
    return type(f"LEVELSMITH_PG_{name}_layer", (bpy.types.PropertyGroup,), {"__annotations__": properties})


_GROUPS = {name: _slot_group(name) for name in SLOTS} | {f"{name}_layer": _layer_group(name) for name in LAYERS}


class LEVELSMITH_PG_scenery(bpy.types.PropertyGroup):
    slot: EnumProperty(
        name="Slot",
        description="The kind of thing that these settings are for",
        items=[(name, name.title(), slot.description) for name, slot in SLOTS.items()],
    )


LEVELSMITH_PG_scenery.__annotations__.update({name: PointerProperty(type=group) for name, group in _GROUPS.items()})
CLASSES = (*_GROUPS.values(), LEVELSMITH_PG_scenery)


def use_own_layers(scenery: Any) -> None:
    for name in LAYERS:
        if (layer := getattr(scenery, f"{name}_layer")).material:
            set_layer(name, layer.material, layer.tile)
