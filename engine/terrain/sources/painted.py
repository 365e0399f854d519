"""A painted world map: which type each of its pixels shows, and a world for a picture that has none yet."""

import colorsys
from collections import Counter
from pathlib import Path

import numpy as np
import tomlkit
from PIL import Image, ImageColor
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...maps.pictures.opening import open_picture
from ..settings import Climate
from .patches import PATCH_SIZE, patches_of, root_kind

_SAME_COLOUR = 42.0
"""How far two colours may be apart, over red, green and blue from 0 to 255, and be one paint."""
_MOST_PAINTS = 12
_LEAST_SHARE = 0.00012
_EVEN = 24.0
"""A pixel whose neighbours differ by more is on an edge, a line or a letter, and has no paint of its own."""
_WATERS = ("sea", "lake")


def read_colours(path: Path) -> Floats:
    """(PATCH_SIZE, PATCH_SIZE, 3), stretched to a square. What is transparent is white."""
    picture = open_picture(path).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    # A small picture's pixels are blocks of paint, which blending would give rims of other colours.
    method = Image.Resampling.NEAREST if max(picture.size) <= PATCH_SIZE else Image.Resampling.BOX
    return np.asarray(flat.resize((PATCH_SIZE, PATCH_SIZE), method), np.float32)


def painted_kinds(colours: Floats, paints: list[str]) -> tuple[Ints, float]:
    """The number of each pixel's paint, and the share of the picture that has none of them."""
    table = np.array([ImageColor.getrgb(paint) for paint in paints], np.float32)
    distances = np.stack([np.linalg.norm(colours - paint, axis=2) for paint in table])
    is_even, is_known = _is_even(colours), distances.min(axis=0) < 1.5 * _SAME_COLOUR
    if not (is_even & is_known).any():
        return np.zeros(colours.shape[:2], np.intp), 1.0
    nearest = ndimage.distance_transform_edt(~(is_even & is_known), return_distances=False, return_indices=True)
    return distances.argmin(axis=0)[tuple(nearest)], float((is_even & ~is_known).mean())


def world_for(path: Path) -> str:
    """The TOML of a world with a type for each colour, named for what that colour usually shows."""
    colours = read_colours(path)
    paints = _paints(colours)
    if len(paints) < 2:
        raise InputError(f"{path.name} shows no regions in plain colours; paint each kind of region in one colour.")
    if all(np.ptp(ImageColor.getrgb(paint)) < 8 for paint in paints) and len(paints) > 3:
        raise InputError(
            f"{path.name} is all greys, as a height map is; name it in a world's [ground], or paint it in colours."
        )
    kinds, _ = painted_kinds(colours, paints)
    shares = np.bincount(kinds.ravel(), minlength=len(paints)) / kinds.size
    on_rim = set(np.concatenate([*kinds[[0, -1]], *kinds.T[[0, -1]]]).tolist())
    landforms = [
        _landform_of(paint, share, number in on_rim)
        for number, (paint, share) in enumerate(zip(paints, shares, strict=True))
    ]
    is_water = [landform in _WATERS for landform in landforms]
    dry = [number for number in np.argsort(-shares).tolist() if not is_water[number]]
    if dry and not {"land", "desert"} & set(landforms):
        landforms[dry[0]] = "land"
    seen: Counter[str] = Counter()
    names = []
    for landform in landforms:
        seen[landform] += 1
        names.append(landform if seen[landform] == 1 else f"{landform} {chr(ord('a') + seen[landform] - 1)}")
    root = root_kind(kinds, is_water)
    extent = Climate().extent
    patches = patches_of(kinds, is_water, root, extent)
    used = sorted({root} | {patch.kind for patch in patches}, key=lambda one: one != root)
    regions = {names[one]: {"paint": paints[one]} for one in used}
    if any(landforms[patch.kind] == "sea" and patch.is_inland(extent) for patch in patches):
        regions["lake" if "lake" not in regions else "pond"] = {}
    heading = (
        "# Each type takes its regions from the picture. Rename a type, or give it a landform, to change what it is.\n"
    )
    return heading + tomlkit.dumps({"root": names[root], "map": path.resolve().as_posix(), "regions": regions})


def _is_even(colours: Floats) -> Mask:
    spread = ndimage.maximum_filter(colours, (3, 3, 1)) - ndimage.minimum_filter(colours, (3, 3, 1))
    return spread.max(axis=2) < _EVEN * max(1, float(np.median(spread)) / 6)


def _paints(colours: Floats) -> list[str]:
    """The commonest colour, then the commonest of those unlike it, and so on. Thin lines are no paint."""
    left = ndimage.uniform_filter(colours, (3, 3, 1))[ndimage.binary_opening(_is_even(colours))]
    paints: list[str] = []
    while len(left) > _LEAST_SHARE * PATCH_SIZE**2 and len(paints) < _MOST_PAINTS:
        bins = (left // 16).astype(int) @ [256, 16, 1]
        colour = np.median(left[bins == np.bincount(bins).argmax()], axis=0)
        is_alike = np.linalg.norm(left - colour, axis=1) < _SAME_COLOUR
        if is_alike.sum() > _LEAST_SHARE * PATCH_SIZE**2:
            paints.append("#" + bytes(colour.round().astype(np.uint8)).hex())
        left = left[~is_alike]
    return paints


def _landform_of(paint: str, share: float, is_on_rim: bool) -> str:
    """As an atlas has them."""
    hue, saturation, value = colorsys.rgb_to_hsv(*np.divide(ImageColor.getrgb(paint), 255))
    hue *= 360
    if saturation > 0.12 and 170 <= hue <= 265:
        return "sea" if is_on_rim else "lake"
    if saturation < 0.2:
        return "city" if value < 0.25 and share < 0.02 else "land" if share > 0.4 else "mountain"
    if 65 <= hue < 170:
        return "forest" if value < 0.5 else "land"
    if 38 <= hue < 65 and value > 0.7:
        return "desert"
    return "mountain" if 15 <= hue < 65 or share > 0.05 else "city"
