"""Levelsmith from Python. What one function returns, the next one takes.

    dungeon = api.build_dungeon("stronghold", "crypt", seed=1)
    api.prove(dungeon), api.tour(dungeon), api.tell(dungeon)

Wherever a value is asked for, a file or the name of a template works too. Further keywords are the settings of the
matching command, such as `floors=1` for `--floors 1`. With `out`, that folder gets the command's files and pictures.
"""

import dataclasses
import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from .addon.jobs.child_blender import find_blender
from .engine.commands import dungeon as dungeon_command
from .engine.commands import locks as locks_command
from .engine.commands import stored
from .engine.commands import tour as tour_command
from .engine.commands.job import Request, SeedSettings, check_names
from .engine.commands.level_story import LevelStory, mission_in
from .engine.commands.registry import COMMANDS, execute, plain_errors
from .engine.commands.story import STORY
from .engine.commands.tour_ground import dungeon_ground, needs_true_sight
from .engine.commands.tour_input import dungeon_to_tour
from .engine.dungeons.graphs.generating import random_graph
from .engine.dungeons.graphs.reading import load_graph
from .engine.dungeons.kits import loading
from .engine.dungeons.result import DungeonResult
from .engine.dungeons.settings import GRAPH_SUFFIXES, RandomGraphSettings
from .engine.edits import spare_edits
from .engine.errors import InputError, LevelsmithError, NoSolutionError
from .engine.levels.result import ProofResult
from .engine.levels.settings import ProofSettings
from .engine.maps.geometry.settings import FloorSettings
from .engine.model.design import Design
from .engine.model.kit import Kit
from .engine.model.layout import Layout
from .engine.notes import Note
from .engine.progress import Progress, portion, silent
from .engine.publishing import publishing
from .engine.results import Result
from .engine.settings import Settings
from .engine.stories.result import StoryResult
from .engine.stories.settings import PanelSettings
from .engine.templates import resolve
from .engine.tours.output.result import TourResult

__all__ = [
    "Design",
    "DungeonResult",
    "InputError",
    "Kit",
    "Layout",
    "LevelsmithError",
    "NoSolutionError",
    "Note",
    "ProofResult",
    "Result",
    "StoryResult",
    "TourResult",
    "build_dungeon",
    "load_design",
    "load_kit",
    "open_result",
    "prove",
    "random_design",
    "run",
    "tell",
    "tour",
]

File = str | os.PathLike[str]
_Kind = TypeVar("_Kind", bound=Result)
_UNNAMED = "level"
"""A result's `input` where that was a value, and not a file."""


def load_design(graph: File) -> Design:
    """The rooms and doors of a graph in JSON, Graphviz or GraphML."""
    with plain_errors():
        return load_graph(resolve(os.fspath(graph)))


def random_design(*, seed: int = 0, **settings: Any) -> Design:
    """A design with `rooms`, `loops`, `branches` and `locks`, whose keys never strand a player."""
    check_names("random_design", settings, ["rooms", "loops", "branches", "locks"])
    return random_graph(RandomGraphSettings(**settings), SeedSettings(seed=seed).seed)


def load_kit(kit: File) -> Kit:
    """From a kit's JSON file, or proposed from a folder of glTF or OBJ files."""
    with plain_errors():
        return loading.load_kit(resolve(os.fspath(kit)))[0]


