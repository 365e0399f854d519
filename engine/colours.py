"""The colours that all pictures and pages share."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

INK, MUTED, PAPER = "#22272e", "#6b7480", "#ffffff"
FLOOR, SOLID = "#f6f1e7", "#c5cad1"
BLUE, GREEN, RED, ORANGE = "#1769d6", "#1a9c4a", "#d92f2f", "#f08c00"
ROOM_TINTS = "#1769d6", "#17b8c4", "#8a5fd6", "#5fb336", "#d65fa8", "#d6b417", "#5f86a8"


def linear(colour: ArrayLike) -> Floats:
    """As a material holds it, from sRGB bytes."""
    level = np.asarray(colour) / 255
    return np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def srgb(colour: ArrayLike) -> Floats:
    """From 0 to 255, as a screen shows a linear colour."""
    level = np.clip(colour, 0, 1)
    return np.round(255 * np.where(level < 0.0031308, 12.92 * level, 1.055 * level ** (1 / 2.4) - 0.055))
