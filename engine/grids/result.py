"""The results of the grid commands."""

from dataclasses import dataclass
from typing import ClassVar

from ..documents import optional
from ..results import Result

GRID_FILE = "grid.map"


@dataclass(frozen=True)
class Metrics:
    """None where the map is too small for a measure."""

    states: int
    max_path: float | None = None
    dimension: float | None = None
    transit_10: float | None = None
    transit_40: float | None = None
    heuristic_accuracy: float | None = None
    expanded: float | None = None


@dataclass(frozen=True, kw_only=True)
class MapMetrics(Metrics):
    map: str
    nearest: str | None
    """The published set that it is most like."""


@dataclass(frozen=True)
class Genre:
    share_expanded: float | None
    dimension: float | None
    transit_10: float | None
    maps: int
    lean: float
    """From 0, as Dragon Age, to 1, as StarCraft."""


@dataclass(frozen=True)
class DimensionLine:
    """How scaling maps changes their dimension."""

    intercept: float
    slope: float
    correlation: float


@dataclass(frozen=True, kw_only=True)
class GridResult(Result):
    COMMANDS = ("grid generate", "grid edit", "grid convert")

    width: int
    height: int
    states: int
    cell_size: float | None = optional()
    top_left: tuple[float, float] | None = optional()
    """Where it lies in the level that it was made from."""


@dataclass(frozen=True, kw_only=True)
class ScenarioResult(Result):
    COMMANDS = ("grid scenarios",)

    problems: int
    buckets: tuple[int, int]
    """The first and the last."""


@dataclass(frozen=True, kw_only=True)
class SolveResult(Result):
    COMMANDS = ("grid solve",)

    problems: int
    solved: int
    differing: int
    """For how many the scenario gives another length."""


@dataclass(frozen=True, kw_only=True)
class PathResult(Result):
    COMMANDS = ("grid path",)

    length: float
    path: list[tuple[int, int]]


@dataclass(frozen=True, kw_only=True)
class MetricsResult(Result):
    COMMANDS: ClassVar[tuple[str, ...]] = ("grid metrics", "grid study")

    mean: Metrics
    nearest: str | None
    share_expanded: float | None
    genre: Genre | None
    maps: list[MapMetrics]
    cell_size: float | None = optional()
    """Of a level's grid."""


@dataclass(frozen=True, kw_only=True)
class GridStudyResult(MetricsResult):
    COMMANDS = ("grid study",)

    scaled_mean: Metrics
    dimension_line: DimensionLine | None
    pairings: list[tuple[str, str, float]]
    """Two sets, and how often k-means puts them together."""
