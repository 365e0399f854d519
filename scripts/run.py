"""Set up what is needed inside this checkout, then run the demo, the tests, the linters or the benchmarks.

Any Python from 3.8 starts this; Blender's module then gets the Python that it needs.
"""

import argparse
import ctypes.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venvs"
WINDOWS_PYTHON = ROOT.parent / "shared/tools/windows-python"
REAL_BLENDER = ROOT.parent / "shared/tools/real-blender"
PYTHON_FOR_BLENDER = {"4.5": "3.11", "5.2": "3.13"}
PYTEST = "-m", "pytest", "--numprocesses=auto"
# Tests start many processes, which must not each compile every library; and spinning BLAS threads rob other tests.
TESTING = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}
# The libraries that bpy links to or renders with, and their Debian packages.
SYSTEM_LIBRARIES = {
    "GL": ["libgl1"],
    "EGL_mesa": ["libegl1", "libegl-mesa0", "libgl1-mesa-dri"],
    "Xi": ["libxi6"],
    "Xrender": ["libxrender1"],
    "Xfixes": ["libxfixes3"],
    "xkbcommon": ["libxkbcommon0"],
    "SM": ["libsm6"],
}


def call(*command, folder=ROOT, **options):
    status = subprocess.run([str(part) for part in command], cwd=folder, **options).returncode
    if status:
        sys.exit(status)


def program(environment, name):
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def find_uv():
    uv = shutil.which("uv") or program(HOME / "uv", "uv")
    if not Path(uv).exists():
        call(sys.executable, "-m", "venv", HOME / "uv")
        call(program(HOME / "uv", "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    return uv


def find_python(version):
    """pyenv's shims hide the versions that are not selected, so look behind them before uv downloads one."""
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    return next(versions.glob(f"{version}.*/bin/python"), version)


def environment(name, python, *requirements):
    folder, uv = HOME / f"{name}-{python}", find_uv()
    if not program(folder, "python").exists():
        call(uv, "venv", "--quiet", "--python", find_python(python), folder)
    print(f"Setting up {folder.relative_to(ROOT)}", flush=True)
    call(uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", program(folder, "python"), *requirements)
    return program(folder, "python")


def install_system_libraries():
    if sys.platform != "linux":
        return
    missing = [
        name for library, names in SYSTEM_LIBRARIES.items() if not ctypes.util.find_library(library) for name in names
    ]
    if missing:
        install_packages("Blender needs", missing)


def install_packages(need, names):
    print(f"{need} these system packages, or their equivalents: {' '.join(names)}", flush=True)
    as_root = [] if sys.platform == "linux" and os.geteuid() == 0 else ["sudo"]
    if all(map(shutil.which, [*as_root, "apt-get"])):
        call(*as_root, "apt-get", "update", "-qq")
        call(*as_root, "apt-get", "install", "-qq", "--no-install-recommends", *names, stdout=subprocess.DEVNULL)


def install_checkers():
    """The programs of other people that check our exports run in Node.js."""
    if not shutil.which("npm"):
        install_packages("The tests need", ["nodejs", "npm"])
    call(shutil.which("npm") or "npm", "ci", "--prefix", "tests/outside", "--no-audit", "--no-fund", "--silent")


def with_blender(python, *more):
    install_system_libraries()
    return environment("blender", python, "--editable", ".[blender]", *more)


def demo(python, arguments):
    call(with_blender(python), "-m", "levelsmith", "demo", "--out", "build/demo", *arguments)


def test(python, arguments):
    install_checkers()
    without_blender = environment("engine", python, "--editable", ".", "--group", "test")
    call(without_blender, *PYTEST, "tests/engine", *arguments, env=TESTING)
    blender = with_blender(python, "--group", "test")
    call(blender, *PYTEST, "tests/packaging", "tests/blender", *arguments, env=TESTING)


def lowest(python, arguments):
    """The engine's tests, with the oldest version of each library that pyproject.toml admits."""
    install_checkers()
    oldest = environment("lowest", "3.11", "--group", "test")
    pinned = "--resolution=lowest-direct", "--upgrade", "--only-binary=:all:", "--requirements", "pyproject.toml"
    environment("lowest", "3.11", *pinned)
    environment("lowest", "3.11", "--no-deps", "--editable", ".")
    call(oldest, *PYTEST, "tests/engine", *arguments, env=TESTING)


def lint(python, arguments):
    linter = environment("lint", python, "--requirements", "pyproject.toml", "--group", "lint")
    call(linter, "-m", "ruff", "check", ".")
    call(linter, "-m", "ruff", "format", "--check", ".")
    # mypy names a package after its folder, and the checkout may have any name.
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder) / "levelsmith"
        package.mkdir()
        for name in ("__init__.py", "__main__.py", "api.py", "engine", "addon", "operators", "panels"):
            (package / name).symlink_to(ROOT / name)
        call(linter, "-m", "mypy", "-p", "levelsmith", *arguments, env=dict(os.environ, MYPYPATH=folder))


def build(python, arguments):
    call(with_blender(python, "pip", "uv", "markdown-it-py"), "scripts/build_extension.py", *arguments)


def windows(python, arguments):
    """With Wine, on Linux. Its Python sees only this checkout and the shared folder."""
    folder = Path("build/windows")
    shutil.rmtree(ROOT / folder, ignore_errors=True)
    build(python, ["--platform", "windows-x64", "--python", "3.11", "--out", folder])
    with_uv = os.environ | {"PATH": os.pathsep.join([str(Path(find_uv()).parent), os.environ["PATH"]])}
    call(WINDOWS_PYTHON, "--install", "bpy>=4.5,<4.6", "psutil", env=with_uv)
    call(WINDOWS_PYTHON, "tests/packaging/try_zip.py", folder, *arguments, env=os.environ | {"WINE_SECONDS": "1800"})


def window(python, arguments):
    """Simulated clicks in Blender's real window, on Linux. Its Blender sees only the folder that it runs in."""
    folder = ROOT / "build/window"
    shutil.rmtree(folder, ignore_errors=True)
    build(python, ["--platform", "linux-x64", "--python", "3.13", "--out", folder])
    for script in (ROOT / "tests/packaging").glob("*window*.py"):
        shutil.copy(script, folder)
    if "audit" in arguments:
        shutil.copy(ROOT.parent / "shared/data/levels/lqdm11.glb", folder)
    if "heist" in arguments:
        data, stored = ROOT.parent / "shared/data", ROOT / "tests/stored"
        shutil.copytree(data / "kits/kaykit-dungeon", folder / "kaykit-dungeon")
        for path in (
            *data.glob("characters/*.glb"),
            *stored.glob("*/heist/heist.json"),
            *stored.glob("format-1/*.pddl"),
        ):
            shutil.copy(path, folder)
    for name in arguments or ["draw"]:
        line = REAL_BLENDER, next(folder.glob("*.zip")), "--gui", f"{name}_in_window.py"
        call(*line, folder=folder, env=os.environ | {"GUI_SECONDS": "1500"})


def benchmark(python, arguments):
    call(with_blender(python, "--group", "benchmark"), "benchmarks/run.py", *arguments)


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (demo, test, lowest, lint, build, window, windows, benchmark)}
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Further arguments go to the task.", allow_abbrev=False
    )
    parser.add_argument("task", choices=tasks)
    default = "5.2" if sys.version_info[:2] == (3, 13) else "4.5"
    parser.add_argument("--blender", choices=PYTHON_FOR_BLENDER, default=default, help=f"default: {default}")
    options, further = parser.parse_known_args()
    tasks[options.task](PYTHON_FOR_BLENDER[options.blender], further)
