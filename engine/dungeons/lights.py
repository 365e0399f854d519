"""The lamps that stand in a dungeon's sockets."""

LAMPLIGHT = 1.0, 0.72, 0.45
_WATTS_A_SQUARE_UNIT = 9.0


def is_light(tag: str) -> bool:
    return tag.startswith("light")


def watts_of(unit: float) -> float:
    """As Blender counts them, in a kit of this unit."""
    return _WATTS_A_SQUARE_UNIT * unit**2
