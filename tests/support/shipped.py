"""A terrain that was exported for an engine, read as that engine's user would, and walked by Recast."""

import csv
import json
import struct

import numpy as np
from PIL import Image

from levelsmith.engine.commands.cli import main

from .exports import run_node

HAMLETS = """root = "land"
extent = 900
rivers = 0.1

[regions]
land = { contains = ["west village", "east village", "hill", "lake"] }
"west village" = { count = 1, size = 150, at = "west", next = ["east village"] }
"east village" = { count = 1, size = 150, at = "east" }
hill = { count = 1, size = 200, at = "north-west", dungeon = "stronghold" }
lake = { count = 1, size = 130, at = "south" }

[[lines]]
kind = "river"
from = "north"
through = "lake"
to = "south"
"""
"""Two villages, a road that must bridge the river between them, a lake and a gateway."""
WITHOUT_DUNGEON = HAMLETS.replace(', dungeon = "stronghold"', "")


class Shipped:
    def __init__(self, folder):
        self.folder = folder
        self.result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
        self.about = self.result["export"]
        self.splines = json.loads((folder / "splines.json").read_text(encoding="utf-8"))

    @classmethod
    def run(cls, folder, world, *options):
        (folder / "world.toml").write_text(world, encoding="utf-8")
        line = ["terrain", folder / "world.toml", "--no-preview", "--out", folder / "out", *options]
        assert main(list(map(str, line))) == 0
        return cls(folder / "out")

    def picture(self, name):
        return np.asarray(Image.open(self.folder / name))

    def instances(self, slot=""):
        """The names of the models, and (N, 5): x, y, z, yaw and scale."""
        with (self.folder / "instances.csv").open(encoding="utf-8", newline="") as file:
            rows = [row for row in list(csv.reader(file))[1:] if row[0].startswith(slot)]
        return [row[0] for row in rows], np.array([row[1:] for row in rows], float).reshape(-1, 5)

    def gltf(self):
        content = (self.folder / "terrain.glb").read_bytes()
        return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])

    def walked(self, points, reach=8, cell=0.2, skip=()):
        """For each point in glTF's axes, whether Recast gets there from the first."""
        route = {"points": np.asarray(points).tolist(), "reach": reach, "cell": cell, "skip": list(skip)}
        (self.folder / "route.json").write_text(json.dumps(route), encoding="utf-8")
        return run_node("walk_terrain.mjs", self.folder / "terrain.glb", self.folder / "route.json")

    def is_road_walked(self, road):
        """In overlapping stretches, since a navmesh of more tiles leaves Recast too few polygons for each."""
        points = road["points"]
        return all(all(self.walked(points[first : first + 820])) for first in range(0, len(points), 800))

    def is_dungeon_entered(self, entrance, skip=()):
        """From outside its gateway to any of the floor of its first room."""
        dungeon = json.loads((self.folder / entrance["folder"] / "result.json").read_text(encoding="utf-8"))
        heading = np.radians(entrance["heading"])
        outside = np.add(entrance["position"], [6 * np.cos(heading), 6 * np.sin(heading), 0])
        (neighbours,) = (edge for edge in dungeon["graph"]["edges"] if edge[1].startswith("stairs"))
        first = next(one for one in dungeon["placements"] if one["node"] == neighbours[0])
        module = next(one for one in dungeon["kit"]["modules"] if one["name"] == first["module"])
        corners = np.concatenate(module["hulls"])
        middle = np.array(first["matrix"]) @ [*(corners.min(axis=0) + corners.max(axis=0))[:2] / 2, 0, 1]
        floor = middle[:3] + entrance["offset"] + [[x, y, 0] for x in (-1.5, 0, 1.5) for y in (-1.5, 0, 1.5)]
        return any(self.walked(np.vstack([outside, floor])[:, [0, 2, 1]] * [1, 1, -1], 25, 0.1, skip)[1:])
