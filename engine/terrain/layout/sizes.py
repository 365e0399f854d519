"""How much room each region should get."""

import math

import numpy as np
import shapely

from ...errors import NoSolutionError
from ..landforms import landforms
from ..rules.graph import RegionGraph
from ..world import World

# The shares of a region that its children fill: by choice, and at the very most.
_USUAL_FILL = 0.36
_TIGHTEST_FILL = 0.6


class Sizes:
    """Areas in square metres. `wish` is what a region would like, and `need` what set sizes require of it.

    Without a generator, each is the least that its range and its contents allow.
    """

    def __init__(
        self, world: World, graph: RegionGraph, drawn: list[shapely.Polygon], generator: np.random.Generator | None
    ) -> None:
        self._graph = graph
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
                own = drawn[region.drawn].area
            elif kind.relief.size is not None:
                low, high = kind.relief.size
                own = math.pi / 4 * (low + chance * (high - low)) ** 2
                own = max(own, min(set_inside / 0.45, math.pi / 4 * high**2))
            if own is None:
                usual = whole * landforms()[kind.landform]["share"] * (0.6 + 0.8 * chance)
                self.wish[region.id] = max(usual, self.wish[inner].sum() / _USUAL_FILL)
                self.need[region.id] = self.need[inner].sum() / 0.45
            elif set_inside > _TIGHTEST_FILL * own:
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
        spare = max((_USUAL_FILL + 0.06 * (parent == 0)) * area - need.sum(), 0.06 * area)
        extra = np.maximum(wish - need, 0)
        if extra.sum() > spare:
            extra = np.minimum(extra, spare * extra**0.8 / (extra**0.8).sum())
        return dict(zip(inner.tolist(), (need + extra).tolist(), strict=True))
