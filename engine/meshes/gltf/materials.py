"""glTF's materials: what a preview shows of each, and all its keys for an export."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ..model import MeshMaterial, Texture
from .container import Container, Json

_DEEPEST_TEXTURE = 4


@dataclass(frozen=True)
class UvMapping:
    """How a material's picture lies on a mesh."""

    attribute: str
    linear: Floats
    offset: Floats

    def applied(self, stored: Floats) -> Floats:
        """glTF measures down from a picture's top, and we measure up from its bottom."""
        return (stored @ self.linear.T + self.offset) * [1, -1] + [0, 1]


def read_material(file: Container, index: int) -> tuple[MeshMaterial, UvMapping]:
    keys = file.item("materials", index)
    surface = keys.get("pbrMetallicRoughness", {})
    texture = surface.get("baseColorTexture", {})
    material = MeshMaterial(
        name=str(keys.get("name", "")),
        colour=_numbers(surface.get("baseColorFactor", [1, 1, 1, 1]), 4),
        picture=_picture(file, texture["index"]) if texture else None,
        metallic=float(surface.get("metallicFactor", 1)),
        roughness=float(surface.get("roughnessFactor", 1)),
        emission=_numbers(keys.get("emissiveFactor", [0, 0, 0]), 3),
        alpha_mode=str(keys.get("alphaMode", "OPAQUE")),
        is_double_sided=bool(keys.get("doubleSided")),
        extras=extras_of(keys),
        stored=_with_textures(file, keys),
    )
    return material, mapping_of(texture)


def _with_textures(file: Container, keys: Json, depth: int = 0) -> Json:
    """glTF and its extensions all end the name of a texture's key in `Texture`."""
    stored = {}
    for key, value in keys.items():
        if isinstance(value, dict) and key.endswith("Texture") and "index" in value:
            sampler = file.item("textures", value["index"]).get("sampler")
            uv_set = int(mapping_of(value).attribute.removeprefix("TEXCOORD_"))
            wrapping = {} if sampler is None else file.item("samplers", sampler)
            stored[key] = value | {"index": Texture(_picture(file, value["index"]), wrapping, uv_set)}
        elif isinstance(value, dict) and key != "extras" and depth < _DEEPEST_TEXTURE:
            stored[key] = _with_textures(file, value, depth + 1)
        else:
            stored[key] = value
    return stored


def mapping_of(texture: Json) -> UvMapping:
    moved = texture.get("extensions", {}).get("KHR_texture_transform", {})
    cos = math.cos(moved.get("rotation", 0))
    sin = math.sin(moved.get("rotation", 0))
    linear = np.array([[cos, sin], [-sin, cos]]) * _numbers(moved.get("scale", [1, 1]), 2)
    attribute = f"TEXCOORD_{moved.get('texCoord', texture.get('texCoord', 0))}"
    return UvMapping(attribute, linear, np.array(_numbers(moved.get("offset", [0, 0]), 2)))


def extras_of(keys: Json) -> Json:
    """The specification allows any value, but only a table has names for us to read."""
    extras = keys.get("extras")
    return extras if isinstance(extras, dict) else {}


def _picture(file: Container, index: int) -> bytes | Path | None:
    texture = file.item("textures", index)
    source = texture.get("source", texture.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
    if source is None:
        return None
    image = file.item("images", source)
    return bytes(file.view(image["bufferView"])) if "bufferView" in image else file.located(image["uri"])


def _numbers(values: list[float], count: int) -> tuple[float, ...]:
    return tuple(np.array(values, float).reshape(count).tolist())
