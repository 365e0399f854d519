"""What the artist has sculpted and painted, kept apart from the terrain so that it can be laid over another."""

import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..arrays import Floats, Mask
from ..errors import InputError
from ..files import MEGABYTE, check_file
from ..formats import LAYERS_FORMAT
from .grid import picked, resized, resized_bytes
from .rasters import NUMPY_FAULTS
from .settings import MAX_SIZE

COLOUR = "Colour"
MASK_PREFIX = "mask_"
_MOST_BYTES = 512 * MEGABYTE
_FAULTS = (*NUMPY_FAULTS, KeyError, TypeError, AttributeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Paint:
    values: np.ndarray
    """Bytes, with a last axis of 3 for colours. They count only where it `is_painted`."""
    is_painted: Mask

    def over(self, generated: np.ndarray) -> np.ndarray:
        size = len(generated)
        is_painted = picked(self.is_painted, size)
        return np.where(
            is_painted[..., None] if generated.ndim == 3 else is_painted, resized_bytes(self.values, size), generated
        )

    def after(self, earlier: "Paint | None") -> "Paint":
        if earlier is None:
            return self
        size = max(len(self.values), len(earlier.values))
        return Paint(
            self.over(resized_bytes(earlier.values, size)),
            picked(self.is_painted, size) | picked(earlier.is_painted, size),
        )


@dataclass(frozen=True)
class Layers:
    """Each has the size of the finest mesh that it was made on, and is stretched over the map."""

    sculpt: Floats | None = None
    """Metres that are added to the ground."""
    paints: dict[str, Paint] = field(default_factory=dict)
    """By the name of the mesh's attribute."""

    def __bool__(self) -> bool:
        return self.sculpt is not None or bool(self.paints)

    def sculpt_at(self, size: int) -> Floats | None:
        return None if self.sculpt is None else resized(self.sculpt, size)

    def painted(self, name: str, generated: np.ndarray) -> np.ndarray:
        return self.paints[name].over(generated) if name in self.paints else generated

    def after(self, earlier: "Layers | None") -> "Layers":
        """Both as one."""
        earlier = earlier or Layers()
        sculpts = [one for one in (earlier.sculpt, self.sculpt) if one is not None]
        size = max(map(len, sculpts), default=0)
        sculpt = np.sum([resized(one, size) for one in sculpts], axis=0) if sculpts else None
        paints = {name: paint.after(earlier.paints.get(name)) for name, paint in self.paints.items()}
        return Layers(sculpt, earlier.paints | paints)


def write_layers(layers: Layers, file: Path) -> None:
    # Paints go by number, since a type's name may be no name for a file.
    arrays: dict = {"format": LAYERS_FORMAT.version, "names": np.array(list(layers.paints), str)}
    if layers.sculpt is not None:
        arrays["sculpt"] = layers.sculpt
    for number, paint in enumerate(layers.paints.values()):
        arrays |= {f"values_{number}": paint.values, f"painted_{number}": paint.is_painted}
    np.savez_compressed(file, **arrays)


def read_layers(file: Path) -> Layers:
    check_file(file, _MOST_BYTES)
    damaged = InputError(f"{file.name} is damaged, or holds no layers of a terrain; export the terrain again.")
    try:
        with file.open("rb") as opened, np.lib.npyio.NpzFile(opened) as arrays:
            LAYERS_FORMAT.current({"format": arrays["format"].item()}, file.name)
            sculpt = arrays["sculpt"].astype(np.float32) if "sculpt" in arrays else None
            paints = {
                name: Paint(arrays[f"values_{number}"].astype(np.uint8), arrays[f"painted_{number}"].astype(bool))
                for number, name in enumerate(arrays["names"].tolist())
            }
    except _FAULTS:
        raise damaged from None
    tables = [paint.is_painted for paint in paints.values()] + ([] if sculpt is None else [sculpt])
    is_square = all(table.ndim == 2 and 1 < table.shape[0] == table.shape[1] <= MAX_SIZE for table in tables)
    fits = all(paint.values.shape == paint.is_painted.shape + (3,) * (name == COLOUR) for name, paint in paints.items())
    if not (is_square and fits and (sculpt is None or np.isfinite(sculpt).all())):
        raise damaged
    return Layers(sculpt, paints)
