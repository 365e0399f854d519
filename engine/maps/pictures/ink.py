"""Dark lines on paper whose tone varies, as under a shadow or where rooms are coloured.

Each pixel is judged against the paper around it, which a morphological closing finds.
"""

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from ...arrays import Mask
from ..parts import Parts
from .shapes import BROADEST_WALL, enclosed_shares, grown, is_drawing, opened, rim, sample, span_of
from .strokes import wall_width
from .tones import without_grain

# Tones, of 255.
_LIKE_INK = 30
"""What is this near to the darkest lines is ink, however broad it is."""
_UNEVEN = 20
_FAINTEST_WALL = 60
"""How much darker than its paper a grey wall is, at least."""


def ink_on_uneven_paper(image: Image.Image) -> Mask | None:
    """With row 0 at the bottom. None for any other kind of picture, and for even paper, which needs no such care."""
    small = _reduced(image)
    darkest = _wall_tone(small)
    core = small < darkest + _LIKE_INK
    if rim(core).mean() > 0.2 or not is_drawing(~core):
        return None
    reach = 3 * wall_width(core) + 3
    paper = ndimage.grey_closing(small, reach)
    if not _is_uneven(paper[~core], darkest) or _is_scan(paper, image):
        return None

    # Shrunk a little, so that the bright side of a shadow's edge is never laid over its dark side.
    shrunk = Image.fromarray(ndimage.minimum_filter(paper, 3))
    paper = np.asarray(shrunk.resize(image.size, Image.Resampling.NEAREST))
    tone = _lightness(image)
    levels = np.maximum((np.arange(256) + darkest) / 2, darkest + _LIKE_INK * 0.7).astype(np.uint8)
    ink = tone < levels[paper]
    ink |= _grey_walls(tone < np.maximum(paper, _FAINTEST_WALL) - _FAINTEST_WALL, ink)
    return ink[::-1] if _encloses_rooms(ink) else None


def _wall_tone(small: np.ndarray) -> float:
    """That of the darker lines. The very darkest may be only the lettering."""
    paper = ndimage.grey_closing(small, max(round(BROADEST_WALL * max(small.shape) / 2), 1))
    lines = small[small < (paper + float(np.quantile(small, 0.002))) / 2 - _UNEVEN / 2]
    return float(np.quantile(lines, 0.35)) if len(lines) else 0


def _reduced(image: Image.Image) -> np.ndarray:
    stride = -(-max(image.size) // 1000)
    size = max(image.width // stride, 1), max(image.height // stride, 1)
    return _lightness(image.resize(size, Image.Resampling.NEAREST))


def _lightness(image: Image.Image) -> np.ndarray:
    """The brightest channel, so that a strong colour is never taken for black."""
    first, *others = image.split()
    for channel in others:
        first = ImageChops.lighter(first, channel)
    return without_grain(first)


def _is_uneven(paper: np.ndarray, darkest: float) -> bool:
    """Pale tints are told from ink by one level for the whole picture, too."""
    if not len(paper):
        return False
    dim, bright = np.quantile(paper, [0.01, 0.99])
    return bool(bright - dim > _UNEVEN and np.median(paper) > darkest + 2 * _LIKE_INK)


def _is_scan(paper: np.ndarray, image: Image.Image) -> bool:
    """A plain grey all around, and white within: there the grey is unknown ground, and no paper."""
    low, high = np.quantile(rim(paper), [0.2, 0.8])
    colours = rim(np.asarray(image.resize((64, 64), Image.Resampling.NEAREST).convert("RGB")))
    is_grey = np.median(np.ptp(colours, axis=1)) < _UNEVEN
    return bool(is_grey and high - low < _UNEVEN / 4 and (paper > high + _UNEVEN).mean() > 0.01)


def _grey_walls(marked: Mask, ink: Mask) -> Mask:
    """Long grey bars that join the dark walls, and are about as thick."""
    width = wall_width(ink)
    bars = opened(marked & ~grown(ink, 1), max(3, round(width / 2)))
    parts = Parts(bars)
    if not parts.count:
        return bars
    boxes = parts.boxes()
    is_long = np.append(False, (boxes[:, 2:] - boxes[:, :2]).max(axis=1) > 0.1 * span_of(ink))
    is_joined = parts.touching(grown(ink, 3))
    return grown(parts.cells_of(is_long & is_joined), 2) & marked


def _encloses_rooms(ink: Mask) -> bool:
    """With windows and doors counted as shut."""
    small = sample(grown(ink, max(ink.shape) // 1000))
    return bool(enclosed_shares(ink, door_share=0.2 * span_of(small) / max(small.shape)).sum() > 1.5 * ink.mean())
