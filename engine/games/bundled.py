"""The bundled keys, gates and other props, as assets."""

from collections import defaultdict
from functools import cache

import numpy as np

from ..arrays import Floats
from ..colours import linear
from ..meshes.model import FileMesh, MeshMaterial, Primitive
from ..stories.pictures.shot import StagePiece
from ..stories.pictures.solids import Colour, Solid, faces_of
from .assembly import Asset, AssetMesh

_ROUGHNESS = 0.6


@cache
def bundled_asset(look: str, colour: str) -> Asset:
    by_colour: dict[Colour, list[Floats]] = defaultdict(list)
    for solid in StagePiece("prop", look, colour).model:
        by_colour[solid.colour].append(_triangles(solid))
    name = f"{look}-{colour.lstrip('#')}" if colour else look
    primitives: list[Primitive] = []
    for paint, triangles in by_colour.items():
        primitives += FileMesh.of_triangles(name, np.concatenate(triangles), _material(paint)).primitives
    return Asset(name, (AssetMesh(name, FileMesh(name, tuple(primitives)), np.eye(4)),))


def _triangles(solid: Solid) -> Floats:
    quads, ends = faces_of(*solid.rings.shape[:2])
    fans = [np.column_stack([np.full(len(end) - 2, end[0]), end[1:-1], end[2:]]) for end in ends]
    return solid.points[np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]], *fans])]


def _material(colour: Colour) -> MeshMaterial:
    return MeshMaterial(
        name=f"Paint {bytes(colour).hex()}", colour=(*linear(colour).tolist(), 1.0), roughness=_ROUGHNESS
    )
