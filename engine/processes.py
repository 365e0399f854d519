"""Starting this package's functions in child processes."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .bootstrap import PARENT_VARIABLE

PYTHON = (sys.executable, "-P")
"""-P keeps the bootstrap's own folder off the module path."""


def command(program: tuple[str, ...], module: str, function: str) -> list[str]:
    return [*program, str(Path(__file__).with_name("bootstrap.py")), "--", module, function]


def start(line: Sequence[str], environment: Mapping[str, str], **streams: Any) -> subprocess.Popen:
    """A `command` with its arguments. It has no window, and ends when this process does."""
    no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(line, env=as_our_child(environment), creationflags=no_window, **streams)


def as_our_child(environment: Mapping[str, str]) -> dict[str, str]:
    return {**environment, PARENT_VARIABLE: str(os.getpid())}


def with_our_libraries() -> dict[str, str]:
    """An environment in which Python finds what this process does, the extension's wheels included."""
    # Blender's own scripts have a package named bpy, which would hide the real one from a child that renders.
    folders = [folder for folder in sys.path if folder and not Path(folder, "bpy_extras").is_dir()]
    return os.environ | {"PYTHONPATH": os.pathsep.join(folders)}


def with_own_profile(folder: Path) -> dict[str, str]:
    """An environment for a child Blender. In the artist's profile, it would remove the wheels of every extension."""
    return os.environ | {"BLENDER_USER_RESOURCES": str(folder), "BLENDER_USER_EXTENSIONS": str(folder)}
