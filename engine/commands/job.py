"""What every job has in common, whether a terminal or a panel starts it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ..errors import InputError
from ..progress import Progress, silent
from ..results import FORMAT, SCENE_FOLDER, write_result
from ..settings import Settings, setting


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
    """A folder with an earlier result, whose pictures may be used again."""
    renderer: Sequence[str] = ()
    """The command that starts a Blender to render with, where there is one."""
    fonts: str = ""
    """The folder of Blender's fonts."""
    further_inputs: Sequence[str] = ()
    blend: bool = False
    """Whether the renderer also writes the result as scene.blend, which needs `for_scene`."""
    directory: str = ""
    """Where a worker takes relative paths from."""


class Blender(Protocol):
    """What the program asks of Blender, which the engine cannot import."""

    def render(self, folder: Path) -> None:
        """Write `render.png` from the `scene.blend` in this folder."""

    def studio(self) -> tuple[Sequence[str], str]:
        """A request's `renderer` and `fonts`."""

    def here(self) -> "Blender | None":
        """That of the machine which this has been sent to."""


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    input_description: str
    settings: tuple[type[Settings], ...]
    work: Callable[[Request, Path, Progress], dict[str, Any]]
    """Writes its files into the folder and returns the result's keys, with `summary` and `notes` among them."""
    second_input: str = ""
    """The setting that the command line takes as a second file."""
    numbered: tuple[str, ...] = ()
    """Patterns of files whose number varies, so that a longer run's must not outlive it."""
    reads_results: bool = False
    """Whether a folder as the input is an earlier result."""
    takes_many: bool = False
    has_scene: bool = True
    """Whether --blend can make a scene of its result."""

    def run(self, request: Request, folder: Path, progress: Progress = silent) -> dict[str, Any]:
        settings = {
            name: value for group in self.settings for name, value in group.among(request.settings).values().items()
        }
        if unknown := set(request.settings).difference(settings):
            raise InputError(f"{self.name} has no setting {min(unknown)!r}; it has {', '.join(settings)}.")
        seed = SeedSettings(seed=request.seed).seed
        if request.for_scene:
            (folder / SCENE_FOLDER).mkdir()
        heading = {"format": FORMAT, "command": self.name, "input": request.input, "settings": settings, "seed": seed}
        result = heading | self.work(request, folder, progress)
        write_result(folder, result)
        return result
