"""The results of a proof and of a whole level."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from ..documents import optional
from ..exports import LevelExport
from ..model.design import Arc, Design, RoomId, door_ids
from ..model.markers import Marker
from ..notes import Note
from ..results import SCENE_FOLDER, Result
from ..tours.output.result import ShutDoor

REPORT_FILE = "report.html"
FIRST_LOOK = f"{SCENE_FOLDER}/first-look"
"""The dungeon alone, as soon as it is built."""
DUNGEON_FOLDER = "dungeon"
TOUR_FOLDER = "tour"
GRID_FOLDER = "grid"
STORY_FOLDER = "story"
AUDIT_FOLDER = "audit"
"""Each holds the result of that tool."""
REVIEW_FILE = "review.json"
DESIGN_FILE = "design.json"
"""What the editor's jobs hand to it: the proof of an edit, and a graph that is opened."""
FROM_PLAN_FILE = "from-plan"
"""Beside a design that was opened from a plan, whose file must never be saved over with a graph."""
TRAP_NOTE = "trap"
_MOST_PRINTED = 8


@dataclass(frozen=True)
class TrapFigures:
    kind: Literal["keys", "one-way"]
    door: list[RoomId]
    way: list[RoomId]
    shortest: bool
    message: str
    door_id: str | None = optional()


@dataclass(frozen=True)
class FootFigures:
    """What the walker found of the passages as they were built. Each is given by its two rooms."""

    verdict: Literal["walked", "not checked on foot"]
    """Of the solution."""
    blocked: list[list[RoomId]]
    unchecked: list[list[RoomId]]


@dataclass(frozen=True)
class ChartedKey:
    key: str
    room: RoomId
    behind: str | None
    """The id of the last locked door on the way to it."""
    opens: list[str]


@dataclass(frozen=True)
class ChartedLock:
    door: str
    rooms: list[RoomId]
    keys: list[str]
    behind: str | None


@dataclass(frozen=True)
class KeyChart:
    keys: list[ChartedKey]
    locks: list[ChartedLock]
    goal_behind: str | None


@dataclass(frozen=True)
class PacingStep:
    """One room of the solution. Its fight and its rewards count only the first time."""

    room: RoomId
    is_new: bool
    opens: list[str]
    """The keys that open the door into it."""
    fight: str
    rewards: list[str]


@dataclass(frozen=True, kw_only=True)
class ProofResult(Result):
    COMMANDS: ClassVar[tuple[str, ...]] = ("locks", "level")

    solvable: bool = True
    """A level that is not gets no result, but for the editor's review."""
    solution: list[RoomId]
    solution_doors: list[str] | None = optional()
    """The id of each door on the way, since two rooms may have several."""
    shortest: bool
    traps: list[TrapFigures]
    exhaustive: bool
    warnings: list[str]
    figures: dict[str, float | None]
    """By name, for a batch to sort by."""
    advice: list[Note] | None = optional()
    key_chart: KeyChart | None = optional()
    pacing: list[PacingStep] | None = optional()
    """The first release stored none of these three."""
    on_foot: FootFigures | None = optional()
    graph: dict[str, Any] | None = optional()
    """As a graph's file has it, where no dungeon's result does."""

    def printed_lines(self) -> Iterable[str]:
        advice = self.advice or []
        yield from (f"Advice: {note.text}" for note in advice[:_MOST_PRINTED])
        if len(advice) > _MOST_PRINTED:
            yield f"Advice: {len(advice) - _MOST_PRINTED:,} more in result.json."

    def way_through(self, design: Design) -> list[Arc]:
        """Its solution. The first release stored only the rooms, and had one door between any two."""
        doors = self.solution_doors or [door_ids([pair])[0] for pair in itertools.pairwise(self.solution)]
        arcs = {(design.doors[arc.door].id, design.rooms[arc.tail].id): arc for arc in design.arcs}
        return [arcs[door, room] for door, room in zip(doors, self.solution, strict=False)]


@dataclass(frozen=True, kw_only=True)
class LevelResult(ProofResult):
    COMMANDS = ("level", "playable")

    title: str
    export: LevelExport | None = optional()
    audit: list[str] | None = optional()
    """The summary of the audit in its folder, which is made for a player who jumps or drops."""
    pieces: list[Marker]
    locked_rooms: list[RoomId]
    locked_doors: list[ShutDoor]
