"""The paper's experiment: each strategy from each camera, with one factor varied at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from ...arrays import Floats, as_pairs
from ...maps.model import Map, corner_count
from ...progress import Progress, silent
from ..limits import check_corners
from ..places import distances_along
from ..routes.strategies import STRATEGIES, walk_greedily
from ..seeing.coverage import Memory
from ..seeing.sight import Sight
from ..settings import TourSettings
from ..walking.ground import Ground
from ..walking.roadmaps import ROADMAPS
from ..walking.walker import Walker, look_interval

VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "triangulation roadmap": {"roadmap": "triangulation"},
    "all nodes as targets": {"target": "all"},
    "double granularity": {"granularity": 2},
    "triple granularity": {"granularity": 3},
}
START_KINDS = ("central", "between", "extreme")


@dataclass(frozen=True)
class Run:
    """`by_position` and `by_roadmap` are each one of START_KINDS."""

    variant: str
    strategy: str
    start: tuple[float, float]
    by_position: str
    by_roadmap: str
    length: float
    reveal: Floats

    def distance_to(self, share: float) -> float:
        return float(self.reveal[np.argmax(self.reveal[:, 1] >= share), 0])


def study(floor: shapely.Polygon, most_starts: int, seed: int = 0, progress: Progress = silent) -> Iterator[Run]:
    check_corners(corner_count(floor))
    sight = Sight(Map.flat(floor))
    mesh, ground = sight.mesh, Ground(sight.level, sight.mesh)
    cameras = ground.fisk_corners[0]
    roadmaps = {name: build(mesh, cameras, None) for name, build in ROADMAPS.items()}
    starts = np.sort(np.random.default_rng(seed).permutation(len(cameras))[:most_starts])
    points, ways = as_pairs(mesh.corners[cameras[starts]]), roadmaps["shortest-path"]
    by_position = _kinds(np.linalg.norm(points - np.reshape(floor.bounds, (2, 2)).mean(axis=0), axis=1))
    by_roadmap = _kinds(np.array([ways.routes_from(int(node))[0].mean() for node in ways.cameras[starts]]))
    memory: Memory = {}
    for number, start in enumerate(starts):
        for variant, changes in VARIANTS.items():
            for strategy in STRATEGIES:
                progress(number / len(starts), f"Start {number + 1} of {len(starts)}")
                settings = TourSettings(strategy=strategy, **changes)
                roadmap = roadmaps[settings.roadmap]
                walker = Walker(ground, sight, look_interval(ground, roadmap, settings.granularity), memory=memory)
                walk_greedily(walker, roadmap, int(roadmap.cameras[start]), settings, silent)
                (x, y), walked = points[number].tolist(), distances_along(walker.stations()[0])
                kinds, reveal = (by_position[number], by_roadmap[number]), np.column_stack([walked, walker.shares])
                yield Run(variant, strategy, (x, y), *kinds, float(walked[-1]), reveal)


def _kinds(remoteness: Floats) -> list[str]:
    """The least remote fifth is central, and the most remote fifth extreme."""
    ranks = (remoteness.argsort(kind="stable").argsort() + 0.5) / len(remoteness)
    return [START_KINDS[index] for index in np.searchsorted([0.2, 0.8], ranks)]
