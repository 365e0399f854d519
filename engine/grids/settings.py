"""What can be chosen about grids."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..settings import Settings, setting

MAX_SIDE = 4096
_SIDE: dict[str, Any] = {"minimum": 2, "maximum": MAX_SIDE}


class CellKind(NamedTuple):
    name: str
    letters: str
    colour: str
    is_tall: bool = False


TERRAINS = (
    CellKind("Ground", ".G", "#f6f1e7"),
    CellKind("Shallows", "S", "#bfe0f2"),
    CellKind("Water", "W", "#5b9bd5"),
    CellKind("Trees", "T", "#34503a", True),
    CellKind("Wall", "@O", "#5d6672", True),
)


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings(Settings):
    width: int = setting(512, "Width", "How many cells the map is across", **_SIDE, unit="cells")
    height: int = setting(512, "Height", "How many cells the map is down", **_SIDE, unit="cells")
    room: int = setting(16, "Room Size", "For rooms, the cells from one wall to the next", **_SIDE, unit="cells")
    doors: float = setting(0.8, "Doors", "For rooms, the chance that a wall has a door", minimum=0, maximum=1)
    corridor: int = setting(
        4, "Corridor Width", "For a maze, how many cells wide its corridors are", minimum=1, maximum=1024, unit="cells"
    )
    switch: float = setting(
        0.03,
        "Branching",
        "For a maze, the chance at each step of switching to grow a different corridor",
        minimum=0,
        maximum=1,
    )
    blocked: float = setting(
        25.0, "Blocked", "For a random map, the percentage of cells that are blocked", minimum=0, maximum=90, unit="%"
    )


@dataclass(frozen=True, kw_only=True)
class SolveSettings(Settings):
    scenario: str = setting("", "Scenario", "The .scen file. Otherwise the one beside the map, as in NAME.map.scen")
    search: str = setting(
        "fast",
        "Search",
        "How the optimal lengths are found",
        choices={"fast": "On a subgoal graph", "astar": "By plain A*, which also counts the states that it expands"},
    )


@dataclass(frozen=True, kw_only=True)
class ScenarioSettings(Settings):
    pairs: int = setting(
        100_000, "Pairs", "How many random pairs of cells the problems are chosen from", minimum=10, maximum=2_000_000
    )


@dataclass(frozen=True, kw_only=True)
class EditSettings(Settings):
    crop: tuple[int, ...] | None = setting(
        None,
        "Crop",
        "Keep only this box of cells, counted from the top left",
        parts=("X", "Y", "WIDTH", "HEIGHT"),
        kind=int,
        minimum=0,
        unit="cells",
    )
    simplify: int = setting(
        0, "Simplify", "Remove each obstacle that has no more than this many cells", minimum=0, unit="cells"
    )
    size: tuple[int, ...] | None = setting(
        None,
        "Size",
        "Scale the map to this many cells",
        parts=("WIDTH", "HEIGHT"),
        kind=int,
        minimum=1,
        maximum=MAX_SIDE,
        unit="cells",
    )
    largest: bool = setting(False, "Largest Area", "Block all ground but the largest connected area")


@dataclass(frozen=True, kw_only=True)
class ConvertSettings(Settings):
    spacing: float | None = setting(
        None,
        "Spacing",
        "The size of the grid's cells. By default the grid's longer side is 512 cells",
        minimum=1e-9,
        unit="m",
        suggestion=0.25,
    )
    storey: float | None = setting(
        None, "Storey", "Of level geometry, keep only the floor at about this height", unit="m", suggestion=0.0
    )


@dataclass(frozen=True, kw_only=True)
class PathSettings(Settings):
    start: tuple[int, ...] | None = setting(
        None,
        "Start",
        "The cell to start from, counted from the top left. By default one end of the map",
        parts=("X", "Y"),
        kind=int,
    )
    goal: tuple[int, ...] | None = setting(
        None,
        "Goal",
        "The cell to reach, counted from the top left. By default the far end of the map",
        parts=("X", "Y"),
        kind=int,
    )
