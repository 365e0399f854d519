"""A built dungeon as triangles, for the tools that walk and look through it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..json_files import numbers
from ..maps.geometry.reading import check_count, read_triangles, transformed
from ..model.kit import Kit

DOOR = "door"
"""The tag of props that stand in doorways. They open, so they block neither feet nor eyes."""


def dungeon_triangles(result: dict[str, Any], kit: Kit) -> Floats:
    """(N, 3, 3): the modules and furniture of a dungeon's result."""
    from .shells import shell_of

    complaint, read = "This is not the result of a dungeon.", cache(read_triangles)
    modules, props = {one.name: one for one in kit.modules}, {one.name: one for one in kit.props}
    parts = []
    try:
        for number, item in enumerate(result["placements"]):
            if item["module"] not in modules:
                raise InputError(f'The kit {kit.name} has no module "{item["module"]}" now; build the dungeon again.')
            module = modules[item["module"]]
            shape = (
                read(Path(module.geometry)) if module.geometry else shell_of(module, joined(result, number), kit.unit)
            )
            parts.append((shape, numbers(item["matrix"], (4, 4), complaint)))
        for item in result["props"]:
            if item["tag"] != DOOR and item["prop"] in props and (file := props[item["prop"]].geometry):
                parts.append((read(Path(file)), numbers(item["matrix"], (4, 4), complaint)))
    except (KeyError, TypeError, IndexError):
        raise InputError(complaint) from None
    check_count("The dungeon", sum(len(triangles) for triangles, _ in parts))
    return np.concatenate([np.empty((0, 3, 3)), *(transformed(*part) for part in parts)])


def joined(result: dict[str, Any], placement: int) -> set[str]:
    """The names of its connectors that lead somewhere."""
    joints = (result["joints"][joint] for edge in result["edges"] for joint in edge["joints"])
    return {joint[side + 1] for joint in joints for side in (0, 2) if joint[side] == placement}


def entrances(result: dict[str, Any]) -> Floats:
    """The (N, 3) origins of the rooms that are labelled as the start."""
    rooms = [item["matrix"] for item in result["placements"] if is_entrance(item.get("label"))]
    return np.reshape(rooms, (-1, 4, 4))[:, :3, 3].astype(float)


def is_entrance(label: Any) -> bool:
    return any(word.strip() in ("s", "start") for word in str(label).split(","))
