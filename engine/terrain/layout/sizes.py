"""How much room each region should get."""

import math

import numpy as np
import shapely

from ...arrays import Floats
from ...errors import NoSolutionError
from ..rules.graph import RegionGraph
from ..settings import NO_EDGE
from ..world import World
from .free_space import map_box

# The shares of a region that its children fill: by choice, and at the very most.
_USUAL_FILL = 0.36
_TIGHTEST_FILL = 0.6
_EDGE_FILL = 0.12
"""What each child that runs off the map adds to both, since it needs no gap on that side."""
_COASTAL_SHARE = 0.5
"""Of a sea's usual size, where it lies beside the land and not around it."""


def width_of(area: float) -> float:
    return 2 * math.sqrt(area / math.pi)


class Sizes:
    """Areas in square metres. `wish` is what a region would like, and `need` what set sizes require of it.

    Without a generator, each is the least that its range and its contents allow. `shrink` scales those with no size.
    """

    def __init__(
        self,
        world: World,
        graph: RegionGraph,
        drawn: list[shapely.Polygon],
        generator: np.random.Generator | None,
        shrink: float = 1.0,
    ) -> None:
        self._graph, self._shrink = graph, shrink
        leaves = [world.types[region.type].placing.edge != NO_EDGE for region in graph.regions]
        self._bonus = [min(_EDGE_FILL * sum(leaves[child] for child in inner), 0.25) for inner in graph.children]
        self.wish, self.need = np.zeros((2, len(graph.regions)))
        self.is_set = np.zeros(len(graph.regions), bool)
        whole = world.climate.extent**2
        for region in reversed(graph.regions):
            kind, inner = world.types[region.type], graph.children[region.id]
            set_inside = sum(self.need[child] for child in inner if graph.regions[child].drawn is None)
            own, chance = None, generator.random() if generator else 0.0
            if region.parent is None:
                own = whole
            elif region.drawn is not None:
                own = (drawn[region.drawn] & map_box(world.climate.extent)).area
            elif kind.relief.size is not None:
                low, high = kind.relief.size
                own = math.pi / 4 * (low + chance * (high - low)) ** 2
                own = max(own, min(set_inside / 0.45, math.pi / 4 * high**2))
            if own is None:
                usual = whole * kind.traits.share * (0.6 + 0.8 * chance)
                if kind.landform == "sea" and leaves[region.id]:
                    usual *= _COASTAL_SHARE
                self.wish[region.id] = max(usual, self.wish[inner].sum() / _USUAL_FILL)
                self.need[region.id] = self.need[inner].sum() / 0.45
            elif set_inside > (_TIGHTEST_FILL + self._bonus[region.id]) * own:
                raise NoSolutionError(
                    f"The sizes set for what lies in {region.name} are too large for it; lower them, "
                    f"or raise {'the extent' if region.parent is None else 'its size'}."
                )
            else:
                self.wish[region.id] = self.need[region.id] = own
                self.is_set[region.id] = True

    def of_children(self, parent: int, area: float) -> dict[int, float]:
        """Regions without a set size shrink to fit, the large more than the small."""
        inner = np.array(self._graph.children[parent])
        wish, need = self.wish[inner], self.need[inner]
        spare = max((_USUAL_FILL + 0.06 * (parent == 0) + self._bonus[parent]) * area - need.sum(), 0.06 * area)
        extra = np.maximum(wish - need, 0)
        if extra.sum() > spare:
            extra = np.minimum(extra, spare * extra**0.8 / (extra**0.8).sum())
        # Towns are small already, and are not what takes the room.
        extra *= np.where(wish > 0.02 * area, self._shrink, 1)
        return dict(zip(inner.tolist(), (need + extra).tolist(), strict=True))

    def of_all(self) -> Floats:
        """If each region gets just what it should."""
        areas = self.wish.copy()
        for parent in (region for region, inner in enumerate(self._graph.children) if inner):
            for child, area in self.of_children(parent, areas[parent]).items():
                areas[child] = area
        return areas
