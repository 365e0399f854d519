"""A layout as the walker finds it."""

import dataclasses
from dataclasses import dataclass
from functools import partial

from ...maps.geometry.columns import FINEST
from ...maps.geometry.portals import Layered, Pieces
from ...maps.geometry.settings import FloorSettings
from ...maps.model import Patch
from ...meshes.limits import check_count
from ...model.geometry import Geometry
from ...model.layout import Layout
from ...model.markers import marks_at_door
from ...notes import Note, distinct
from ...progress import Progress, portion, silent
from ...threads import mapped
from ...words import figure
from ..marking import DoorwaySizes, doorway_sizes
from .crossings import crossings_of
from .doorways import LEAF, shut
from .footprints import Footprints
from .measuring import MeasuredSection, Measurer
from .passages import Passage, judge_passages
from .rooms import RoomFloor, room_floors
from .sections import Section, sections_of

_KIT_CELL = 1 / 18
"""A share of the headroom that is fine enough for the doorways of most kits, and three times as quick as the finest."""
_MANY_LEDGES = 0.05
"""A share of the floor that is more than furniture accounts for."""
_SECTIONS_AT_ONCE = 2
"""Each takes about 300 MB."""


@dataclass(frozen=True)
class Survey:
    settings: FloorSettings
    layered: Layered
    """All floor that a doorway leads to, with every door open."""
    ledges: list[Patch]
    """The other floor."""
    rooms: list[RoomFloor]
    passages: list[Passage]
    sections: list[list[int]]
    """The rooms of each."""
    cell: float
    """The coarsest that was used."""
    radius: float
    narrowest_gap: float
    """The width that a doorway needs, where it was measured most finely."""
    doorway_sizes: DoorwaySizes
    notes: list[Note]

    def without_ledges(self) -> "Survey":
        """For a whole level, where the top of a fountain is no fault. Many ledges get a note."""
        area = sum(patch.area for patch, _ in self.ledges)
        notes = list(self.notes)
        if area > _MANY_LEDGES * sum(layer.floor.area for layer in self.layered.layers):
            text = f"No doorway leads to {figure(area)} m² of ledges. A tour of the dungeon shows them in purple."
            notes.append(Note("ledges", text))
        return dataclasses.replace(self, ledges=[], notes=notes)

    def doors(self, verdict: str) -> list[int]:
        return [door for door, passage in enumerate(self.passages) if passage.verdict == verdict]


def survey(
    layout: Layout,
    geometry: Geometry,
    settings: FloorSettings,
    radius: float | None = None,
    progress: Progress = silent,
) -> Survey:
    """Measure the floors, and try each passage. One is called blocked only once the finest cells have found it so."""
    settings.check_combination()
    footprints = Footprints(layout)
    sections = sections_of(layout, geometry, footprints, settings.cell or _KIT_CELL * settings.headroom)
    check_count("A part of the dungeon", max(int(geometry.sizes[section.instances].sum()) for section in sections))
    measurer = Measurer(layout, geometry, footprints, radius)
    stage = portion(progress, 0, 0.9)
    if len(sections) == 1:
        measured = [measurer.measure(sections[0], settings, _KIT_CELL, stage)]
    else:
        measure = partial(measurer.measure, settings=settings, finest=_KIT_CELL, progress=silent)
        measured = mapped(measure, sections, stage, "Measuring the level", _SECTIONS_AT_ONCE)
    marked = [number for number, door in enumerate(layout.design.doors) if marks_at_door(door)]
    sizes = doorway_sizes(layout, geometry, marked)
    found = _judged(layout, footprints, measurer, sections, measured, settings, sizes)

    doubtful = {room for door in found.doors("blocked") for room in layout.design.doors[door].ends}
    finest = dataclasses.replace(settings, cell=None)
    again = [
        number
        for number, section in enumerate(sections)
        if not doubtful.isdisjoint(section.rooms) and measured[number].cell > 1.001 * FINEST * settings.headroom
    ]
    for number in again:
        progress(0.95, "Measuring narrow doorways again")
        measured[number] = measurer.measure(sections[number], finest, FINEST, silent)
    return _judged(layout, footprints, measurer, sections, measured, settings, sizes) if again else found


def _judged(
    layout: Layout,
    footprints: Footprints,
    measurer: Measurer,
    sections: list[Section],
    measured: list[MeasuredSection],
    settings: FloorSettings,
    sizes: DoorwaySizes,
) -> Survey:
    layered = measurer.joined(sections, measured, settings)
    pieces = Pieces(shut(layered, layout.doorways, "feet", LEAF * settings.headroom, settings))
    crossings = crossings_of(layout.doorways, pieces, settings)
    rooms = room_floors(layout, footprints, layered, pieces, crossings, settings)
    return Survey(
        settings=settings,
        layered=layered,
        ledges=[patch for one in measured for patch in one.ledges],
        rooms=rooms,
        passages=judge_passages(layout, pieces, crossings, rooms, settings),
        sections=[section.rooms for section in sections],
        cell=max(one.cell for one in measured),
        radius=min(one.radius for one in measured),
        narrowest_gap=min(one.narrowest_gap for one in measured),
        doorway_sizes=sizes,
        notes=distinct(note for one in measured for note in one.notes),
    )
