"""Where a walker can be, and the straight walks between such places."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, Points, as_pairs, as_points, ranges
from ...errors import InputError
from ...maps.model import Area, Layer, Map, polygons_of
from ...words import figure
from ..cameras.fisk import fisk_cameras
from ..limits import MAX_OBSERVATIONS
from ..places import NO_CORNER, Places, places
from ..seeing.mesh import FloorMesh
from .roadmaps import ROADMAPS, Roadmap

# In eye heights. A place is on a layer if the floor is within this of it, which allows for a straight walk over steps.
_HEIGHT_TOLERANCE = 0.5
# A layer's heights are looked up only for places within this of its band, since the look-up is slow.
_BAND_REACH = 2


def with_body(level: Map, radius: float, near: Sequence[float] | None) -> Map:
    """A flat map on which to walk this far from every wall: in the part `near` a point, or else in the largest."""
    if not radius:
        return level
    # A mitre that is cut off at the radius stays outside the circle, where a rounded corner's chords would not.
    parts = polygons_of(level.floor.buffer(-radius * (1 + 1e-9), join_style="mitre", mitre_limit=1.0))
    if not parts:
        widest = shapely.maximum_inscribed_circle(level.floor).length
        raise InputError(f"A body of radius {radius:g} m fits nowhere on this floor; keep it under {figure(widest)} m.")
    if near is None:
        ranks = -shapely.area(parts)
    else:
        links = shapely.shortest_line(parts, shapely.Point(near[:2]))
        walled = ~shapely.covers(level.floor.buffer(radius / 100), links)
        # A part that is behind a wall comes after all that are not, however near it is.
        ranks = shapely.length(links) + np.where(walled, level.floor.length, 0)
    walk = shapely.orient_polygons(parts[int(ranks.argmin())])
    return Map((dataclasses.replace(level.layers[0], walk=walk),))


class Ground:
    """`meshes` has one for each layer's `walk`. It `touches_walls` if all that is seen through can be walked on."""

    def __init__(self, level: Map, seen_through: FloorMesh) -> None:
        self.level = level
        self.extent = seen_through.extent
        self.touches_walls = level.layers[0].walk is level.layers[0].see
        self.meshes = [seen_through] if self.touches_walls else [FloorMesh(layer.walk) for layer in level.layers]
        shapely.prepare([layer.walk for layer in level.layers])

    @cached_property
    def pinches(self) -> Points:
        """Where two walls touch."""
        counted = (np.unique(mesh.corners, return_counts=True) for mesh in self.meshes)
        return np.concatenate([points[wedges > 1] for points, wedges in counted])

    @cached_property
    def fisk_corners(self) -> list[Ints]:
        return [fisk_cameras(mesh) for mesh in self.meshes]

    @cached_property
    def portals(self) -> Places:
        """Points at which a walk passes from layer to layer."""
        spots = places([portal.at for portal in self.level.portals])
        layers = np.array([portal.layers[0] for portal in self.level.portals], np.intp)
        for index in np.unique(layers).tolist():
            own = layers == index
            spots[own] = self.on_layer(index, spots["at"][own])
        return spots

    def corners(self, chosen: Sequence[Ints]) -> Places:
        """These corners of each layer's mesh."""
        found = [self.on_layer(index, self.meshes[index].corners[numbers]) for index, numbers in enumerate(chosen)]
        if self.touches_walls:
            found[0]["corner"] = chosen[0]
        return np.concatenate(found)

    def on_layer(self, index: int, points: Points) -> Places:
        heights = self.level.layers[index].heights
        return places(points, 0.0 if heights is None else heights.at(points))

    def nearest(self, point: Sequence[float]) -> Places:
        """The one place that is nearest to X, Y and perhaps Z."""
        index, (x, y, _) = self.level.nearest(point)
        return self.on_layer(index, self.meshes[index].locate(as_points((x, y))).points)

    def under(self, points: Points, heights: Floats) -> Places:
        """On the floor at about these heights. `z` is NaN where there is none."""
        if self.level.is_flat:
            return places(points)
        spots = places(points, np.nan)
        for _, held, found in self._holders(places(points, heights)):
            spots["z"][held] = found
        return spots

    def has(self, spots: Places) -> Mask:
        """Whether each place is on the ground."""
        on_ground = np.zeros(len(spots), bool)
        for standing in self._standing_on_layers(spots):
            on_ground[standing] = True
        return on_ground

    def is_clear(self, starts: Places, ends: Places) -> Mask:
        """Whether each straight walk stays on the floor."""
        lines = shapely.linestrings(as_pairs(np.stack([starts["at"], ends["at"]], 1)))
        clear = np.zeros(len(ends), bool)
        for layer, held in self._leg_holders(starts, ends):
            clear[held] |= shapely.covers(layer.walk, lines[held])
        if len(self.pinches):
            # The polygon covers a line through a pinch, but nobody can walk there.
            clear[clear] = ~shapely.intersects(shapely.multipoints(as_pairs(self.pinches)), lines[clear])
        return clear

    def stations(self, route: Places, interval: float) -> tuple[Places, Mask]:
        """The places of a route and those at each `interval` along its legs; and which are the former."""
        legs = np.diff(route["at"], append=route["at"][-1])
        counts = np.ceil(np.abs(legs) / interval - 1e-9).clip(1).astype(np.intp)
        if counts.sum() > MAX_OBSERVATIONS:
            raise InputError(f"The tour passes its limit of {MAX_OBSERVATIONS:,} observations; lower the granularity.")
        leg = np.repeat(np.arange(len(route)), counts)
        step = ranges(np.zeros_like(counts), counts)
        stations = route[leg]
        inner = np.flatnonzero(step)
        inner_leg = leg[inner]
        shares = step[inner] * interval / np.abs(legs[inner_leg])
        stations[inner] = self.along(route[inner_leg], route[inner_leg + 1], shares)
        return stations, step == 0

    def along(self, starts: Places, ends: Places, shares: Floats) -> Places:
        """The places at these shares of straight walks."""
        points = starts["at"] + shares * (ends["at"] - starts["at"])
        spots = places(points, starts["z"] + shares * (ends["z"] - starts["z"]))
        if self.level.is_flat:
            return spots
        for layer, held in self._leg_holders(starts, ends):
            assert layer.heights is not None
            found = layer.heights.at(points[held])
            has_floor = ~np.isnan(found)
            spots["z"][held[has_floor]] = found[has_floor]
        return spots

    def secured(self, spots: Places) -> Places:
        """Places that rounding may have put just outside the floor, moved onto it."""
        if self.level.is_flat:
            return places(self.meshes[0].locate(spots["at"]).points)
        return np.concatenate([self.nearest((spot["at"].real, spot["at"].imag, spot["z"])) for spot in spots])

    def roadmap(self, kind: str, corners: Sequence[Ints], stops: Places) -> Roadmap:
        """One network for all layers. Its `cameras` are these corners of each."""
        if not self.level.is_flat:
            return self._layered_roadmap(kind, corners, stops)
        roadmap = ROADMAPS[kind](self.meshes[0], corners[0], stops["at"])
        if self.touches_walls:
            return roadmap
        # A place's corner is one of the mesh that is seen through, and these are of another.
        return dataclasses.replace(roadmap, corners=np.full(len(roadmap.points), NO_CORNER))

    def _layered_roadmap(self, kind: str, corners: Sequence[Ints], stops: Places) -> Roadmap:
        """A roadmap for each layer, with the stops and portals that are on it. Equal nodes then merge and join them."""
        shared = np.unique(np.concatenate([stops, self.portals]))
        nodes = [stops]
        edges = []
        cameras = []
        first_node = len(stops)
        for index, standing in enumerate(self._standing_on_layers(shared)):
            part = ROADMAPS[kind](self.meshes[index], corners[index], shared["at"][standing])
            part_nodes = self.on_layer(index, part.points)
            # Layers may differ a little on the height of a place that they share, and it must be equal to merge.
            part_nodes[part.stops] = shared[standing]
            nodes.append(part_nodes)
            edges.append(part.edges + first_node)
            cameras.append(part.cameras + first_node)
            first_node += len(part_nodes)
        spots, merged = np.unique(np.concatenate(nodes), return_inverse=True)
        joined = np.unique(np.sort(merged[np.concatenate(edges)]), axis=0)
        return Roadmap(
            points=spots["at"],
            corners=spots["corner"],
            edges=joined[joined[:, 0] != joined[:, 1]],
            cameras=merged[np.concatenate(cameras)],
            stops=merged[: len(stops)],
            heights=spots["z"],
        )

    def _standing_on_layers(self, spots: Places) -> Iterator[Ints]:
        """For each layer, the places that are at its height and within its `walk`."""
        x, y = spots["at"].real, spots["at"].imag
        if self.level.is_flat:
            yield np.flatnonzero(shapely.intersects_xy(self.level.layers[0].walk, x, y))
            return
        for layer, held, _ in self._holders(spots):
            yield held[shapely.intersects_xy(layer.walk, x[held], y[held])]

    def _holders(self, spots: Places) -> Iterator[tuple[Layer, Ints, Floats]]:
        """Each layer, the places that have its floor under them, and its heights there."""
        eye = self.level.eye_height
        for layer in self.level.layers:
            assert layer.heights is not None
            near = np.flatnonzero(np.abs(spots["z"] - layer.band[1]) < _BAND_REACH * eye)
            found = layer.heights.at(spots["at"][near])
            held = np.abs(found - spots["z"][near]) < _HEIGHT_TOLERANCE * eye
            yield layer, near[held], found[held]

    def _leg_holders(self, starts: Places, ends: Places) -> Iterator[tuple[Layer, Ints]]:
        """Each layer, and the legs that have its floor under both ends."""
        if self.level.is_flat:
            yield self.level.layers[0], np.arange(len(starts))
            return
        for layer, held, _ in self._holders(np.concatenate([starts, ends])):
            ends_held = np.bincount(held % len(starts), minlength=len(starts))
            yield layer, np.flatnonzero(ends_held == 2)


def lattice(area: Area, spacing: float) -> Points:
    """The points of a triangular lattice that lie in an area."""
    found = [np.empty(0, complex)]
    for part in polygons_of(area):
        left, bottom, right, top = part.bounds
        # It starts a little way in, so that its points do not fall on straight walls.
        rows = np.arange(bottom + spacing / 3, top, spacing * 0.75**0.5)
        # Row by row, so that a thin area that winds through a large box costs little.
        lines = shapely.linestrings(np.stack(np.broadcast_arrays([left, right], rows[:, None]), axis=2))
        runs, row = shapely.get_parts(shapely.intersection(lines, part), return_index=True)
        is_run = ~shapely.is_empty(runs)
        starts, _, ends, _ = shapely.bounds(runs[is_run]).T
        row = row[is_run]
        shift = left + spacing * (0.25 + row % 2 / 2)
        firsts = np.ceil((starts - shift) / spacing).astype(np.intp)
        counts = np.floor((ends - shift) / spacing).astype(np.intp) + 1 - firsts
        found.append(np.repeat(shift + 1j * rows[row], counts) + spacing * ranges(firsts, counts))
    points = np.concatenate(found)
    return points[shapely.contains_xy(area, points.real, points.imag)]
