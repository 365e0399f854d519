"""Picture files as upright 8-bit images."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ...errors import InputError
from ..limits import MAX_PIXELS

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "TGA")


def open_picture(path: Path) -> Image.Image:
    """The picture in mode L, RGB or RGBA, turned as its camera recorded."""
    too_large = InputError(f"{path.name} has more than {MAX_PIXELS:,} pixels (8192 × 8192); scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                raise too_large
            file.load()
            ImageOps.exif_transpose(file, in_place=True)
            return _eight_bit(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError(f"{path.name} is damaged or is not a picture; save it again as PNG or JPEG.") from None


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep greys at 255.
        values = np.nan_to_num(np.asarray(image, np.float32))
        white = next((top for top in (1, 255, 1023, 4095, 65535) if values.max() <= top), values.max())
        return Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")
