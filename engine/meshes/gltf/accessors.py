"""glTF's typed arrays, whether packed, interleaved, quantized or sparse."""

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError
from ..limits import MAX_NUMBERS
from .container import Container, Json

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    def __init__(self, file: Container) -> None:
        self._file = file
        self._decoded: dict[int, np.ndarray] = {}
        self._numbers = 0

    def count(self, index: int) -> int:
        """Of its rows, without decoding them."""
        count = self._file.item("accessors", index)["count"]
        if type(count) is not int or count < 0:
            raise self._file.damaged(f"accessor {index} has no count")
        return count

    def floats(self, index: int, *widths: int) -> Floats:
        """(count, width), for one of these widths."""
        values = self._rows(index, widths)
        if values.dtype.kind in "iu" and self._file.item("accessors", index).get("normalized"):
            # A signed type has one more value below zero than above it.
            return np.maximum(values / np.iinfo(values.dtype).max, -1.0)
        return values.astype(float)

    def integers(self, index: int, width: int) -> Ints:
        values = self._rows(index, (width,))
        if values.dtype.kind != "u":
            raise self._file.damaged(f"accessor {index} should hold whole numbers")
        return values.astype(np.intp)

    def _rows(self, index: int, widths: tuple[int, ...]) -> np.ndarray:
        accessor = self._file.item("accessors", index)
        width = _WIDTHS.get(accessor["type"], 0)
        if width not in widths:
            raise self._file.damaged(f"accessor {index} is of the wrong type")
        count = self.count(index)
        # Each use makes a copy, so each use counts.
        self._numbers += count * width
        if self._numbers > MAX_NUMBERS:
            raise InputError(f"{self._file.path.name} is past the limit of {MAX_NUMBERS:,} numbers; export less of it.")
        if index not in self._decoded:
            self._decoded[index] = self._decode(accessor, count, width)
        return self._decoded[index]

    def _decode(self, accessor: Json, count: int, width: int) -> np.ndarray:
        component = np.dtype(_COMPONENTS[accessor["componentType"]])
        if "bufferView" in accessor:
            values = self._stored(accessor, component, count, width)
        else:
            values = np.zeros((count, width), component)
        if sparse := accessor.get("sparse"):
            index_type = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._stored(sparse["indices"], index_type, sparse["count"], 1)[:, 0]
            values = values.copy()
            values[rows] = self._stored(sparse["values"], component, sparse["count"], width)
        return values

    def _stored(self, place: Json, component: np.dtype, count: int, width: int) -> np.ndarray:
        """The rows at this `bufferView` and `byteOffset`, without copying them."""
        view = self._file.view(place["bufferView"])
        row_size = width * component.itemsize
        stride = self._file.item("bufferViews", place["bufferView"]).get("byteStride") or row_size
        start = place.get("byteOffset", 0)
        if count == 0:
            return np.zeros((0, width), component)
        if start < 0 or stride < row_size or start + (count - 1) * stride + row_size > len(view):
            raise self._file.damaged("its data is cut short")
        return np.ndarray((count, width), component, view, start, (stride, component.itemsize))
