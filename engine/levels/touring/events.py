"""What happens along a tour's path: each key that is taken, each locked door that is opened, and each goal."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial import KDTree

from ...model.layout import Layout
from ...model.markers import FOE_KINDS, Marker
from ...tours.output.result import TourEvent
from ...tours.places import Places, coordinates, distances_along
from .ways import crossings

_WITHIN_REACH = 0.25
"""In eye heights: how near the path must come to a thing."""


def events_along(path: Places, layout: Layout, markers: Sequence[Marker], eye: float) -> list[TourEvent]:
    """They are read off the path itself, so none that the walker meets is left out."""
    events = [*_things_taken(path, markers, eye), *_doors_opened(path, layout, eye)]
    return sorted(events, key=lambda event: (event.distance, event.does == "open"))


def _things_taken(path: Places, markers: Sequence[Marker], eye: float) -> Iterator[TourEvent]:
    distances, bends = distances_along(path), KDTree(coordinates(path))
    for marker in markers:
        is_wanted = marker.door is None and marker.kind not in (*FOE_KINDS, "start")
        if (
            is_wanted
            and marker.room is not None
            and (near := bends.query_ball_point(marker.position, _WITHIN_REACH * eye))
        ):
            yield TourEvent(
                does="reach" if marker.kind == "goal" else "take",
                label=marker.label,
                room=marker.room,
                distance=round(float(distances[min(near)]), 2),
            )


def _doors_opened(path: Places, layout: Layout, eye: float) -> Iterator[TourEvent]:
    design, distances = layout.design, distances_along(path)
    locked = [number for number, door in enumerate(design.doors) if door.keys and layout.doorways[number].is_upright]
    legs, doors = crossings(path[:-1], path[1:], [layout.doorways[door] for door in locked], eye)
    used: set[tuple[int, str]] = set()
    for leg, index in sorted(zip(legs.tolist(), doors.tolist(), strict=True)):
        door, doorway = locked[index], layout.doorways[locked[index]]
        tail, head = ((coordinates(path[leg : leg + 2]) - doorway.at)[:, :2] @ doorway.outward[:2]).tolist()
        # A doorway faces out of its second room.
        ends = design.doors[door].ends if tail > head else design.doors[door].ends[::-1]
        arc = design.ways.get((door, ends[0]))
        if arc and (keys := [key for key in arc.keys if (door, key) not in used]):
            used.update((door, key) for key in keys)
            distance = float(np.interp(tail / (tail - head), [0, 1], distances[leg : leg + 2]))
            room, to = design.ids(ends)
            yield TourEvent(does="open", label=",".join(keys), room=room, to=to, distance=round(distance, 2))
