"""A built dungeon as triangles, for the tools that walk and look through it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..json_files import numbers
from ..maps.geometry.reading import check_count, read_triangles, transformed
from .kits.model import Kit

DOOR = "door"
"""The tag of props that stand in doorways. They open, so they block neither feet nor eyes."""


def dungeon_triangles(result: dict[str, Any], kit: Kit) -> Floats:
    """(N, 3, 3): the modules and furniture of a dungeon's result."""
    complaint, read = "This is not the result of a dungeon.", cache(read_triangles)
    try:
        placed = [("module", item["module"], item["matrix"]) for item in result["placements"]]
        placed += [
            ("prop", item["prop"], item["matrix"]) for item in result["props"] if item["prop"] and item["tag"] != DOOR
        ]
    except (KeyError, TypeError):
        raise InputError(complaint) from None
    files = {("module", module.name): module.geometry for module in kit.modules}
    files |= {("prop", prop.name): prop.geometry for prop in kit.props}
    parts = []
    for kind, name, matrix in placed:
        if file := files.get((kind, str(name))):
            parts.append((read(Path(file)), numbers(matrix, (4, 4), complaint)))
        elif kind == "module":
            raise InputError(
                f'The kit {kit.name} has no geometry for "{name}", so there is no floor to walk; give it some.'
            )
    check_count("The dungeon", sum(len(triangles) for triangles, _ in parts))
    return np.concatenate([np.empty((0, 3, 3)), *(transformed(*part) for part in parts)])


def entrances(result: dict[str, Any]) -> Floats:
    """The (N, 3) origins of the rooms that are labelled as the start."""
    rooms = [item["matrix"] for item in result["placements"] if is_entrance(item.get("label"))]
    return np.reshape(rooms, (-1, 4, 4))[:, :3, 3].astype(float)


def is_entrance(label: Any) -> bool:
    return "s" in (word.strip() for word in str(label).split(","))
