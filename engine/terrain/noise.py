"""Perlin-type noise with no preferred direction.

Each octave is one band of frequencies, read from a tile of filtered random numbers as in Cook and DeRose's
wavelet noise. Perlin's lattice would line ridges up with the axes. Noise is a function of position, so every
resolution sees the same land.
"""

from functools import cache

import numpy as np

from ..arrays import Floats
from .grid import resample

_TILE = 512
_SAMPLES_PER_WAVE = 6


@cache
def _tile() -> Floats:
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(_TILE, 1 / _SAMPLES_PER_WAVE)] * 2))
    band = np.exp(-(np.log2(frequency + 1e-9) ** 2) / 0.5) / (frequency + 1e-9)
    tile = np.fft.ifft2(band * np.fft.fft2(np.random.default_rng(0).standard_normal((_TILE, _TILE)))).real
    return (tile / tile.std()).astype(np.float32)


def octave(x: Floats, y: Floats, wavelength: float, shift: Floats) -> Floats:
    """(rows, columns) with mean 0 and deviation 1. `shift` is two numbers from 0 to 1."""
    step = _SAMPLES_PER_WAVE / wavelength
    return resample(_tile(), y * step + _TILE * shift[0], x * step + _TILE * shift[1], wrap=True)


def fractal(
    x: Floats,
    y: Floats,
    generator: np.random.Generator,
    scale: float,
    octaves: int,
    persistence: float = 0.5,
    lacunarity: float = 2.0,
    kind: str = "smooth",
    finest: float = 0.0,
) -> Floats:
    """A sum of octaves with mean about 0 and deviation about 1. Waves shorter than `finest` are left out."""
    if kind == "dunes":
        return _dunes(x, y, generator, scale, octaves, persistence, lacunarity, finest)
    total = np.zeros((len(y), len(x)), np.float32)
    for index, shift in enumerate(generator.random((octaves, 2))):
        wavelength = scale / lacunarity**index
        if index and wavelength < finest:
            break
        layer = octave(x, y, wavelength * (1 if kind == "smooth" else 1.6), shift)
        if kind != "smooth":
            np.abs(layer, out=layer)
            layer -= 0.8
            layer *= -1.65 if kind == "ridged" else 1.65
        if kind == "ridged" and index:
            # Crests are rough and valleys smooth (Musgrave's ridged multifractal).
            layer *= np.clip(0.9 + 0.35 * total, 0.15, 1.3)
        layer *= persistence**index
        total += layer
    total /= np.sqrt(sum(persistence ** (2 * index) for index in range(octaves)))
    return total


def _dunes(
    x: Floats,
    y: Floats,
    generator: np.random.Generator,
    scale: float,
    octaves: int,
    persistence: float,
    lacunarity: float,
    finest: float,
) -> Floats:
    """Winding crests across one wind, gentle to windward and steep in the lee, which rise and die away."""
    wind, shifts = generator.uniform(0, 2 * np.pi), generator.random((4, 2))
    phase = ((x * np.cos(wind) + y[:, None] * np.sin(wind)) / (0.55 * scale)).astype(np.float32)
    phase += 0.4 * octave(x, y, 3 * scale, shifts[0]) + 0.13 * octave(x, y, 0.8 * scale, shifts[1])
    phase -= np.floor(phase)
    rise = np.minimum(phase / 0.72, (1 - phase) / 0.28)
    vigour = np.clip(0.8 + 0.4 * octave(x, y, 1.6 * scale, shifts[2]), 0.1, 1.5)
    swell = fractal(x, y, generator, 3.5 * scale, octaves, persistence, lacunarity, finest=finest)
    return 2.2 * vigour * (rise**1.4 - 0.42) + 0.55 * swell
