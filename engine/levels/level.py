"""A whole level: what each tool made of it, and the result that sums them up."""

import dataclasses
from dataclasses import dataclass
from typing import NamedTuple

from ..dungeons.result import DungeonResult, rooms_and_passages
from ..grids.result import MetricsResult
from ..notes import Note, distinct
from ..stories.result import StoryResult
from ..tours.output import headline
from ..tours.output.result import TourResult
from ..words import plural
from .findings import LevelFinding
from .locks.describing import describe
from .locks.proving import Proof
from .result import LevelResult

_MOST_FAULTS = 5


class JumpCheck(NamedTuple):
    """What the audit of a player who jumps has found."""

    summary: list[str]
    faults: list[LevelFinding]
    """Those that can spoil a game."""


@dataclass(frozen=True)
class WholeLevel:
    title: str
    proof: Proof
    dungeon: DungeonResult
    tour: TourResult
    grid: MetricsResult
    story: StoryResult
    findings: list[LevelFinding]
    jumps: JumpCheck | None = None

    def result(self) -> LevelResult:
        verdict, tour = describe(self.proof), self.tour
        assert tour.locks is not None and tour.reached is not None
        summary = [
            *verdict.summary,
            rooms_and_passages(self.proof.design),
            headline.walked([tour.first_guard.length]),
            headline.seen(tour.coverage, tour.reached, len(tour.locks.locked_rooms)),
        ]
        figures = vars(self.dungeon.figures) | verdict.figures | vars(self.grid.mean)
        figures |= {
            "tour_length": tour.first_guard.length,
            "coverage": tour.coverage,
            "reached": tour.reached,
            "cameras": len(tour.cameras),
            "locked_rooms": len(tour.locks.locked_rooms),
            "steps": self.story.steps,
            "floor_area": tour.floor.area,
        }
        notes = distinct([*verdict.notes, *self.dungeon.notes, *tour.notes, *self.story.notes])
        if self.jumps:
            summary.append(
                f"With jumps, {plural(len(self.jumps.faults), 'fault') if self.jumps.faults else 'no faults'}"
            )
            notes[:0] = [Note("audit", f"{one.title}. {one.text}") for one in self.jumps.faults[:_MOST_FAULTS]]
        return LevelResult(
            **vars(dataclasses.replace(verdict, summary=summary, notes=notes, figures=figures)),
            title=self.title,
            audit=self.jumps.summary if self.jumps else None,
            pieces=tour.locks.pieces,
            locked_rooms=tour.locks.locked_rooms,
            locked_doors=tour.locks.locked_doors,
        )
