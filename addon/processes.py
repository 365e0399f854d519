"""Starting this package's functions in child processes."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PYTHON = (sys.executable, "-P")
"""-P keeps the bootstrap's own folder off the module path."""


def start(
    program: tuple[str, ...], module: str, function: str, *arguments: str, **streams: Any
) -> subprocess.Popen:
    """Call a function with the libraries that this process has, the extension's wheels among them."""
    return subprocess.Popen(
        [*program, str(Path(__file__).with_name("bootstrap.py")), "--", module, function, *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **streams,
    )
