"""The lamps that stand in a dungeon's sockets."""

LAMPLIGHT = 1.0, 0.72, 0.45
LAMP_REACH = 4.0
"""In units of the kit. An engine would otherwise light the whole level with each lamp."""
_WATTS_A_SQUARE_UNIT = 9.0


def is_light(tag: str) -> bool:
    return tag.startswith("light")


def watts_of(unit: float) -> float:
    """As Blender counts them, in a kit of this unit."""
    return _WATTS_A_SQUARE_UNIT * unit**2
