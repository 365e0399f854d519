"""Blender's lights in glTF's units, converted as Blender's own exporter does."""

import math
from collections.abc import Sequence

from .container import Json

LUMENS_A_WATT = 683


def point_light(watts: float, colour: Sequence[float], reach: float | None = None) -> Json:
    light = _light("point", watts * LUMENS_A_WATT / (4 * math.pi), colour)
    return light | {"range": reach} if reach else light


def spot_light(watts: float, colour: Sequence[float], angle: float, blend: float) -> Json:
    """`angle` is the whole cone's, in radians, and `blend` the share of it that fades."""
    outer = min(angle, math.pi) / 2
    cone = {"innerConeAngle": outer * min(1 - blend, 0.999), "outerConeAngle": outer}
    return point_light(watts, colour) | {"type": "spot", "spot": cone}


def sun_light(strength: float, colour: Sequence[float]) -> Json:
    return _light("directional", strength * LUMENS_A_WATT, colour)


def _light(kind: str, intensity: float, colour: Sequence[float]) -> Json:
    tint = [round(min(max(part, 0.0), 1.0), 4) for part in colour]
    return {"type": kind, "intensity": round(max(intensity, 0.0), 3), "color": tint}
