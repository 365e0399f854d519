"""The outlines that the artist drew: checked, and sorted into what lies in what."""

import shapely

from ...errors import InputError
from ...maps.model import polygons_of
from ...maps.repair import solid
from ..world import World


def drawn_shapes(world: World) -> list[shapely.Polygon]:
    half = world.climate.extent / 2
    shapes = []
    for number, outline in enumerate(world.outlines, 1):
        parts = polygons_of(solid(shapely.Polygon(outline.points)))
        body = max(parts, key=lambda part: part.area, default=None)
        if body is None or body.area < 0.95 * sum(shapely.area(parts)):
            raise InputError(f"Drawn outline {number} ({outline.type}) must enclose one area without crossing itself.")
        if not shapely.box(-half, -half, half, half).contains_properly(body):
            raise InputError(f"Drawn outline {number} ({outline.type}) must lie within {half:g} m of the middle.")
        shapes.append(shapely.Polygon(body.exterior))
    return shapes


def nesting_of(world: World) -> dict[int, int | None]:
    """For each drawn outline, the smallest one around it."""
    shapes = drawn_shapes(world)
    nesting: dict[int, int | None] = dict.fromkeys(range(len(shapes)))
    pairs = shapely.STRtree(shapes).query(shapes, "intersects").T.tolist() if shapes else []
    for inner, outer in sorted(pairs, key=lambda pair: -shapes[pair[1]].area):
        if shapes[outer].contains_properly(shapes[inner]):
            nesting[inner] = outer
        elif inner != outer and not shapes[inner].contains_properly(shapes[outer]):
            first, second = sorted((inner + 1, outer + 1))
            raise InputError(f"Drawn outlines {first} and {second} cross; keep them apart, or one inside the other.")
    return nesting
