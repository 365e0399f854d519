"""Checks rules of place, lines and road grades on a terrain's rasters. It shares no code with the engine."""

from itertools import pairwise

import numpy as np
from scipy import ndimage

BEARINGS = {"north_of": (0, -1), "south_of": (0, 1), "east_of": (1, 1), "west_of": (1, -1)}
PLACE_RELATIONS = {"touches", "near", "far", "above", "sees", *BEARINGS}
EDGES = {"north": np.s_[0], "south": np.s_[-1], "west": np.s_[:, 0], "east": np.s_[:, -1]}
THIRDS = {"north": (0, 0), "south": (0, 2), "west": (1, 0), "east": (1, 2)}


def misplaced(world, result, height, ids, water):
    ground = _Ground(world, result, height, ids, water)
    return [*ground.places(), *ground.rules(), *ground.roads(), *ground.lines()]


class _Ground:
    def __init__(self, world, result, height, ids, water):
        self.world, self.result, self.height, self.ids, self.water = world, result, height, ids, water
        self.cell = result["cell_size"]
        self.members = {region["id"]: [region["id"]] for region in result["regions"]}
        for region in reversed(result["regions"][1:]):
            self.members[region["parent"]] += self.members[region["id"]]

    def of_type(self, name):
        return [region["id"] for region in self.result["regions"] if region["type"] == name]

    def mask(self, region):
        return np.isin(self.ids, self.members[region])

    def places(self):
        for name, keys in self.world["regions"].items():
            for region in self.of_type(name):
                if "edge" in keys and not self.mask(region)[EDGES[keys["edge"]]].any():
                    yield f"{name} does not run off the {keys['edge']}"
                wanted = (
                    [(0, 1), (1, 1)]
                    if keys.get("at") == "middle"
                    else [THIRDS[word] for word in keys.get("at", "").split("-") if word]
                )
                for axis, third in wanted:
                    if int(3 * ndimage.center_of_mass(self.mask(region))[axis] / (len(self.ids) - 1)) != third:
                        yield f"{name} is not at the {keys['at']}"

    def rules(self):
        for rule in self.world.get("rules", []):
            for relation in PLACE_RELATIONS & rule.keys():
                least = rule.get("min", 0 if "max" in rule or relation == "far" else 1)
                most = rule.get("max", 0 if relation == "far" else np.inf)
                for first in self.of_type(rule["each"]):
                    others = [other for other in self.of_type(rule[relation]) if other != first]
                    if not least <= sum(self.holds(rule, relation, first, other) for other in others) <= most:
                        yield f"broken: {rule}"

    def holds(self, rule, relation, first, second):
        one, other = self.mask(first), self.mask(second)
        if relation == "far" and (one & other).any():
            one, other = (self.ids == first, other) if one.sum() > other.sum() else (one, self.ids == second)
        if relation in ("touches", "near", "far"):
            gap = ndimage.distance_transform_edt(~other)[one].min() * self.cell
            return gap <= rule.get("distance", max(30, 2 * self.cell)) + 1e-6
        if relation == "above":
            return np.median(self.height[one]) - np.median(self.height[other]) >= rule.get("by", 0)
        if relation == "sees":
            eye, target = (tuple(self.result["regions"][region]["cell"]) for region in (first, second))
            assert self.ids[eye] == first and self.ids[target] == second
            ground = ndimage.map_coordinates(self.height, np.linspace(eye, target, 3000).T, order=1)
            return (ground < np.linspace(self.height[eye] + 2, self.height[target] + 10, 3000)).all()
        axis, sign = BEARINGS[relation]
        return sign * (ndimage.center_of_mass(one)[axis] - ndimage.center_of_mass(other)[axis]) > 0

    def roads(self):
        rivers = np.zeros(self.ids.shape, bool)
        for river in self.result["rivers"]:
            rivers[tuple(np.transpose(river["path"]))] = True
        for road in self.result["roads"]:
            path = np.array(road["path"])
            lengths = np.linalg.norm(np.diff(path, axis=0), axis=1) * self.cell
            grades = np.abs(np.diff(self.height[tuple(path.T)])) / lengths
            for first, last in road["bridges"]:
                grades[first:last] = 0
                if lengths[first:last].sum() > 200:
                    yield "a bridge is too long"
                if (
                    ndimage.distance_transform_edt(~rivers)[tuple(path[first : last + 1].T)].min() * self.cell
                    > 35 + 1.5 * self.cell
                ):
                    yield "a bridge spans nothing"
            if grades.max() > self.world.get("road_grade", 0.15) + 1e-3:
                yield f"a road climbs at {grades.max():.0%}"

    def lines(self):
        for line in self.world.get("lines", []):
            if line["kind"] in ("river", "road") and "points" not in line:
                paths = [np.array(one["path"]) for one in self.result[f"{line['kind']}s"]]
                through = np.atleast_1d(line.get("through", [])).tolist()
                # A river that runs through a lake is two rivers.
                stops = [
                    line["from"],
                    *(name for name in through if line["kind"] == "river" and self.is_water(name)),
                    line["to"],
                ]
                for start, end in pairwise(stops):
                    runs = [path for path in paths if self.is_at(start, path[:1]) and self.is_at(end, path[-1:])]
                    if not any(all(self.is_at(name, path) for name in through) for path in runs):
                        yield f"no {line['kind']} runs from {start} to {end}"

    def is_water(self, name):
        return self.water[self.ids == self.of_type(name)[0]].all()

    def is_at(self, name, cells):
        if name in EDGES:
            place = np.zeros_like(self.water)
            place[EDGES[name]] = True
            if self.water[EDGES[name]].mean() > 0.5:
                place = self.water
        else:
            place = np.isin(
                self.ids,
                [member for region in self.of_type(name) for member in self.members[region]]
                if self.of_type(name) != [0]
                else 0,
            )
        return ndimage.distance_transform_edt(~place)[tuple(cells.T)].min() <= 2.5 * max(1, len(place) / 257)
