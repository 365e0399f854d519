"""A module from its plan: walls along the outline, a pier at each corner, and connectors at the doors."""

import json
import math

import numpy as np
import shapely
from shapely.geometry.polygon import orient

_PIER = 0.7


def build_walls(model, style, outline, doors, open_ends=False):
    """With `open_ends`, a side that has a door has no wall, as at the ends of a corridor. Returns the connectors."""
    corners = np.array(orient(outline.simplify(1e-6)).exterior.coords[:-1])
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(sides, axis=1)
    along = sides / lengths[:, None]
    inward, ends = along[:, ::-1] * [-1, 1], np.minimum(lengths / 2, _PIER / (1 + open_ends))
    depth, connectors, is_open = style.thickness(open_ends) + 0.1, {}, []
    for corner, length, ahead, normal, end in zip(corners, lengths, along, inward, ends, strict=True):
        here = {
            number: float(offset @ ahead)
            for number, offset in enumerate(np.array(doors) - corner)
            if abs(offset @ normal) < 1e-4 and 0 < offset @ ahead < length
        }
        connectors |= {number: connector(f"door {number + 1}", (*doors[number], 0), (*-normal, 0)) for number in here}
        is_open.append(open_ends and bool(here))
        if not is_open[-1] and length > 2 * end:
            with model.at(*corner, degrees=math.degrees(math.atan2(ahead[1], ahead[0]))):
                style.wall(model, end, length - end, sorted(here.values()), open_ends)
    for after, corner in enumerate(corners):
        before = after - 1
        back, on = corner - along[before] * ends[before], corner + along[after] * ends[after]
        if is_open[before]:
            pier = [corner, on, on + inward[after] * depth, corner + inward[after] * depth]
        elif is_open[after]:
            pier = [back, corner, corner + inward[before] * depth, back + inward[before] * depth]
        else:
            mitre = corner + (inward[before] + inward[after]) / (1 + inward[before] @ inward[after]) * depth
            pier = [back, corner, on, on + inward[after] * depth, mitre, back + inward[before] * depth]
        style.pier(model, shapely.Polygon(pier).buffer(0))
    return [connectors[number] for number in range(len(doors))]


def connector(name, position, forward, up=(0, 0, 1), plug="door"):
    vectors = {"position": position, "forward": forward, "up": up}
    return {"name": name, **{key: _rounded(vector) for key, vector in vectors.items()}, "plug": plug}


def hull(shape, low, high):
    return [_rounded((x, y, z)) for z in (low, high) for x, y in shape.convex_hull.exterior.coords[:-1]]


def _rounded(vector):
    return (np.round(vector, 7) + 0.0).tolist()


def write_kit(folder, name, modules, props):
    """Each module and prop is a pair of its model and its keys."""
    (folder / name).mkdir(parents=True, exist_ok=True)

    def line(model, keys):
        model.save(folder / name / f"{model.name}.glb")
        sockets = {"sockets": model.sockets} if model.sockets else {}
        return "  " + json.dumps({"name": model.name, "geometry": f"{name}/{model.name}.glb", **keys, **sockets})

    modules, props = (",\n".join(line(*pair) for pair in pairs) for pairs in (modules, props))
    text = f'{{"format": 1,\n "modules": [\n{modules}\n ],\n "props": [\n{props}\n ]}}\n'
    (folder / f"{name}.json").write_text(text, encoding="utf-8")
