"""What result.json says of an audit. Points are X, Y and Z in metres."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ..arrays import Floats
from ..colours import BLUE, GREEN, ORANGE, RED
from ..documents import optional
from ..model.kit import Vector
from ..model.routes import Stretch
from ..results import Result
from ..words import plural

AUDIT_ARRAYS = "audit.npz"
"""The floors as a scene shows them, and from where to look at each finding and marker."""
LEVEL_ARRAY = "level.npy"
"""The level's triangles, for a scene that has no level of its own."""
AUDIT_REPORT = "report.html"
FINDINGS_FILE = "findings.txt"
_MOST_PRINTED = 12

FindingKind = Literal[
    "unfinishable", "skip", "trap", "locked-out", "pit", "out-of-reach", "way-out", "marker", "choke", "sight-line"
]
"""In the order in which they are listed."""
MEASURES: tuple[FindingKind, ...] = ("choke", "sight-line")
"""These are no faults, and need not be accepted."""
COLOURS: dict[FindingKind, str] = {
    "unfinishable": "#d92f2f",
    "skip": "#e8710a",
    "trap": "#d92f2f",
    "locked-out": "#9c5bd6",
    "pit": "#d92f2f",
    "out-of-reach": "#9c5bd6",
    "way-out": "#d6249f",
    "marker": "#8a5a18",
    "choke": "#00969b",
    "sight-line": "#6d8a00",
}
MOVE_COLOURS = {"walk": BLUE, "jump": ORANGE, "drop": RED, "link": GREEN}


@dataclass(frozen=True)
class NearMiss:
    """The nearest that the player comes to getting across."""

    cause: Literal["ledge", "gap", "drop", "slope", "wall", "low", "narrow", "hazard", "blocked"]
    needs: float
    """What the level asks, in metres; or in degrees for a slope."""
    has: float
    """What the player can do, or takes up."""
    text: str
    start: Vector
    end: Vector


@dataclass(frozen=True, kw_only=True)
class AuditFinding:
    id: str = ""
    """The same in the next audit, for as long as the place is. It is what a designer accepts."""
    kind: FindingKind
    title: str
    text: str
    position: Vector
    size: float
    """The radius of a ball that holds it."""
    subject: str | None = optional()
    """The name of the marker or door that it is about."""
    area: float | None = optional()
    width: float | None = optional()
    length: float | None = optional()
    miss: NearMiss | None = optional()
    route: Floats | None = optional()
    moves: list[Stretch] | None = optional()
    points: Floats | None = optional()
    """The two ends of a sight line or a choke point, or places along an open edge."""
    accepted: bool = False

    @property
    def spoils_the_game(self) -> bool:
        """A ledge out of reach does not, and may be scenery."""
        return self.kind not in (*MEASURES, "out-of-reach", "marker")

    @property
    def is_open(self) -> bool:
        return self.kind not in MEASURES and not self.accepted


@dataclass(frozen=True, kw_only=True)
class MarkerReach:
    name: str
    kind: str
    reached: bool
    returns: bool
    position: Vector
    length: float | None = optional()
    route: Floats | None = optional()
    moves: list[Stretch] | None = optional()
    route_back: Floats | None = optional()
    moves_back: list[Stretch] | None = optional()
    """Only where the way there cannot simply be walked back."""
    exposure: float | None = optional()


@dataclass(frozen=True)
class Skip:
    door: str
    route: Floats
    moves: list[Stretch]


@dataclass(frozen=True)
class Pit:
    position: Vector
    area: float


@dataclass(frozen=True)
class SightAnswer:
    viewer: str
    target: str
    sees: bool
    distance: float
    blocked_at: Vector | None


@dataclass(frozen=True, kw_only=True)
class AuditResult(Result):
    COMMANDS = ("audit",)

    markers: list[MarkerReach]
    finishable: bool | None
    skips: list[Skip]
    pits: list[Pit]
    findings: list[AuditFinding]
    player: dict[str, float]
    start: Vector
    cell: float
    reached_area: float
    storeys: list[float]
    """The height of each plan's main floor."""
    sight_spacing: float
    """Between the places from which sight was sampled."""
    sees: list[SightAnswer] = field(default_factory=list)

    @property
    def open_findings(self) -> list[AuditFinding]:
        return [finding for finding in self.findings if finding.is_open]

    def printed_lines(self) -> Iterable[str]:
        for finding in self.open_findings[:_MOST_PRINTED]:
            yield f"{finding.title}, at {', '.join(str(round(part)) for part in finding.position)}. {finding.text}"
        if (more := len(self.open_findings) - _MOST_PRINTED) > 0:
            yield f"{AUDIT_REPORT} and {FINDINGS_FILE} have {plural(more, 'more finding')}."
        for one in self.sees:
            yield f"{one.viewer} {'sees' if one.sees else 'does not see'} {one.target}, {one.distance:.1f} m away."

    def failure(self) -> str | None:
        if not self.settings.get("strict") or not self.open_findings:
            return None
        count = len(self.open_findings)
        return (
            f"{plural(count, 'finding')} {'is' if count == 1 else 'are'} not accepted, such as "
            f"{self.open_findings[0].id}. "
            f"Mend the level, or copy lines of {FINDINGS_FILE} to the file of accepted findings."
        )
