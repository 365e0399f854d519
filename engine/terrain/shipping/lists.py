"""What stands and runs on a terrain, as lists in an engine's own axes: instances, their models, and splines."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from ...meshes.gltf.writing import GltfWriter
from ..scenery.assets import SlotModel
from ..scenery.bridges import bridges_of
from ..scenery.ground.tracks import Track
from ..scenery.scenery import TerrainScenery
from ..scenery.spots import Instances
from ..settings import MODELS_FOLDER, SPLINES_FILE
from .targets import TerrainTarget

INSTANCES_FILE = "instances.csv"


def model_name(slot: str, number: int, model: SlotModel) -> str:
    """Safe as a file's name and in a spreadsheet. It ends in a word that no engine takes for an order."""
    return f"{slot}_{number + 1}_{re.sub(r'[^A-Za-z0-9]+', '', model.name)[:40]}model"


def write_instances(
    scenery: TerrainScenery, instances: dict[str, Instances], target: TerrainTarget, folder: Path
) -> None:
    (folder / MODELS_FOLDER).mkdir(exist_ok=True)
    with (folder / INSTANCES_FILE).open("w", encoding="utf-8", newline="") as file:
        file.write("model,x,y,z,yaw,scale\n")
        for slot, own in instances.items():
            rows = np.column_stack([target.places(own.places), target.yaws(own.turns), own.scales])
            for number in np.unique(own.models).tolist():
                model = scenery.slots[slot].models[number]
                name = model_name(slot, number, model)
                np.savetxt(file, rows[own.models == number], f"{name},%.3f,%.3f,%.3f,%.2f,%.4f")
                writer = GltfWriter()
                writer.node(name, mesh=model.mesh)
                writer.write(folder / MODELS_FOLDER / f"{name}.glb", name)


def write_splines(scenery: TerrainScenery, target: TerrainTarget, folder: Path) -> None:
    def spline(track: Track) -> dict[str, Any]:
        widths = 2 * track.half_widths * target.per_metre
        return {"points": target.places(track.points).round(3).tolist(), "widths": widths.round(3).tolist()}

    document = {
        "unit": "cm" if target.per_metre == 100 else "m",
        "roads": [
            spline(road) | {"link": link, "bridges": bridges_of(road)}
            for road, link in zip(scenery.routes, scenery.land.links, strict=True)
        ],
        "streets": [spline(street) for street in scenery.streets],
        "rivers": [
            spline(river) | {"depths": (river.marks * target.per_metre).round(3).tolist()}
            for river in scenery.waters.rivers.all
        ],
    }
    (folder / SPLINES_FILE).write_text(json.dumps(document, separators=(",", ":")) + "\n", encoding="utf-8")
