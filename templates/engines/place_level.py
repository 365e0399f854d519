"""Builds the level in Unreal 5, from the files beside this one. Choose it in Tools > Execute Python Script.

It follows Unreal's documentation, and has not been run in Unreal. Run again, it moves the actors that it made before.
"""

import json
import math
import re
from pathlib import Path
from typing import Any

import unreal

FOLDER = Path(__file__).parent
LEVEL = json.loads((FOLDER / "level.json").read_text(encoding="utf-8"))
NAME = re.sub(r"\W", "_", LEVEL["name"])
ASSETS = f"/Game/Levelsmith/{NAME}"
LIGHTS = {"point": unreal.PointLight, "spot": unreal.SpotLight, "directional": unreal.DirectionalLight}
ACTORS = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
EARLIER = {one.get_actor_label(): one for one in ACTORS.get_all_level_actors() if str(one.get_folder_path()) == NAME}


def import_module(module: dict[str, Any]) -> Any:
    options = unreal.FbxImportUI()
    options.static_mesh_import_data.set_editor_property("one_convex_hull_per_ucx", True)
    options.static_mesh_import_data.set_editor_property("auto_generate_collision", False)
    task = unreal.AssetImportTask()
    wanted = {"filename": str(FOLDER / module["file"]), "destination_path": ASSETS, "options": options}
    task.set_editor_properties(wanted | {"automated": True, "replace_existing": True})
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    mesh = unreal.load_asset(f"{ASSETS}/{module['name']}")
    if module["collision"] == "triangles":
        exact = unreal.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE
        mesh.get_editor_property("body_setup").set_editor_property("collision_trace_flag", exact)
    return mesh


def actor_for(entry: dict[str, Any], kind: Any) -> Any:
    place = unreal.Vector(*entry["position"])
    actor = EARLIER.get(entry["name"]) or ACTORS.spawn_actor_from_class(kind, place)
    actor.set_actor_label(entry["name"])
    actor.set_folder_path(NAME)
    actor.set_actor_location(place, False, False)
    if "forward" in entry:
        actor.set_actor_rotation(unreal.MathLibrary.make_rot_from_x(unreal.Vector(*entry["forward"])), False)
    return actor


def place_module(placement: dict[str, Any], mesh: Any) -> None:
    actor = actor_for(placement, unreal.StaticMeshActor)
    actor.static_mesh_component.set_static_mesh(mesh)
    actor.set_actor_rotation(unreal.Quat(*placement["rotation"]).rotator(), False)
    actor.set_actor_scale3d(unreal.Vector(*placement["scale"]))
    actor.set_actor_hidden_in_game(placement.get("hidden", False))


def place_marker(marker: dict[str, Any]) -> None:
    if marker["kind"] == "start":
        # A marker is at the feet, and a pawn's origin at its middle.
        x, y, z = marker["position"]
        actor = actor_for(marker | {"position": [x, y, z + LEVEL["player"]["height"] / 2]}, unreal.PlayerStart)
    elif marker.get("closed"):
        x, y, z = marker["position"]
        actor = actor_for(marker | {"position": [x, y, z + marker["height"] / 2]}, unreal.TriggerBox)
        box = actor.get_editor_property("collision_component")
        box.set_box_extent(unreal.Vector(10, marker["width"] / 2, marker["height"] / 2))
        box.set_collision_profile_name("BlockAll")
    else:
        actor = actor_for(marker, unreal.TargetPoint)
    actor.set_editor_property("tags", [marker["kind"], *filter(None, [marker["label"]])])


def place_light(light: dict[str, Any]) -> None:
    lamp = actor_for(light, LIGHTS[light["type"]]).light_component
    lamp.set_light_color(unreal.LinearColor(*light.get("color", [1, 1, 1]), 1))
    if light["type"] != "directional":
        lamp.set_editor_property("intensity_units", unreal.LightUnits.CANDELAS)
        lamp.set_attenuation_radius(light.get("range", 1000))
    if "spot" in light:
        lamp.set_outer_cone_angle(math.degrees(light["spot"].get("outerConeAngle", math.pi / 4)))
    lamp.set_intensity(light.get("intensity", 1))


meshes = {module["name"]: import_module(module) for module in LEVEL["modules"]}
for entry in LEVEL["placements"]:
    place_module(entry, meshes[entry["module"]])
for entry in LEVEL["markers"]:
    place_marker(entry)
for entry in LEVEL["lights"]:
    place_light(entry)
