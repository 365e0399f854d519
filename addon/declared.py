"""Blender properties made from the engine's declarations of settings."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import bpy

from ..engine.settings import LARGEST_NUMBER, Setting, Settings
from .versions import RELATIVE_PATHS

_SUBTYPES = {"m": "DISTANCE", "px": "PIXEL", "%": "PERCENTAGE"}
_LARGEST_INT = 2**31 - 1


class DeclaredGroup(bpy.types.PropertyGroup):
    """An optional setting `name` has a switch `use_name`. Lengths are in the scene's units."""

    declared: type[Settings]

    def read(self) -> dict[str, Any]:
        """The settings as the engine takes them."""
        values = {}
        for name, setting in _single_values(self.declared).items():
            value = getattr(self, name)
            if setting.default is None and not getattr(self, f"use_{name}"):
                value = None
            elif setting.kind is float:
                # Blender keeps 0.05 as 0.0500000007.
                value = _each(value, setting, lambda part, unit: float(f"{part * unit:.7g}"), self._metres(setting))
            values[name] = tuple(value) if setting.parts and value is not None else value
        return values

    def write(self, values: Mapping[str, Any]) -> None:
        for name, setting in _single_values(self.declared).items():
            if name not in values:
                continue
            value = values[name]
            if setting.default is None:
                setattr(self, f"use_{name}", value is not None)
            if value is not None and setting.kind is float:
                value = _each(value, setting, lambda part, unit: part / unit, self._metres(setting))
            if value is not None and setting.parts:
                value = (*value, *[0] * (len(setting.parts) - len(value)))
            if value is not None:
                setattr(self, name, min(value, _LARGEST_INT) if setting.kind is int and not setting.parts else value)

    def _metres(self, setting: Setting) -> float:
        scene: Any = self.id_data
        return scene.unit_settings.scale_length if setting.unit == "m" else 1.0


@cache
def group_for(settings: type[Settings]) -> type[DeclaredGroup]:
    properties = {}
    for name, setting in _single_values(settings).items():
        properties[name] = property_of(name, setting)
        if setting.default is None:
            properties[f"use_{name}"] = bpy.props.BoolProperty(name=_label(setting), description=setting.description)
    members = {"__annotations__": properties, "declared": settings}
    return type(f"LEVELSMITH_PG_{settings.__name__}", (DeclaredGroup,), members)


def _single_values(settings: type[Settings]) -> dict[str, Setting]:
    """A list is no property; its operator takes it from the scene."""
    return {name: setting for name, setting in settings.declarations().items() if not setting.most}


def _each(value: Any, setting: Setting, convert: Any, unit: float) -> Any:
    return tuple(convert(part, unit) for part in value) if setting.parts else convert(value, unit)


def _title(choice: str) -> str:
    return "glTF" if choice == "gltf" else choice.replace("-", " ").title()


def _label(setting: Setting) -> str:
    """With the unit, unless Blender shows it beside the number."""
    is_shown = setting.unit in (("m",) if setting.parts else _SUBTYPES)
    return f"{setting.label} ({setting.unit})" if setting.unit and not is_shown else setting.label


def property_of(name: str, setting: Setting, **more: Any) -> Any:
    common: dict[str, Any] = {"name": _label(setting), "description": setting.description, "options": set(), **more}
    default = setting.suggestion if setting.default is None else setting.default
    if setting.choices:
        items = [(value, _title(value), about) for value, about in setting.choices.items()]
        return bpy.props.EnumProperty(items=items, default=default, **common)
    if setting.kind is bool:
        return bpy.props.BoolProperty(default=default, **common)
    if setting.kind is str:
        if setting.is_path:
            common |= {"subtype": "FILE_PATH", "options": RELATIVE_PATHS}
        return bpy.props.StringProperty(default=default, **common)
    if setting.kind is int:
        limits = max(int(setting.minimum), -_LARGEST_INT), min(int(setting.maximum), _LARGEST_INT)
        if setting.parts:
            size, default = len(setting.parts), default or (max(limits[0], 0),) * len(setting.parts)
            return bpy.props.IntVectorProperty(size=size, default=default, min=limits[0], max=limits[1], **common)
        common["subtype"] = _SUBTYPES.get(setting.unit, "NONE")
        return bpy.props.IntProperty(default=default, min=limits[0], max=limits[1], **common)
    common |= {"min": setting.minimum, "max": setting.maximum}
    if setting.parts:
        common["default"] = default or (0,) * len(setting.parts)
        return bpy.props.FloatVectorProperty(
            size=len(setting.parts), unit="LENGTH" if setting.unit == "m" else "NONE", **common
        )
    subtype = _SUBTYPES.get(setting.unit, "FACTOR" if setting.maximum == 1 else "NONE")
    common |= {"subtype": subtype, "precision": 4 if setting.minimum == 1e-6 and not setting.unit else 2}
    return bpy.props.FloatProperty(
        default=default, **common | (_in_metres(name, default, setting.minimum) if setting.unit == "m" else {})
    )


def _in_metres(name: str, default: float, minimum: float) -> dict[str, Any]:
    """A length is stored in metres and shown in the scene's units, so that its default suits any unit scale."""

    def get(group: Any) -> float:
        return group.get(f"{name}_metres", default) / group.id_data.unit_settings.scale_length

    def put(group: Any, value: float) -> None:
        group[f"{name}_metres"] = value * group.id_data.unit_settings.scale_length

    return {"get": get, "set": put, "min": min(minimum, 0), "max": LARGEST_NUMBER}
