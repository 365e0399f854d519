"""Picture files as upright 8-bit images."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ...errors import InputError
from ...files import check_file
from ..limits import MAX_PICTURE_BYTES, MAX_PIXELS

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM", "TGA")


def open_picture(path: Path) -> Image.Image:
    """The picture in mode L, RGB or RGBA, turned as its camera recorded."""
    check_file(path, MAX_PICTURE_BYTES)
    too_large = InputError(f"{path.name} has more than {MAX_PIXELS:,} pixels (8192 × 8192); scale it down.")
    try:
        # Given a path, Pillow maps a plain TIFF into memory, and takes a turned one's rows for the wrong length.
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            file = Image.open(stream, formats=_FORMATS)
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
        image = image.convert("RGBA")
        return image.convert("RGB") if image.getchannel("A").getextrema() == (255, 255) else image
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode == "1" else "RGB")
