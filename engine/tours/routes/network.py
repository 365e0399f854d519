"""The roadmap of one tour: which corners and further places it needs as nodes."""

import dataclasses
from typing import NamedTuple

import numpy as np

from ...arrays import Ints
from ..places import NO_CORNER, Places
from ..settings import TourSettings
from ..walking.ground import Ground
from ..walking.roadmaps import Roadmap
from .shortest import MOST_TARGETS


class TourNetwork(NamedTuple):
    """A roadmap, with the nodes of the places that the artist asked for and of those that a course needs."""

    roadmap: Roadmap
    asked: Ints
    course_stops: Ints


def turning_corners(ground: Ground, settings: TourSettings) -> list[Ints]:
    """For each layer, where a planned route may turn back: a corner of each triangle, and every reflex one if few."""
    if settings.roadmap != "shortest-path" or sum(len(mesh.corners) for mesh in ground.meshes) > MOST_TARGETS:
        return ground.fisk_corners
    reflex = (np.flatnonzero(mesh.corner_angles() >= np.pi) for mesh in ground.meshes)
    return [np.union1d(*pair) for pair in zip(ground.fisk_corners, reflex, strict=True)]


def build_network(
    ground: Ground, kind: str, asked: Places, course_stops: Places, viewpoints: Places, corners: list[Ints] | None
) -> TourNetwork:
    """The roadmap's `cameras` are all that a route may head for: the course's stops, the viewpoints and the corners."""
    targets = np.concatenate([course_stops, viewpoints])
    on_corner = targets["corner"] != NO_CORNER
    if corners is None:
        corners = [np.empty(0, np.intp)] * len(ground.meshes)
    # Places have corners only on a map of one layer.
    corners = [np.union1d(targets["corner"][on_corner], own) for own in corners]

    # A place may be listed twice, and must be one node.
    spots = np.concatenate([asked, targets[~on_corner]])
    _, firsts, inverse = np.unique(spots, return_index=True, return_inverse=True)
    roadmap = ground.roadmap(kind, corners, spots[firsts])
    nodes = roadmap.stops[inverse]
    asked_nodes, target_nodes = np.split(nodes, [len(asked)])
    roadmap = dataclasses.replace(roadmap, cameras=np.union1d(roadmap.cameras, target_nodes), stops=nodes)
    return TourNetwork(roadmap, asked_nodes, target_nodes[: len(course_stops)])
