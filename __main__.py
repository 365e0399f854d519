"""The `levelsmith` program: the engine's commands, with Blender at hand where there is one."""

import atexit
import gc
import sys
from collections.abc import Sequence

from .engine.garbage import collect_seldom


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        collect_seldom()
        # Python otherwise spends 0.2 s at exit on collecting the libraries' objects.
        atexit.register(gc.freeze)
    from .addon.jobs.child_blender import find_blender
    from .engine.commands import cli

    return cli.main(sys.argv[1:] if arguments is None else arguments, find_blender())


def run(*arguments: str) -> int:
    """As a child process is called."""
    return main(arguments)


if __name__ == "__main__":
    sys.exit(main())