def build_dungeon(
    design: Design | File,
    kit: Kit | File = "crypt",
    *,
    seed: int = 0,
    out: File | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> DungeonResult:
    """Join the kit's modules so that they match the design. The result's `layout` says where each stands."""
    command = dungeon_command.DUNGEON
    if not isinstance(design, Design):
        design = os.fspath(design)
    if isinstance(kit, Result):
        raise InputError("build_dungeon takes a kit's file, or what load_kit returns, and not a result.")
    settings["kit"] = kit.name if isinstance(kit, Kit) else os.fspath(kit)
    with _job(command.name, command.settings, design, settings, seed, out) as (request, folder):
        graph_seed = seed
        if not isinstance(design, Design):
            design, graph_seed = dungeon_command.design_of(request)
        result = dungeon_command.build(design, graph_seed, request, progress, kit if isinstance(kit, Kit) else None)
        dungeon_command.write_dungeon(result, request, folder)
        return command.save(result, request, folder)


def prove(
    level: Design | DungeonResult | File, *, out: File | None = None, progress: Progress = silent, **settings: Any
) -> ProofResult:
    """A way to finish the level, and its traps. A dungeon is also walked. If there is no way, NoSolutionError."""
    command = locks_command.LOCKS
    if not isinstance(level, Design | DungeonResult):
        return _as(ProofResult, run(command.name, level, out=out, progress=progress, **settings))
    with _job(command.name, command.settings, level, settings, 0, out) as (request, folder):
        proof, _ = locks_command.prove_level(_model_of(level), request, progress)
        return command.save(locks_command.write_proof(proof, request, folder), request, folder)


def tour(
    level: DungeonResult | File, *, seed: int = 0, out: File | None = None, progress: Progress = silent, **settings: Any
) -> TourResult:
    """Cameras and a route that see a dungeon, a plan or a level in glTF. A dungeon's locks are heeded."""
    command = tour_command.TOUR
    if not isinstance(level, DungeonResult):
        return _as(TourResult, run(command.name, level, seed=seed, out=out, progress=progress, **settings))
    with _job(command.name, command.settings, level, settings, seed, out) as (request, folder):
        if needs_true_sight(request.settings):
            ground = dungeon_ground(level, request, portion(progress, 0, 0.2))
            toured = tour_command.tour_with_true_sight(ground, level, request, folder, portion(progress, 0.2, 1))
            return command.save(toured, request, folder)
        source = dungeon_to_tour(level, request, portion(progress, 0, 0.2))
        return command.save(tour_command.tour_of(source, request, folder, portion(progress, 0.2, 1)), request, folder)


def tell(
    level: Design | DungeonResult | File, *, out: File | None = None, progress: Progress = silent, **settings: Any
) -> StoryResult:
    """The solution as the steps of a story. A dungeon's panels show its own rooms. Also takes a story's file."""
    if isinstance(level, str | os.PathLike):
        level = _level_in(level) or level
    if not isinstance(level, Design | DungeonResult):
        return _as(StoryResult, run(STORY.name, level, out=out, progress=progress, **settings))
    from .engine.levels.story.scenery import Scenery

    groups = (ProofSettings, FloorSettings, PanelSettings)
    with _job(STORY.name, groups, level, settings, 0, out) as (request, folder):
        model = _model_of(level)
        proof, survey = locks_command.prove_level(model, request, portion(progress, 0, 0.2))
        scenery = Scenery(model, survey.rooms) if survey and isinstance(model, Layout) else None
        source = level.input if isinstance(level, DungeonResult) else _UNNAMED
        story = LevelStory(Path(source).stem, proof.design, proof.solution, mission_in(proof.design, source))
        return story.tell(scenery, request, folder, portion(progress, 0.2, 1))


def run(
    command: str, source: File, *, seed: int = 0, out: File | None = None, progress: Progress = silent, **settings: Any
) -> Result:
    """Any command but `batch` and `demo`, such as `run("terrain", "alpine", size=257, out="alps")`."""
    if command not in COMMANDS:
        raise InputError(f"There is no command {command!r}; choose from {', '.join(COMMANDS)}.")
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"{command} takes a file, or what build_dungeon returns, and not a {type(source).__name__}.")
    with _job(command, COMMANDS[command].settings, source, settings, seed, out) as (request, folder):
        return execute(request, folder, progress)


def open_result(folder: File) -> Result:
    """What a command or an `out` stored there, in its own class. Nothing is built again."""
    with plain_errors():
        return stored.open_result(Path(folder))


def _level_in(source: File) -> Design | DungeonResult | None:
    """None for a file that is neither a graph nor a result."""
    path = resolve(os.fspath(source))
    with plain_errors():
        if stored.is_result(path):
            return stored.dungeon_in(path, "give a story's own file, or a graph")
        return load_graph(path) if path.suffix.lower() in GRAPH_SUFFIXES else None


def _model_of(level: Design | DungeonResult) -> Design | Layout:
    return level.layout if isinstance(level, DungeonResult) else level


def _as(kind: type[_Kind], result: Result) -> _Kind:
    assert isinstance(result, kind)
    return result


@contextmanager
def _job(
    command: str,
    groups: Sequence[type[Settings]],
    source: object,
    settings: Mapping[str, Any],
    seed: int,
    out: File | None,
) -> Iterator[tuple[Request, Path]]:
    """The request, and a scratch folder whose files go to `out` if all goes well."""
    check_names(command, settings, [name for group in groups for name in group.declarations()])
    for key, value in settings.items():
        if isinstance(value, Kit | Design | Layout | Result):
            raise InputError(f"Here {key} takes a file or a template's name, and not a {type(value).__name__}.")
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else _UNNAMED
    request = Request(command, name, settings, SeedSettings(seed=seed).seed, preview=out is not None)
    with ExitStack() as stack:
        stack.enter_context(plain_errors())
        if out is None:
            yield request, Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="levelsmith-")))
            return
        blender = find_blender()
        renderer, fonts = blender.studio() if blender else ((), "")
        request = dataclasses.replace(request, earlier=os.fspath(out), renderer=renderer, fonts=fonts)
        kind = COMMANDS[command]
        own_input = kind.own_input(request) if isinstance(source, str | os.PathLike) else None
        staging = stack.enter_context(publishing(Path(out), own_input, kind.numbered))
        yield request, staging
        for note in spare_edits(staging, Path(out)):
            warnings.warn(note, stacklevel=4)
