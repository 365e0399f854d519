"""Having a Blender render for us. It is given a folder with ORDER_FILE in it, and leaves its pictures there."""

import errno
import json
import os
import subprocess
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from .disk import check_room, disk_full
from .errors import InputError
from .processes import start, with_own_profile
from .progress import Progress
from .results import SCENE_FOLDER
from .scratch import scratch_in
from .wholeness import check_whole

ORDER_FILE, REFUSAL_FILE = "order.json", "refusal.txt"
"""What a Blender is asked to render, and why it would not."""
BLEND_FILE, _LOG_FILE = "scene.blend", "errors.txt"
RENDER_FILE = "render.png"
SAVED_FILE = "saved"
"""An empty file that says that the whole order is done."""
NO_BLENDER = 'needs Blender: run `blender --background --command levelsmith`, or install "levelsmith[blender]"'


class StudioFailed(Exception):
    """Blender did not start, or ended before its work was done, as it does where there is no graphics driver."""


@dataclass(frozen=True)
class Studio:
    command: Sequence[str] = ()
    fonts: str = ""
    earlier: Path | None = None
    """A result whose panels may be used again."""

    def write_blend(self, result: Path, progress: Progress) -> None:
        """From the result in this folder, and into it."""
        with scratch_in(result / SCENE_FOLDER) as folder:
            try:
                order = {"result": str(result.resolve())}
                for _ in self.deliveries(order, [SAVED_FILE], folder, progress, "Building the scene"):
                    check_whole(result / BLEND_FILE)
            except StudioFailed as error:
                raise InputError(f"Blender could not write the scene: {error}.") from None

    def deliveries(
        self, order: dict[str, Any], names: list[str], folder: Path, progress: Progress, step: str
    ) -> Generator[Path, None, None]:
        """Each of the files as soon as it is there."""
        with self.working(order, folder) as wait_for:
            for number, name in enumerate(names):
                yield wait_for(name, partial(progress, number / len(names), step.format(number + 1, len(names))))

    @contextmanager
    def working(self, order: dict[str, Any], folder: Path) -> Iterator[Callable[[str, Callable[[], None]], Path]]:
        """Gives a function that waits for the file of a name, and calls its second argument meanwhile."""

        def wait_for(name: str, meanwhile: Callable[[], None]) -> Path:
            while (is_running := blender.poll() is None) and not (folder / name).exists():
                meanwhile()
                time.sleep(0.02)
            if (folder / REFUSAL_FILE).exists():
                raise InputError((folder / REFUSAL_FILE).read_text(encoding="utf-8"))
            if not is_running and not (folder / name).exists():
                log = (folder / _LOG_FILE).read_text(encoding="utf-8", errors="replace").strip()
                raise StudioFailed(failure_of(log, blender.returncode, folder))
            check_whole(folder / name)
            return folder / name

        (folder / ORDER_FILE).write_text(json.dumps(order), encoding="utf-8")
        quiet = subprocess.DEVNULL
        command = [*self.command, str(folder.resolve())]
        (profile := folder.resolve() / "profile").mkdir(exist_ok=True)
        with (folder / _LOG_FILE).open("wb") as log:
            try:
                blender = start(command, with_own_profile(profile), stdin=quiet, stdout=quiet, stderr=log)
            except OSError as error:
                # Blender from the Microsoft Store may refuse to be started by another program.
                raise StudioFailed(f"it could not be started ({error.strerror})") from None
        with blender:
            try:
                yield wait_for
            finally:
                blender.kill()


def failure_of(log: str, status: int, folder: Path) -> str:
    """Why a Blender that was writing into this folder failed."""
    if os.strerror(errno.ENOSPC) in log:
        raise disk_full()
    check_room(folder)
    return log.rpartition("\n")[2].rstrip(".") or f"it ended with status {status}"
