"""A terrain's scenery in a scene. It has a collection of its own, so that Scatter can renew it and leave the ground."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.dungeons.lights import LAMPLIGHT
from ...engine.notes import Note
from ...engine.results import SCENE_FOLDER
from ...engine.terrain.result import TerrainResult
from ...engine.terrain.scenery.slots import EYE_HEIGHT
from ...engine.terrain.settings import SCENERY_ARRAYS
from ..properties import settings_of
from ..scene.fingerprint import fingerprint
from ..scene.levels import GUIDE_MARK
from ..scene.objects import add_object, new_curve, new_mesh, set_attribute
from .fine_ground import add_fine_ground
from .ground_material import ground_material
from .materials import water_material
from .models import bundled_models, copied_models, hand_to_artist, imported_models, painted_object, stand_on
from .properties import use_own_layers
from .shading import METRES
from .sky import add_sky
from .slot_objects import add_slot
from .views import add_views

_AS_MADE = "levelsmith_scenery"
"""On its collection: its fingerprint."""
_LAMP_WATTS = 120


class SceneryPlacer:
    """The models are made at once, since that may fail, and nothing of the scene must have gone by then."""

    def __init__(self, scene: bpy.types.Scene, folder: Path, result: TerrainResult, units: float) -> None:
        self._scene = scene
        self._result = result
        self._units = units
        self.notes: list[Note] = []
        self._arrays: dict[str, Any] = _nested(folder / SCENE_FOLDER / SCENERY_ARRAYS) | {"extent": result.extent}
        self._models = {name: self._models_of(name, about) for name, about in self._arrays.get("slot", {}).items()}

    def place(self, terrain: bpy.types.Collection, ground: Any, has_lines: bool = True) -> bpy.types.Collection:
        """Call `seal_scenery` once the terrain is in the scene."""
        arrays, units = self._arrays, self._units
        group = bpy.data.collections.new(f"{terrain.name} Scenery")
        group[_AS_MADE] = ""
        self._cover(group, ground)
        for region, surface in arrays.get("water", {}).items():
            name = "River" if int(region) < 0 else self._result.regions[int(region)].name
            self._add_water(group, f"{name} water", surface)
        for name, lines in arrays.get("line", {}).items() if has_lines else ():
            _add_lines(group, name, [line * units for line in lines.values()])
        for name, mesh in arrays.get("structure", {}).items():
            painted_object(group, name, mesh, units)
        for name, models in self._models.items():
            add_slot(group, ground, name, arrays, models, units)
        self._add_markers(group)
        add_views(terrain, ground, self._result, units)
        for member in group.objects:
            member.parent = ground
        terrain.children.link(group)
        add_sky(self._scene, self._result.extent, arrays["beyond"])
        use_own_layers(settings_of(self._scene).scenery)
        return group

    def _models_of(self, name: str, about: dict[str, Any]) -> Any:
        own = getattr(settings_of(self._scene).scenery, name).collection
        if not len(about["files"]):
            return bundled_models(name, self._arrays["model"][name], self._units)
        # The files of a collection were written for the job alone.
        is_handed = own and all(Path(file).parent.name == f"{name}-collection" for file in about["files"])
        models = copied_models(name, own) if is_handed else imported_models(name, about["files"].tolist(), self._units)
        stand_on(models, about["bases"] * self._units)
        if self._result.settings.get("assets"):
            # They came from the command line, and are the panel's from now on.
            hand_to_artist(models, f"{name.title()} of {Path(self._result.settings['assets']).stem}")
            getattr(settings_of(self._scene).scenery, name).collection = models
        return models

    def _cover(self, group: bpy.types.Collection, ground: Any) -> None:
        arrays, mesh = self._arrays, ground.data
        ground[METRES] = 1 / self._units
        if not mesh.materials:
            mesh.materials.append(ground_material())
        elif mesh.materials[0] and mesh.materials[0].name == "Levelsmith Terrain":
            # That of the first release.
            mesh.materials[0] = ground_material()
        side = int(arrays["side"])
        if (len(mesh.vertices), len(mesh.polygons)) != (side**2, (side - 1) ** 2):
            text = (
                "The ground has been subdivided or cut, so it gets no level roads or river beds, and things may float. "
            )
            self.notes.append(Note("ground-remeshed", text + "Generate keeps your sculpting, on a new grid."))
            return
        for name, values in arrays["grid"].items():
            set_attribute(mesh, name, values.reshape(side**2, *values.shape[2:]))
        if "fine" in arrays and len(arrays["fine"]["faces"]):
            add_fine_ground(group, ground, arrays, self._result.extent * self._units, self._units)

    def _add_water(self, group: bpy.types.Collection, name: str, surface: Any) -> None:
        mesh = new_mesh(name, surface["points"] * self._units, [surface["faces"]])
        mesh.shade_smooth()
        mesh.materials.append(water_material())
        water = add_object(group, name, mesh)
        water[METRES], water["solid"], water.visible_shadow = 1 / self._units, False, False

    def _add_markers(self, group: bpy.types.Collection) -> None:
        units = self._units
        for x, y, z, heading in self._arrays.get("start", ()):
            start = add_object(group, "Start", None)
            start.location = np.array([x, y, z - EYE_HEIGHT]) * units
            start.rotation_euler.z, start["kind"] = math.radians(heading), "start"
            start.empty_display_size = 0.01 * units
        light: Any = None
        for place in self._arrays.get("lamps", ()):
            light = light or bpy.data.lights.new("Stair Lamp", "POINT")
            light.energy, light.color = _LAMP_WATTS * units**2, LAMPLIGHT
            add_object(group, light.name, light).location = place * units


def scenery_of(terrain: bpy.types.Collection) -> bpy.types.Collection | None:
    return next((child for child in terrain.children if child.get(_AS_MADE) is not None), None)


def seal_scenery(scene: bpy.types.Scene, group: bpy.types.Collection) -> None:
    """Its splines lie in the ground, and are only in the way until they are wanted."""
    group[_AS_MADE] = fingerprint(group)
    for layer in scene.view_layers:
        layer.update()
        for member in (one for one in group.objects if one.type == "CURVE" and one.name in layer.objects):
            member.hide_set(True, view_layer=layer)


def is_as_made(group: bpy.types.Collection) -> bool:
    return bool(group[_AS_MADE] == fingerprint(group))


def disown(group: bpy.types.Collection) -> None:
    del group[_AS_MADE]


def _add_lines(group: bpy.types.Collection, name: str, lines: list[np.ndarray]) -> None:
    """A point's radius is half of the width there."""
    curve = new_curve(name, [line[:, :3] for line in lines], closed=False)
    for spline, line in zip(curve.splines, lines, strict=True):
        spline.points.foreach_set("radius", line[:, 3].astype(np.float32))
    add_object(group, name, curve)[GUIDE_MARK] = True


def _nested(file: Path) -> dict[str, Any]:
    """Arrays by the parts of their keys."""
    groups: dict[str, Any] = {}
    with np.load(file) as arrays:
        for key in arrays.files:
            # A type's name may have a slash.
            *path, last = key.split("/", 1 if key.startswith("vertex/") else -1)
            group = groups
            for part in path:
                group = group.setdefault(part, {})
            group[last] = arrays[key]
    return groups
