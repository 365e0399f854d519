"""Results as they lie in their folders."""

from pathlib import Path

from ..audits.result import AuditResult
from ..dungeons.result import DungeonResult
from ..errors import InputError
from ..exports import ExportResult
from ..grids.result import GridResult, GridStudyResult, MetricsResult, PathResult, ScenarioResult, SolveResult
from ..levels.result import DUNGEON_FOLDER, LevelResult, ProofResult
from ..maps.result import MapResult
from ..results import RESULT_FILE, Result
from ..stories.result import StoryResult
from ..terrain.result import TerrainResult
from ..tours.output.result import FilmResult, StudyResult, TourResult
from .batches.result import BatchResult

_CLASSES = (
    MapResult,
    TourResult,
    StudyResult,
    FilmResult,
    GridResult,
    ScenarioResult,
    SolveResult,
    PathResult,
    MetricsResult,
    GridStudyResult,
    TerrainResult,
    DungeonResult,
    StoryResult,
    ProofResult,
    LevelResult,
    ExportResult,
    AuditResult,
    BatchResult,
)
"""A class comes after the one that it extends, so each command gets the last that reads it."""
_CLASS_OF: dict[str, type[Result]] = {command: kind for kind in _CLASSES for command in kind.COMMANDS}


def is_result(path: Path) -> bool:
    return path.name == RESULT_FILE or (path / RESULT_FILE).is_file()


def open_result(path: Path) -> Result:
    """In the class of the command that made it."""
    return _CLASS_OF.get(Result.read(path).command, Result).read(path)


def dungeon_in(path: Path, advice: str) -> DungeonResult:
    """From the result of a dungeon, or of a whole level. `advice` says what to give in place of any other."""
    command = Result.read(path).command
    if command == "level":
        return DungeonResult.read((path if path.is_dir() else path.parent) / DUNGEON_FOLDER)
    if command != "dungeon":
        raise InputError(f"{path} is not the result of a dungeon; {advice}.")
    return DungeonResult.read(path)
