"""Run by path in a child process: `bootstrap.py -- MODULE FUNCTION [ARGUMENT…]`.

Inside Blender the package has a name that no other process can import, so it is loaded by its folder.
"""

import contextlib
import importlib
import importlib.util
import os
import sys
import threading
import time
import traceback
from pathlib import Path

PARENT_VARIABLE = "LEVELSMITH_PARENT"
"""The process to end with. On Windows, a virtual environment puts a launcher between that and us."""
_CPP_RUNTIME = "blender.crt"
_NO_SUCH_PROCESS = 87


def _end_with(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        # Windows goes on giving a dead parent's id, so we wait for the process itself.
        try:
            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, int(os.environ.get(PARENT_VARIABLE, parent)))
            _winapi.WaitForSingleObject(process, _winapi.INFINITE)
        except OSError as error:
            if error.winerror != _NO_SUCH_PROCESS:
                return
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    os._exit(1)


def _find_cpp_runtime() -> None:
    """Compiled wheels need it. Blender keeps it beside blender.exe, some folders above its python.exe."""
    if sys.platform == "win32":
        places = [*Path(sys.executable).parents, *(Path(folder, "bpy") for folder in sys.path)]
        for place in places:
            if (place / _CPP_RUNTIME).is_dir():
                os.add_dll_directory(str((place / _CPP_RUNTIME).resolve()))


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    _find_cpp_runtime()
    specification = importlib.util.spec_from_file_location("levelsmith", Path(__file__).parent.parent / "__init__.py")
    assert specification is not None and specification.loader is not None
    sys.modules["levelsmith"] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(sys.modules["levelsmith"])
    module, function, *arguments = sys.argv[sys.argv.index("--") + 1 :]
    status = 1
    try:
        status = getattr(importlib.import_module(f"levelsmith.{module}"), function)(*arguments)
    except Exception:
        traceback.print_exc()
    finally:
        with contextlib.suppress(OSError, AttributeError):
            sys.stdout.flush()
        # bpy may hang as the interpreter shuts down, also after a failure.
        os._exit(status or 0)
