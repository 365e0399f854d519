"""Deciding which pixels are floor.

The tone along the picture's rim is the background. What stands on it is either walls, which are thin
and enclose rooms, or the floor itself, which is broad.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from ...arrays import Mask
from ...errors import InputError
from ..settings import MapSettings
from .ink import ink_on_uneven_paper
from .shapes import contact, enclosed_shares, is_boxy, is_lines, is_tiled, largest_part_share, rim, sample, thick_share
from .tones import brightness, has_two_tones, tone_levels


def floor_mask(image: Image.Image, settings: MapSettings, pick: tuple[float, float] | None) -> Mask:
    """(rows, columns) with row 0 at the bottom. `pick` is in pixels."""
    alpha = np.asarray(image.getchannel("A"))[::-1] if image.mode == "RGBA" else None
    opaque = None if alpha is None else alpha > alpha.max() // 2
    if opaque is not None and opaque.all():
        image, opaque = image.convert("RGB"), None
    if settings.floor in ("opaque", "transparent"):
        if opaque is None:
            raise InputError("The picture has no transparent parts; set Floor to auto, light or dark.")
        return opaque if settings.floor == "opaque" else ~opaque

    is_automatic = settings.floor == "auto" and settings.threshold is None
    ink = ink_on_uneven_paper(image) if is_automatic and opaque is None else None
    if ink is not None:
        return ~ink
    tone = brightness(image, by_colour=is_automatic)
    level = None if settings.threshold is None else 255 * settings.threshold
    if opaque is not None:
        return _with_transparency(tone, opaque, level, settings.floor)
    levels = tone_levels(tone if tone.size < 2**22 else tone[::3, ::3]) if level is None else [level]
    if not levels:
        raise InputError("The picture has no floor: it is all one tone.")
    if settings.floor != "auto":
        return tone > levels[-1] if settings.floor == "light" else tone <= levels[0]
    dark, light = tone <= levels[0], tone > levels[-1]
    middle_is_grid = len(levels) > 1 and is_lines(~(dark | light)) and is_tiled(light)
    mask = _of_two_tones(~dark) if len(levels) == 1 or middle_is_grid else _of_three_tones(dark, light)
    return mask if pick is None else _under_pick(mask, tone, levels, pick)


def _of_two_tones(light: Mask) -> Mask:
    if rim(light).mean() > 0.5:
        return ~light if _is_silhouette(~light) else light
    return ~light if _is_line_drawing(light) else light


def _is_silhouette(figure: Mask) -> bool:
    """One broad piece. A plain block is an obstacle, and a block with a cave or a maze in it is rock."""
    if thick_share(figure, 0.02) < 0.5 or largest_part_share(figure) < 0.7:
        return False
    share, hollow = sample(figure).mean(), enclosed_shares(figure).max()
    if is_boxy(figure):
        return share > 0.25 and hollow < 0.2 * share and thick_share(figure, 0.1) > 0.3
    return hollow < (0.6 if thick_share(figure, 0.1) > 0.3 else 0.2) * share


def _is_line_drawing(figure: Mask) -> bool:
    return is_lines(figure) and enclosed_shares(figure).sum() > 2.5 * sample(figure).mean()


def _of_three_tones(dark: Mask, light: Mask) -> Mask:
    middle = ~(dark | light)
    middle_share, light_share = sample(middle).mean(), sample(light).mean()
    background = np.argmax([rim(tone).sum() for tone in (dark, middle, light)])
    if background == 2:
        if _is_walled_in(middle, dark):
            return ~dark
        rooms = enclosed_shares(~light).sum()
        if middle_share > 3 * rooms and middle_share > sample(dark).mean() / 2 and not _is_line_drawing(~light):
            return middle
        # Broad tints are coloured rooms; thin ones are grey walls or soft edges.
        return _of_two_tones(~dark if thick_share(middle, 0.05) > 0.5 else light)
    if background == 1:
        # A scan: grey is unknown. Or a drawing on grey paper, with white lines or none to speak of.
        if sample(dark).mean() > 3 * light_share and is_lines(light) and not is_lines(dark):
            return dark  # A scan in negative.
        white_lines = sample(dark).mean() < light_share / 20 and _is_line_drawing(light)
        return middle if light_share < 0.01 or white_lines else light
    if _is_line_drawing(~dark):
        return ~light if _is_line_drawing(light) else dark
    if is_lines(light) and middle_share > 2 * light_share:
        return ~light if _is_walled_in(middle, light) else middle
    # The middle tone is wall if it keeps one bright floor from the void. Otherwise it is more floor.
    walled = light_share > 0.35 * middle_share and largest_part_share(light) > 0.6 and contact(light, dark) < 0.3
    return light if walled or is_lines(middle) else ~dark


def _is_walled_in(tint: Mask, ink: Mask) -> bool:
    """Whether this is a drawing whose rooms are all of one tint. Its symbols are then read like any other's."""
    share = sample(tint).mean()
    return is_lines(ink) and share > 2 * sample(ink).mean() and 0.9 * share < enclosed_shares(ink).sum() < 1.1 * share


def _with_transparency(tone: np.ndarray, opaque: Mask, level: float | None, floor: str) -> Mask:
    if not opaque.any():
        raise InputError("The picture has no floor: it is wholly transparent.")
    painted = tone[opaque]
    levels = tone_levels(painted) if level is None else [level]
    if floor != "auto":
        cut = levels[-1 if floor == "light" else 0] if levels else 127.5
        return opaque & (tone > cut if floor == "light" else tone <= cut)
    if levels:
        dark, light = opaque & (tone <= levels[0]), opaque & (tone > levels[0])
        inked = has_two_tones(painted, levels[0]) and tone[dark].mean() < 0.4 * tone[light].mean()
        if (inked or level is not None) and not _is_line_drawing(opaque) and not is_lines(light):
            return light
    if rim(opaque).mean() > 0.5:
        return ~opaque if np.median(painted) < 64 else opaque
    walls = _is_line_drawing(opaque) or (np.median(painted) < 64 and not _is_silhouette(opaque))
    return ~opaque if walls else opaque


def _under_pick(mask: Mask, tone: np.ndarray, levels: list[float], pick: tuple[float, float]) -> Mask:
    """The tone that was picked, if it was judged a wall but is the lightest, or forms a large room of its own."""
    row, column = int(pick[1] // 1), int(pick[0] // 1)
    if not (0 <= row < mask.shape[0] and 0 <= column < mask.shape[1]) or mask[row, column]:
        return mask
    classes = np.digitize(np.arange(256), levels, right=True).astype(np.uint8)[tone]
    picked = classes == classes[row, column]
    if classes[row, column] == len(levels) and not _is_line_drawing(picked):
        return picked
    labels = ndimage.label(picked)[0]
    room = labels == labels[row, column]
    large = sample(room).mean() > max(0.1, sample(mask).mean() / 3)
    return picked if large and rim(room).mean() < 0.1 and thick_share(room, 0.06) > 0.5 else mask
