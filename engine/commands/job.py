"""What every job has in common, whether a terminal or a panel starts it."""

import dataclasses
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ..edits import EDITABLE, as_written
from ..errors import InputError
from ..maps.robot_maps import with_own_scale
from ..maps.settings import MapSettings
from ..progress import Progress, silent
from ..publishing import published_files
from ..results import RESULT_FILE, SCENE_FOLDER, Result
from ..settings import Settings, setting
from ..studio import BLEND_FILE

AnyResult = TypeVar("AnyResult", bound=Result)


@dataclass(frozen=True, kw_only=True)
class SeedSettings(Settings):
    seed: int = setting(0, "Seed", "The same seed gives the same result", minimum=0, maximum=2**63)


@dataclass(frozen=True)
class Request:
    """One run, in values that survive JSON."""

    command: str
    input: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0
    preview: bool = True
    for_scene: bool = False
    earlier: str = ""
    """The folder that the result is for. The pictures of an earlier result there may be used again."""
    renderer: Sequence[str] = ()
    """The command that starts a Blender to render with, where there is one."""
    fonts: str = ""
    """The folder of Blender's fonts."""
    further_inputs: Sequence[str] = ()
    blend: bool = False
    """Whether the renderer also writes the result as scene.blend, which needs `for_scene`."""
    directory: str = ""
    """Where a worker takes relative paths from."""
    stored: str = ""
    """A folder with this run's finished result, which is then made ready for a scene in place of running."""
    is_watched: bool = False
    """Whether a scene will show a first part of the result while the rest is made."""

    @property
    def is_drawn(self) -> bool:
        return self.preview or self.for_scene

    def undrawn(self) -> "Request":
        return dataclasses.replace(self, preview=False, for_scene=False)

    def destination(self, folder: Path) -> Path:
        """Where the files that the run writes into this folder will be published."""
        return Path(self.earlier) if self.earlier else folder


def part_of(request: Request, folder: Path, name: str, source: str) -> tuple[Request, Path]:
    """The request as one tool has it, and that tool's folder."""
    (folder / name / SCENE_FOLDER if request.for_scene else folder / name).mkdir(parents=True, exist_ok=True)
    earlier = str(Path(request.earlier) / name) if request.earlier else ""
    return dataclasses.replace(request, input=source, earlier=earlier), folder / name


class Blender(Protocol):
    """What the program asks of Blender, which the engine cannot import."""

    def render(self, folder: Path) -> None:
        """Write `render.png` from the `scene.blend` in this folder."""

    def studio(self) -> tuple[Sequence[str], str]:
        """A request's `renderer` and `fonts`."""

    def here(self) -> "Blender | None":
        """That of the machine which this has been sent to."""


def check_names(command: str, settings: Mapping[str, Any], known: Sequence[str]) -> None:
    if unknown := set(settings).difference(known):
        raise InputError(f"{command} has no setting {min(unknown)!r}; it has {', '.join(known) or 'none'}.")


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    input_description: str
    settings: tuple[type[Settings], ...]
    work: Callable[[Request, Path, Progress], Result]
    """Writes its files into the folder, but for the result that it returns."""
    second_input: str = ""
    """The setting that the command line takes as a second file."""
    numbered: tuple[str, ...] = ()
    """Patterns of files whose number varies, so that a longer run's must not outlive it."""
    reads_results: bool = False
    """Whether a folder as the input is an earlier result."""
    takes_many: bool = False
    reopen: Callable[[Request, Path, Progress], Result] | None = None
    """Given a copy of a stored result's files, adds what a scene needs of it, and returns it. Nothing is generated.

    A command without one makes nothing for a scene.
    """

    @property
    def has_scene(self) -> bool:
        return self.reopen is not None

    def own_input(self, request: Request) -> Path:
        """The file that this run's result must not overwrite."""
        source = Path(request.input)
        return source / RESULT_FILE if source.is_dir() and self.reads_results else source

    def run(self, request: Request, folder: Path, progress: Progress = silent) -> Result:
        check_names(self.name, request.settings, list(self.values(request)))
        SeedSettings(seed=request.seed)
        if request.for_scene:
            (folder / SCENE_FOLDER).mkdir(exist_ok=True)
        if request.stored:
            return self._load(request, folder, progress)
        return self.save(self.work(request, folder, progress), request, folder)

    def save(self, result: AnyResult, request: Request, folder: Path) -> AnyResult:
        """Write the result, with how it was made."""
        result = self.headed(result, request)
        result.write(folder, request.destination(folder))
        return result

    def values(self, request: Request) -> dict[str, Any]:
        """Each of this command's settings, checked, and with its default where the request has none."""
        values: dict[str, Any] = {}
        for group in self.settings:
            settings = group.among(request.settings)
            if isinstance(settings, MapSettings):
                settings = with_own_scale(settings, Path(request.input))
            values |= settings.values()
        return values

    def headed(self, result: AnyResult, request: Request) -> AnyResult:
        seed = SeedSettings(seed=request.seed).seed
        return dataclasses.replace(
            result, command=self.name, input=request.input, settings=self.values(request), seed=seed
        )

    def _load(self, request: Request, folder: Path, progress: Progress) -> Result:
        assert self.reopen is not None
        stored = Path(request.stored)
        for file in published_files(stored):
            # The child Blender's own file is large, and a scene is made without it.
            if file.name != BLEND_FILE:
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(as_written(stored / file) if file.name in EDITABLE else stored / file, folder / file)
        result = self.headed(self.reopen(request, folder, progress), request)
        result.write(folder)
        return result
