"""Materials and their pictures, as they go into a glTF file."""

import io
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..model import MeshMaterial, Texture
from .container import Json

_SIGNATURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}


class MaterialWriter:
    """Each file of a kit has its own copy of what they all share. Equal ones are stored once."""

    def __init__(self, add: Callable[..., int], add_view: Callable[[bytes], int]) -> None:
        self._add = add
        self._add_view = add_view
        self._known: dict[tuple[str, str], int] = {}
        self._images: dict[bytes | Path, int | None] = {}
        self.extensions: set[str] = set()
        self.missing: list[str] = []
        """The names of the materials that lost a picture, since it could not be read."""
        self.rename: Callable[[str], str] = str

    def index(self, material: MeshMaterial, uv_sets: int) -> int:
        """For a mesh with this many sets of UVs. A picture that needs another is left out."""
        keys = self._resolved(material.stored or _keys_of(material), uv_sets, material.name)
        return self._once("materials", keys | {"name": self.rename(material.name or "Material")})

    def _once(self, kind: str, keys: Json) -> int:
        likeness = kind, json.dumps(keys, sort_keys=True)
        if likeness not in self._known:
            self._known[likeness] = self._add(kind, **keys)
        return self._known[likeness]

    def _resolved(self, keys: Mapping[str, Any], uv_sets: int, name: str) -> Json:
        """With this file's number for each texture."""
        resolved: Json = {}
        for key, value in keys.items():
            if not isinstance(value, Mapping) or key == "extras":
                resolved[key] = value
            elif not isinstance(texture := value.get("index"), Texture):
                resolved[key] = self._resolved(value, uv_sets, name)
            elif texture.uv_set < uv_sets and (number := self._texture(texture, name)) is not None:
                resolved[key] = self._resolved({**value, "index": number}, uv_sets, name)
        self.extensions.update(resolved.get("extensions", ()))
        return resolved

    def _texture(self, texture: Texture, name: str) -> int | None:
        image = None if texture.picture is None else self._image(texture.picture)
        if image is None:
            self.missing.append(name)
            return None
        sampler = {"sampler": self._once("samplers", dict(texture.sampler))} if texture.sampler else {}
        return self._once("textures", {"source": image} | sampler)

    def _image(self, picture: bytes | Path) -> int | None:
        if picture not in self._images:
            content = _png_or_jpeg(picture)
            if content is not None and content not in self._images:
                kind = next(kind for start, kind in _SIGNATURES.items() if content.startswith(start))
                self._images[content] = self._add("images", bufferView=self._add_view(content), mimeType=kind)
            self._images[picture] = None if content is None else self._images[content]
        return self._images[picture]


def _png_or_jpeg(picture: bytes | Path) -> bytes | None:
    """glTF has no other kinds."""
    from PIL import Image

    try:
        content = picture if isinstance(picture, bytes) else picture.read_bytes()
        image = Image.open(io.BytesIO(content))
        if content.startswith(tuple(_SIGNATURES)):
            return content
        converted = io.BytesIO()
        image.convert("RGBA").save(converted, "PNG")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return converted.getvalue()


def _keys_of(material: MeshMaterial) -> Json:
    """For one that did not come from glTF."""
    surface: Json = {
        "baseColorFactor": np.clip(material.colour, 0, 1).tolist(),
        "metallicFactor": float(np.clip(material.metallic, 0, 1)),
        "roughnessFactor": float(np.clip(material.roughness, 0, 1)),
    }
    if material.picture is not None:
        surface["baseColorTexture"] = {"index": Texture(material.picture)}
    return {
        "pbrMetallicRoughness": surface,
        "emissiveFactor": np.clip(material.emission, 0, 1).tolist(),
        "alphaMode": material.alpha_mode,
        "doubleSided": material.is_double_sided,
    }
