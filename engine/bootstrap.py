"""Run by path in a child process: `bootstrap.py -- MODULE FUNCTION [ARGUMENT…]`.

Inside Blender the package has a name that no other process can import, so it is loaded by its folder.
"""

import importlib
import importlib.util
import os
import sys
import threading
import time
from pathlib import Path


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    specification = importlib.util.spec_from_file_location("levelsmith", Path(__file__).parent.parent / "__init__.py")
    assert specification is not None and specification.loader is not None
    sys.modules["levelsmith"] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(sys.modules["levelsmith"])
    module, function, *arguments = sys.argv[sys.argv.index("--") + 1 :]
    status = getattr(importlib.import_module(f"levelsmith.{module}"), function)(*arguments)
    # bpy may hang as the interpreter shuts down.
    sys.stdout.flush()
    os._exit(status or 0)
