"""The `levelsmith` program: the engine's commands, with Blender at hand where there is one."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from .engine.memory import tune_memory


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        _tune_process()
    from .addon.jobs.child_blender import find_blender
    from .engine.commands import cli

    return cli.main(sys.argv[1:] if arguments is None else arguments, find_blender())


def run(*arguments: str) -> int:
    """As a child process is called."""
    _tune_process()
    return main(arguments)


def _tune_process() -> None:
    """Only one that is all ours."""
    tune_memory()
    # Our matrices are small. OpenBLAS's threads would only spin while the libraries load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python otherwise spends 0.2 s at exit on collecting the libraries' objects.
    atexit.register(gc.freeze)


if __name__ == "__main__":
    sys.exit(main())
