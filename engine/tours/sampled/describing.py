"""A tour with true sight as a result."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np
import shapely

from ...arrays import Floats, Ints, Mask, as_points
from ...maps.geometry.outlines import outline_of
from ...maps.heights import CellGrid
from ...maps.model import corner_count, polygons_of
from ...maps.result import FloorFigures, LayerOutline, PatchOutline, StoreyFigures
from ...maps.storeys import StoreyCuts
from ...model.routes import Stretch, distances_of
from ...notes import Note
from ...words import figure, plural
from ..output import headline
from ..output.result import GuardWalk, TourResult, UnseenOutline, Viewpoint
from .ground import FloorSamples, SampledGround, spread_over
from .lookout import UNSEEN
from .planning import SampledTour

_HEADING_SAMPLES = 2000
"""So many tell which way a camera has the most to see."""
_HEADINGS = 36
_LENS = 9
"""In those headings."""
_BORDER = 2
"""In samples."""


def storeys_of(ground: SampledGround) -> StoreyCuts:
    samples = ground.samples
    return StoreyCuts(samples.points, samples.areas, ground.spacing, 1.1 * ground.eye_height)


def described(tour: SampledTour, guard_count: int) -> tuple[TourResult, Mask]:
    """Also which samples are unseen."""
    ground, samples = tour.ground, tour.ground.samples
    guards, looks, distances = _shared_out(tour, guard_count)
    order = np.argsort(distances, kind="stable")
    seers = tour.lookout.first_seers(looks[order], np.arange(len(samples)))
    is_unseen = seers == UNSEEN
    area, unseen_area = float(samples.areas.sum()), float(samples.areas[is_unseen].sum())
    shares = np.cumsum(np.bincount(seers[~is_unseen], samples.areas[~is_unseen], len(looks))) / area
    coverage = 1 - unseen_area / area
    reached = area / (area + float(ground.unreached.areas.sum()))

    storeys = storeys_of(ground)
    floor = _floor_figures(ground, storeys)
    unseen = [
        UnseenOutline(storey, shapely.geometry.mapping(part))
        for storey in range(len(storeys))
        for part in polygons_of(_outline(ground, samples, is_unseen & (storeys.of(samples.points[:, 2]) == storey)))
    ]
    some = spread_over(samples.points, _HEADING_SAMPLES)
    views = [some[row] for row in tour.lookout.table(tour.cameras, some)]
    result = TourResult(
        summary=[
            plural(len(tour.cameras), "camera"),
            headline.walked([guard.length for guard in guards]),
            headline.seen(coverage, reached),
            f"Sight sampled every {figure(ground.spacing)} m",
        ],
        notes=[*ground.notes, *tour.notes, *_notes(tour, unseen_area)],
        floor=floor,
        first_guard=guards[0],
        further_guards=guards[1:],
        coverage=coverage,
        reached=reached,
        cameras=ground.nodes[tour.cameras],
        camera_bound=None,
        camera_headings=np.array(
            [_heading(ground, node, seen) for node, seen in zip(tour.cameras, views, strict=True)]
        ),
        camera_angles=np.full(len(tour.cameras), 360.0),
        reveal=np.column_stack([distances[order], shares.clip(max=coverage)]),
        visits=ground.nodes[tour.visits],
        unseen_area=unseen_area,
        unseen=unseen,
        map_summary=[f"{figure(area)} m² of floor in {plural(len(storeys), 'storey')}"],
        eye_height=ground.eye_height,
        radius=ground.radius,
        sight_spacing=round(ground.spacing, 6),
        viewpoints=[_viewpoint(ground, *vista) for vista in tour.vistas],
    )
    return result, is_unseen


def _shared_out(tour: SampledTour, count: int) -> tuple[list[GuardWalk], Ints, Floats]:
    """Each guard's part, cut at the nearest look; and every look's node, and how far its guard has walked."""
    trail = tour.trail
    walked = distances_of(trail.points, trail.stretches)
    at_looks = walked[tour.look_points]
    cuts = [int(np.abs(at_looks - mark).argmin()) for mark in np.linspace(0, walked[-1], count + 1)[1:-1]]
    guards, looks, distances = [], [], []
    for first, last in itertools.pairwise([0, *cuts, len(tour.looks) - 1]):
        own = tour.look_points[first : last + 1]
        start, stop = int(own[0]), int(own[-1])
        moves = [
            dataclasses.replace(one, first=max(one.first - start, 0), last=min(one.last, stop) - start)
            for one in trail.stretches
            if one.first < stop and one.last > start
        ]
        ahead = as_points(trail.points[(own + 1).clip(max=len(walked) - 1), :2] - trail.points[(own - 1).clip(0), :2])
        path, headings = trail.points[start : stop + 1], np.degrees(np.angle(ahead)) % 360
        length = float(walked[stop] - walked[start])
        guards.append(GuardWalk(length, path, trail.points[own], headings, _if_any_leap(moves)))
        looks.append(tour.looks[first : last + 1])
        distances.append(walked[own] - walked[start])
    return guards, np.concatenate(looks), np.concatenate(distances)


def _if_any_leap(moves: list[Stretch]) -> list[Stretch] | None:
    return moves if any(one.move != "walk" for one in moves) else None


def _heading(ground: SampledGround, node: int, seen: Ints) -> float:
    """In degrees: that in which a wide lens takes in the most of these samples."""
    angles = np.angle(as_points(ground.samples.points[seen, :2] - ground.nodes[node, :2]))
    counts = np.bincount(np.rint(angles / math.tau * _HEADINGS).astype(np.intp) % _HEADINGS, minlength=_HEADINGS)
    in_lens = np.convolve(np.tile(counts, 3), np.hanning(_LENS + 2), "same")[_HEADINGS:-_HEADINGS]
    return float(in_lens.argmax() * 360 / _HEADINGS)


def _viewpoint(ground: SampledGround, node: int, seen: Ints) -> Viewpoint:
    x, y, z = ground.nodes[node].round(3).tolist()
    area = float(ground.samples.areas[seen].sum())
    return Viewpoint((x, y, z), _heading(ground, node, seen), round(area, 1), area / float(ground.samples.areas.sum()))


def _outline(ground: SampledGround, samples: FloorSamples, is_chosen: Mask) -> shapely.MultiPolygon:
    middles = as_points(samples.corners[is_chosen, :, :2].mean(axis=1))
    if not len(middles):
        return shapely.MultiPolygon()
    origin = complex(middles.real.min(), middles.imag.min()) - (_BORDER + 0.5) * ground.spacing * (1 + 1j)
    grid = CellGrid(origin, ground.spacing, int(np.ptp(middles.real) / ground.spacing) + 3 * _BORDER)
    return outline_of(np.unique(grid.numbers(middles)), grid, 0.6)


def _floor_figures(ground: SampledGround, storeys: StoreyCuts) -> FloorFigures:
    samples, layers, unreached, corners = ground.samples, [], [], 0
    heights = samples.points[:, 2]
    for storey, height in enumerate(storeys.heights):
        is_own = storeys.of(heights) == storey
        outline = _outline(ground, samples, is_own)
        eyes = heights[is_own] + ground.eye_height
        layers.append(LayerOutline(shapely.geometry.mapping(outline), (float(eyes.min()), float(eyes.max()))))
        corners += corner_count(outline)
        beyond = _outline(ground, ground.unreached, storeys.of(ground.unreached.points[:, 2]) == storey)
        unreached += [PatchOutline(height, shapely.geometry.mapping(part)) for part in polygons_of(beyond)]
    plan = samples.corners[..., :2].reshape(-1, 2)
    figures = StoreyFigures(layers, unreached, (float(heights.min()), float(heights.max())), ground.cell)
    bounds = (*plan.min(axis=0).tolist(), *plan.max(axis=0).tolist())
    return FloorFigures(float(samples.areas.sum()), bounds, corners, storeys=figures)


def _notes(tour: SampledTour, unseen_area: float) -> Iterator[Note]:
    ground = tour.ground
    yield Note(
        "sampled-sight",
        f"Sight is checked at eye height every {figure(ground.spacing)} m, so a smaller nook may go unseen.",
    )
    if len(ground.unreached):
        area = figure(ground.unreached.areas.sum())
        yield Note("unreached", f"{area} m², shown in purple, cannot be reached. To tour it, start there.")
    if not unseen_area:
        return
    area = f"{figure(unseen_area)} m², shown in red,"
    # The share explains only so much of it.
    if unseen_area < 2 * (1 - tour.share) * ground.samples.areas.sum():
        yield Note(
            "unseen",
            f"{area} is not seen. The tour stops at {tour.share:.0%} of what it could see; raise --see.",
        )
    elif tour.is_stranded:
        yield Note(
            "unseen", f"{area} could be seen only from places that the tour could not leave again; an audit shows them."
        )
    else:
        yield Note("unseen", f"{area} is out of sight from the ways that the tour may take.")
