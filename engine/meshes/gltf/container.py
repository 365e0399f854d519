"""A .glb or .gltf file as its JSON and the bytes that this points to."""

import base64
import json
import os
import struct
import urllib.parse
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...files import check_file
from ..limits import MAX_GLTF_BYTES

Json = dict[str, Any]

_MAGIC = b"glTF"
_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")
_JSON_CHUNK = b"JSON"
_BINARY_CHUNK = b"BIN\0"

DRACO = "KHR_draco_mesh_compression"
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_UNDERSTOOD = ("KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility")
# These change how a surface is lit or painted, and never where it is.
_ONLY_LOOKS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_", "EXT_lights_")


class Container:
    def __init__(self, path: Path) -> None:
        check_file(path, MAX_GLTF_BYTES)
        self.path = path
        self._buffers: dict[int, memoryview] = {}
        content = memoryview(path.read_bytes())
        # By its first bytes, since people rename one kind as the other.
        chunks = self._chunks(content) if content[:4] == _MAGIC else {_JSON_CHUNK: content}
        self._binary = chunks.get(_BINARY_CHUNK)
        self.document = self._parsed(bytes(chunks.get(_JSON_CHUNK, b"")))
        self._check_extensions()

    def item(self, kind: str, index: Any) -> Json:
        """From one of the file's lists, such as `nodes`."""
        listed = self.document.get(kind, [])
        if type(index) is not int or not 0 <= index < len(listed):
            raise self.damaged(f"it has no entry {str(index)[:20]} among its {kind}")
        return listed[index]

    def view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        is_packed = any(name in view.get("extensions", {}) for name in _MESHOPT)
        if is_packed and "uri" not in self.item("buffers", view["buffer"]) and view["buffer"] > 0:
            raise self.compressed("meshopt")
        buffer = self._buffer(view["buffer"])
        start = view.get("byteOffset", 0)
        stop = start + view["byteLength"]
        if not 0 <= start <= stop <= len(buffer):
            raise self.damaged("its data is cut short")
        return buffer[start:stop]

    def located(self, uri: str) -> bytes | Path:
        """The contents of a data URI, or else the file that it names."""
        if uri.startswith("data:"):
            header, _, data = uri.partition(",")
            return base64.b64decode(data) if header.endswith(";base64") else urllib.parse.unquote_to_bytes(data)
        typed = uri.replace("\\", "/")
        decoded = self.path.parent / urllib.parse.unquote(typed)
        # Some exporters do not encode names, so a percent sign may be the name's own.
        return self.path.parent / typed if not _is_file(decoded) and _is_file(self.path.parent / typed) else decoded

    def damaged(self, fault: str) -> InputError:
        return InputError(f"{self.path.name} cannot be read as glTF: {fault}; export it again.")

    def compressed(self, method: str) -> InputError:
        return InputError(f"{self.path.name} has meshes compressed with {method}; export it without compression.")

    def _chunks(self, content: memoryview) -> dict[bytes, memoryview]:
        if len(content) < _HEADER.size:
            raise self.damaged("it is cut short")
        _, version, length = _HEADER.unpack_from(content)
        self._check_version(str(version))
        if length > len(content):
            raise self.damaged("it is cut short")
        chunks: dict[bytes, memoryview] = {}
        start = _HEADER.size
        # The specification has the JSON first and the binary chunk second, and lets a reader skip any others.
        while start + _CHUNK_HEADER.size <= length and len(chunks) < 2:
            size, kind = _CHUNK_HEADER.unpack_from(content, start)
            start += _CHUNK_HEADER.size
            if kind in chunks:
                break
            chunks[kind] = content[start : start + size]
            start += size
        return chunks

    def _parsed(self, text: bytes) -> Json:
        try:
            document = json.loads(text.rstrip(b"\0").decode("utf-8-sig"))
        except (ValueError, RecursionError):
            raise self.damaged("it does not hold valid JSON in UTF-8") from None
        if not isinstance(document, dict) or "asset" not in document:
            raise self.damaged('it has no "asset"')
        self._check_version(str(document["asset"].get("version", "2")))
        return document

    def _check_version(self, version: str) -> None:
        major = version.partition(".")[0]
        if not major.isdecimal() or len(major) > 1:
            raise self.damaged("its version is unreadable")
        if major != "2":
            raise InputError(f"{self.path.name} is glTF {major}; export it as glTF 2.0.")

    def _check_extensions(self) -> None:
        for name in self.document.get("extensionsRequired", []):
            if name == DRACO:
                raise self.compressed("Draco")
            if name in _MESHOPT:
                raise self.compressed("meshopt")
            if name not in _UNDERSTOOD and not name.startswith(_ONLY_LOOKS):
                raise InputError(
                    f"{self.path.name} needs the glTF extension {name[:60]!r}, which Levelsmith lacks; "
                    "export it without that."
                )

    def _buffer(self, index: int) -> memoryview:
        buffer = self.item("buffers", index)
        if index not in self._buffers:
            self._buffers[index] = self._read_buffer(buffer.get("uri"))
        return self._buffers[index]

    def _read_buffer(self, uri: str | None) -> memoryview:
        if uri is None:
            if self._binary is None:
                raise self.damaged("its binary part is missing")
            return self._binary
        found = self.located(uri)
        if isinstance(found, bytes):
            return memoryview(found)
        if not _is_file(found):
            name = urllib.parse.unquote(uri)[:200]
            raise InputError(f"{self.path.name} needs the file {name!r} beside it; put it back, or export one .glb.")
        check_file(found, MAX_GLTF_BYTES)
        return memoryview(found.read_bytes())


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (it never raises, however odd the name)
