"""A surveyed layout as a floor to tour, and what its locks add to the tour's result."""

import dataclasses
from dataclasses import dataclass

from ...model.layout import Layout
from ...model.markers import Marker
from ...notes import Note
from ...tours.output.result import LockFigures
from ...tours.settings import TourSettings
from ...tours.tour import Tour
from ...tours.touring import FloorToTour, Toured
from ..marking import markers_of
from ..walking.survey import Survey
from .events import events_along
from .reach import TourReach, course_through, floor_within, reach_of

_LOCKS_IGNORED = Note(
    "locks-ignored", "The locks are ignored, since a tour that follows them cannot use your strategy, stops or guards."
)


@dataclass(frozen=True)
class LayoutToTour:
    floor: FloorToTour
    layout: Layout
    reach: TourReach
    markers: list[Marker]

    def finished(self, toured: Toured) -> Toured:
        """With the keys and doors that the tour of this floor met, if it went by them."""
        if self.floor.course is None:
            return toured
        layout = dataclasses.replace(self.layout, design=self.reach.design)
        markers = [marker for marker in self.markers if marker.room not in layout.design.ids(self.reach.missed)]
        assert isinstance(toured.tour, Tour)
        events = events_along(toured.tour.patrols[0].path, layout, markers, self.floor.eye_height)
        locks = LockFigures(events, self.reach.shut_doors, layout.design.ids(self.reach.missed), self.markers)
        return dataclasses.replace(toured, result=dataclasses.replace(toured.result, locks=locks))


def layout_to_tour(
    layout: Layout,
    survey: Survey,
    settings: TourSettings,
    ignores_locks: bool = False,
    goes_to_goal: bool = False,
    near: tuple[float, ...] | None = None,
) -> LayoutToTour:
    """The route goes from key to door if there are locks, or if it `goes_to_goal` anyway, unless the settings steer it.

    It begins at the design's start, unless the settings have their own or it is to be `near` another point.
    """
    design = layout.design
    is_free = settings.is_free and near is None
    heeds_locks = is_free and not ignores_locks
    reach = reach_of(design if heeds_locks else design.unlocked(), survey)
    floor = floor_within(reach, layout, survey, settings.start or near, sees_through_doors=ignores_locks)
    if near and not settings.start:
        floor = dataclasses.replace(floor, start=floor.map.nearest(near)[1])
    # The plain planner takes all rooms at once, which only one section is small enough for.
    if is_free and (reach.design.restricts or goes_to_goal or len(survey.sections) > 1):
        floor = dataclasses.replace(floor, course=course_through(reach, layout, survey))
    if design.restricts and not is_free and not ignores_locks:
        described = dataclasses.replace(floor.described, notes=[*floor.described.notes, _LOCKS_IGNORED])
        floor = dataclasses.replace(floor, described=described)
    return LayoutToTour(floor, layout, reach, markers_of(layout, survey))
