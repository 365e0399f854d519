"""The floor that each camera sees, as polygons to draw."""

import math

import numpy as np
import shapely

from ...arrays import as_pairs
from ...maps.model import Area, polygons_of
from ..seeing.clipping import SURE_REACH
from ..seeing.mesh import Viewpoints
from ..tour import Tour
from ..visibility import views_from


def camera_views(tour: Tour) -> list[Area]:
    """On a level with heights, each is the view through the first layer that the camera looks through."""
    cameras, sight = tour.fixed_cameras, tour.sight
    eyes = sight.eyes(cameras.places)
    sheets = sight.mesh.sheet[eyes.triangle]
    own = np.full(len(eyes), len(sight.level.layers))
    np.minimum.at(own, eyes.viewer, sheets)
    first = sheets == own[eyes.viewer]
    views = views_from(sight.mesh, Viewpoints(eyes.points, eyes.viewer[first], eyes.triangle[first])).polygons()
    if sight.reach < math.inf or tour.spread < math.tau:
        turns = np.exp(1j * (cameras.headings[:, None] + cameras.angles[:, None] * np.linspace(-0.5, 0.5, 49)))
        rims = min(sight.reach * SURE_REACH, 2 * sight.mesh.extent) * np.pad(turns, ((0, 0), (1, 0)))
        views = shapely.intersection(views, shapely.make_valid(shapely.polygons(as_pairs(eyes.points[:, None] + rims))))
    return [shapely.MultiPolygon(polygons_of(view)) for view in views]
