"""Building and rendering scenes in a Blender of their own, so that a crash never touches an open file."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ...engine.errors import InputError
from ...engine.processes import PYTHON, as_our_child, command, start, with_our_libraries, with_own_profile
from ...engine.studio import RENDER_FILE, failure_of
from ...engine.wholeness import check_whole

_APPLICATION, _FONTS = "LEVELSMITH_BLENDER", "LEVELSMITH_FONTS"


@dataclass(frozen=True)
class ChildBlender:
    program: tuple[str, ...]

    def render(self, folder: Path) -> None:
        # Workbench is quick, but ends the process where there is no EGL driver. Cycles needs none.
        failure = self._render(folder, "BLENDER_WORKBENCH") and self._render(folder, "CYCLES")
        if failure:
            raise InputError(f"Blender could not render the scene: {failure}.")
        check_whole(folder / RENDER_FILE)

    def studio(self) -> tuple[list[str], str]:
        return command(self.program, "addon.jobs.studio", "work"), _font_folder()

    def here(self) -> "ChildBlender | None":
        return find_blender()

    def _render(self, folder: Path, engine: str) -> str | None:
        """Why it failed, if it did."""
        line = [*command(self.program, "addon.scene.standalone", "render"), str(folder), engine]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with (
            tempfile.TemporaryDirectory(prefix="levelsmith-", ignore_cleanup_errors=True) as profile,
            start(line, with_own_profile(Path(profile)), **streams) as child,
        ):
            complaints = child.communicate()[1].decode(errors="replace").strip()
        return failure_of(complaints, child.returncode, folder) if child.returncode else None


def find_blender() -> ChildBlender | None:
    """The application that this runs in or was started by, or else the bpy module if it is installed."""
    application = sys.modules["bpy"].app.binary_path if "bpy" in sys.modules else os.environ.get(_APPLICATION)
    if application:
        return ChildBlender((application, "--background", "--factory-startup", "--python-exit-code", "1", "--python"))
    return ChildBlender(PYTHON) if "bpy" in sys.modules or importlib.util.find_spec("bpy") else None


def run_command_line(arguments: list[str]) -> int:
    """For `blender --command`. In Blender's own process, its FreeType can displace Pillow's and garble text."""
    environment = with_our_libraries() | {_APPLICATION: sys.modules["bpy"].app.binary_path, _FONTS: _font_folder()}
    status = subprocess.call([*command(PYTHON, "__main__", "run"), *arguments], env=as_our_child(environment))
    return status if status >= 0 else 128 - status


def _font_folder() -> str:
    if "bpy" in sys.modules:
        return sys.modules["bpy"].utils.system_resource("DATAFILES", path="fonts")
    if _FONTS in os.environ:
        return os.environ[_FONTS]
    module = importlib.util.find_spec("bpy")
    return str(next(Path(module.origin).parent.glob("*/datafiles/fonts"), "")) if module and module.origin else ""
