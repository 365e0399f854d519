"""The ground that a layout's modules cover, seen from above."""

from collections.abc import Iterable

import numpy as np
import shapely

from ...arrays import Floats, Ints
from ...maps.model import Area
from ...model.layout import Layout


class Footprints:
    """Each array has an entry for each placement: its polygon, and the (2, 3) corners of its box."""

    def __init__(self, layout: Layout) -> None:
        self.shapes = np.array([_footprint(placement.hulls) for placement in layout.placements], object)
        self.boxes = np.array([placement.box for placement in layout.placements])

    def between(self, placements: Ints, low: float, high: float) -> Area:
        """Of those placements whose top is above `low`, and whose bottom is below `high`."""
        bottoms, tops = self.boxes[placements, :, 2].T
        return shapely.union_all(self.shapes[placements[(bottoms < high) & (tops > low)]])


def _footprint(hulls: Iterable[Floats]) -> Area:
    outlines = [shapely.multipoints(hull[:, :2]).convex_hull for hull in hulls]
    return shapely.union_all([outline for outline in outlines if outline.area] or [shapely.Polygon()])
