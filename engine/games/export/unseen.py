"""The meshes of an export that are never drawn: collision and the navmesh."""

import numpy as np

from ...arrays import Floats
from ...meshes.model import FileMesh, MeshMaterial, Primitive
from ..collision.shapes import shape_around
from ..gates import Gate
from ..navigation.navmesh import Navmesh
from ..player import Player

UNSEEN = MeshMaterial(name="Unseen", colour=(0.0, 1.0, 0.0, 0.0), alpha_mode="MASK", is_unseen=True)
"""Wholly clear, so that a viewer which knows nothing of markers still shows the level as it should look."""
_DOOR_THICKNESS = 0.1
"""In heights of the player."""


def unseen_mesh(name: str, triangles: Floats) -> FileMesh:
    return FileMesh.of_triangles(name, triangles, UNSEEN)


def navmesh_mesh(name: str, navmesh: Navmesh) -> FileMesh:
    return FileMesh(name, (Primitive(navmesh.points, navmesh.corners, UNSEEN),))


def barrier_of(gate: Gate, player: Player) -> Floats:
    """The triangles of a box that fills the doorway, in the gate's own space."""
    half = np.array([gate.hatch_length or _DOOR_THICKNESS * player.height, gate.width]) / 2
    corners = [[x, y, z] for x in (-half[0], half[0]) for y in (-half[1], half[1]) for z in (0, gate.height)]
    return shape_around(np.transpose(corners), 0, is_plain=True).triangles()
