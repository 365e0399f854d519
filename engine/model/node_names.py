"""What the name of a node or an object says about it, by the customs of artists and of game engines."""

import re
from collections.abc import Mapping
from typing import Any

COLLISION = "collision"
NAVMESH = "navmesh"
HAZARD = "hazard"
CEILING = "ceiling"
# Unreal's prefixes and Godot's suffixes. Blender numbers a copy as `.001`.
_COLLISION_NAME = re.compile(r"^U(?:CX|BX|SP|CP)_|-(?:conv)?colonly(?:\.\d+)?$")
_NAVMESH_NAME = re.compile(r"-navmesh(?:\.\d+)?$")


def is_ceiling(name: str) -> bool:
    return name.lower().startswith(CEILING)


def unseen_kind(name: str, extras: Mapping[str, Any]) -> str:
    """Which kind of mesh that is never drawn it is, if any."""
    kind = extras.get("kind")
    if isinstance(kind, str) and kind in (COLLISION, NAVMESH, HAZARD):
        return kind
    if _COLLISION_NAME.search(name):
        return COLLISION
    return NAVMESH if _NAVMESH_NAME.search(name) else ""
