"""A picture's brightness, and the levels that part its tones (Otsu, 1979)."""

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from .shapes import rim, sample

_LEVELS = np.arange(256)


def brightness(image: Image.Image, by_colour: bool) -> np.ndarray:
    """(rows, columns) bytes with row 0 at the bottom, smoothed if the picture is grainy.

    With `by_colour`, colours that differ in hue but hardly in brightness are told apart too.
    """
    grey = image.convert("L")
    if by_colour and image.mode == "RGB":
        grey = _main_colour_axis(image) or grey
    return without_grain(grey)[::-1]


def without_grain(grey: Image.Image) -> np.ndarray:
    tone = np.asarray(grey)
    if min(tone.shape) > 128:
        grain = np.median(np.abs(np.diff(tone[:: len(tone) // 100].astype(float))))
        if grain > 0.2 * sample(tone).std():
            return np.asarray(grey.filter(ImageFilter.GaussianBlur(1)))
    return tone


def _main_colour_axis(image: Image.Image) -> Image.Image | None:
    """The picture along the direction in which its colours vary most, if brightness misses that."""
    colours = np.asarray(image.resize((256, 256), Image.Resampling.NEAREST), float)
    listed = colours.reshape(-1, 3)
    variances, axes = np.linalg.eigh(np.cov(listed.T))
    if variances[-1] < 100 or variances[-1] < 20 * (listed @ [0.299, 0.587, 0.114]).var():
        return None
    axis = axes[:, -1] * (1 if rim(colours @ axes[:, -1]).mean() < (listed @ axes[:, -1]).mean() else -1)
    low, high = (listed @ axis).min(), (listed @ axis).max()
    return image.convert("L", tuple(np.append(axis, -low) * 255 / (high - low)))


def tone_levels(values: np.ndarray) -> list[float]:
    """The levels between the distinct tones among these bytes: none, one or two."""
    counts = np.bincount(values.ravel(), minlength=256).astype(float)
    used = np.flatnonzero(counts)
    if len(used) < 2 or used[-1] - used[0] < 8:
        return []
    totals, sums = np.append(0, np.cumsum(counts)), np.append(0, np.cumsum(counts * _LEVELS))
    # score[a, b] is what the class of levels a to b - 1 adds to the variance between classes.
    sizes = totals - totals[:, None]
    score = np.where(sizes > 0, (sums - sums[:, None]) ** 2 / np.maximum(sizes, 1), -np.inf)
    single = [int(np.argmax(score[0] + score[:, -1]))]
    cuts = single
    if len(used) > 2:
        both = score[0][:, None] + score + score[:, -1]
        low, high = map(int, np.unravel_index(np.argmax(both), both.shape))
        cuts = [low] * _has_valley(counts, 0, low, high) + [high] * _has_valley(counts, low, high, 256)
    return [(used[used < cut][-1] + used[used >= cut][0]) / 2 for cut in cuts or single]


def has_two_tones(values: np.ndarray, level: float) -> bool:
    return _has_valley(np.bincount(values.ravel(), minlength=256).astype(float), 0, int(level) + 1, 256)


def _has_valley(counts: np.ndarray, start: int, cut: int, end: int) -> bool:
    """Whether the classes on each side of the cut are separate heaps, not one heap cut in two."""
    density = ndimage.gaussian_filter1d(counts, 3)
    peaks = density * (counts > 0)
    darker, lighter = start + peaks[start:cut].argmax(), cut + peaks[cut:end].argmax()
    return bool(density[darker : lighter + 1].min() < 0.5 * min(density[darker], density[lighter]))
