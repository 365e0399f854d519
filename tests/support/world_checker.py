"""Checks a world's rules on the files that `levelsmith terrain` wrote. It shares no code with the engine.

`result.json` gives only each id's type, parent and cell, and where roads and rivers run. The rasters must bear it out.
"""

import json
import tomllib
from collections import Counter

import numpy as np
from scipy import ndimage

from .place_checker import PLACE_RELATIONS, misplaced

TEMPLATES = ("paper", "archipelago", "alpine", "desert", "valley")
LEVEL_TYPES = ("city", "village", "castle", "camp", "lake", "pool")
AROUND = np.ones((3, 3), bool)


def faults(folder, world_text, level_types=()):
    world = tomllib.loads(world_text)
    result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
    height, ids, water = (np.load(folder / f"{name}.npy") for name in ("height", "regions", "water"))
    types = {region["id"]: region["type"] for region in result["regions"]}
    if set(np.unique(ids)) != set(types):
        return ["a region is lost"]
    found = [] if height.dtype == np.float32 and np.isfinite(height).all() else ["heights are not finite float32"]
    parents = {region["id"]: region["parent"] for region in result["regions"]}
    found += _nesting(world, types, parents, ids)
    links = _roads(result, ids, water, found)
    found += misplaced(world, result, height, ids, water)
    found += broken_rules(world, types, parents, links)
    found += _ground(world, result, types, parents, height, ids, water, level_types)
    return found + list(_rivers(result, height, water))


def _whole(region, parents, ids):
    members = [region]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return np.isin(ids, members)


def _nesting(world, types, parents, ids):
    """A region and what it holds must be one piece with no holes, ringed by its parent's own cells."""
    rim = np.concatenate([ids[0], ids[-1], ids[:, 0], ids[:, -1]])
    may_leave = "map" in world or "ground" in world or "outlines" in world
    for region in (region for region, parent in parents.items() if parent is not None):
        body = _whole(region, parents, ids)
        box = tuple(
            slice(max(part.start - 1, 0), part.stop + 1) for part in ndimage.find_objects(body.astype(np.uint8))[0]
        )
        inside = body[box]
        if ndimage.label(inside)[1] != 1 or (ndimage.binary_fill_holes(inside) != inside).any():
            yield f"region {region} is in pieces"
        ring = np.unique(ids[box][ndimage.binary_dilation(inside, AROUND) & ~inside]).tolist()
        if ring != [parents[region]]:
            yield f"region {region} touches {ring}"
        has_edge = any("edge" in world["regions"][types[member]] for member in np.unique(ids[body]).tolist())
        if region in rim and not (has_edge or may_leave):
            yield f"region {region} touches the map's edge"


def _roads(result, ids, water, found):
    near_water, links = ndimage.binary_dilation(water, AROUND), set()
    for road in result["roads"]:
        path = np.array(road["path"])
        ends = frozenset(ids[tuple(path[[0, -1]].T)].tolist())
        if "line" not in road or ends in map(frozenset, result["links"]):
            links.add(ends)
        found += ["a road has a gap"] * bool(np.abs(np.diff(path, axis=0)).max() > 1)
        found += ["a road touches water"] * bool(near_water[tuple(path.T)].any())
    found += ["the roads are not the links"] * (links != set(map(frozenset, result["links"])))
    return links


def broken_rules(world, types, parents, links):
    def ancestors(region):
        return [] if parents[region] is None else [parents[region], *ancestors(parents[region])]

    related = {
        "has": lambda region, other: region in ancestors(other),
        "next": lambda region, other: {region, other} in links,
        "beside": lambda region, other: region != other and parents[region] == parents[other],
    }
    counts = Counter(types.values())
    for name, keys in world["regions"].items():
        low, high = np.broadcast_to(keys.get("count", [1, np.inf]), 2)
        yield from [f"there are {counts[name]} of {name}"] * (not low <= counts[name] <= high)
    for region, name in types.items():
        holder = types.get(parents[region])
        if name not in (world["regions"][holder].get("contains", []) if holder else [world["root"]]):
            yield f"a {name} lies in {holder}"
        wanted = world["regions"][name].get("next")
        if wanted and not any(region in link and types[sum(link) - region] in wanted for link in links):
            yield f"a {name} has no road"
        for rule in (
            rule for rule in world.get("rules", []) if rule["each"] == name and PLACE_RELATIONS.isdisjoint(rule)
        ):
            (relation,) = related.keys() & rule.keys()
            count = sum(related[relation](region, other) for other in types if types[other] == rule[relation])
            yield from [f"broken: {rule}"] * (not rule.get("min", 0) <= count <= rule.get("max", np.inf))


def _ground(world, result, types, parents, height, ids, water, level_types):
    for region, box in enumerate(ndimage.find_objects(ids + 1)):
        box = tuple(slice(max(part.start - 1, 0), part.stop + 1) for part in box)
        own, keys = ids[box] == region, world["regions"][types[region]]
        wet, heights = water[box][own], height[box][own]
        if wet.any() != wet.all() or wet.any() != keys.get("water", wet.any()):
            yield f"{types[region]} {region} is not all wet or all dry as its type says"
        shore = height[box][ndimage.binary_dilation(own, AROUND) & ~water[box]]
        if wet.all() and len(shore) and shore.min() <= heights.max():
            yield f"{types[region]} {region} would spill"
        if types[region] in level_types and np.ptp(heights) > 0.01:
            yield f"{types[region]} {region} is not level"
        if "size" in keys and not any("crowded" in note for note in result["notes"]):
            low, high = np.broadcast_to(keys["size"], 2)
            width = 2 * np.sqrt(_whole(region, parents, ids).sum() / np.pi) * result["cell_size"]
            if not 0.85 * low - result["cell_size"] <= width <= 1.1 * high + result["cell_size"]:
                yield f"{types[region]} {region} is {width:.0f} m across"


def _rivers(result, height, water):
    for river in result["rivers"]:
        path = np.array(river["path"])
        if np.abs(np.diff(path, axis=0)).max() > 1 or (np.diff(height[tuple(path.T)]) > 0).any():
            yield "a river jumps or runs uphill"
        if not (water[tuple(path[-1])] or {0, len(height) - 1} & set(path[-1].tolist())):
            yield "a river ends on dry land"
        rows, columns = path[:-1].T
        for down, across in ((0, 2), (2, 0)):
            sides = [height.take((rows + s * down) * len(height) + columns + s * across, mode="clip") for s in (1, -1)]
            if (height[rows, columns] - np.maximum(*sides)).max() > 0.004 * result["extent"]:
                yield "a river runs on a wall"
