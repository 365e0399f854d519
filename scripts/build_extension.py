"""Build the extension zips, each with its platform's wheels, into dist/.

Needs pip and the bpy wheel, which holds Blender's own packaging tool.
"""

import argparse
import importlib.metadata
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ("__init__.py", "__main__.py", "LICENSE", "addon", "engine", "operators", "panels", "templates")
PLATFORM_TAGS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux_2_17_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_14_0_arm64",),
    "macos-x64": ("macosx_14_0_x86_64",),
}
# Blender 4.3 to 5.0 have Python 3.11 and numpy 1.26; later ones, and some Linux builds, have 3.13 and numpy 2.
PYTHONS = {"3.11": "numpy==1.26.4", "3.13": "numpy>=2"}


def download_wheels(platform, folder):
    """One version of each library, for both Pythons, and never numpy, which Blender has."""
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    for python, numpy in PYTHONS.items():
        pinned = {"==".join(wheel.name.split("-")[:2]) for wheel in folder.glob("*.whl")}
        options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--python-version", python]
        options += [f"--platform={tag}" for tag in PLATFORM_TAGS[platform]]
        subprocess.run(
            [
                sys.executable,
                "-m",
                "pip",
                "download",
                *options,
                "--dest",
                folder,
                *requirements,
                *sorted(pinned),
                numpy,
            ],
            check=True,
        )
        for wheel in folder.glob("numpy-*.whl"):
            wheel.unlink()


def stage(folder, platform):
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    download_wheels(platform, folder / "wheels")
    wheels = sorted(f"./wheels/{wheel.name}" for wheel in (folder / "wheels").iterdir())
    lines = (ROOT / "blender_manifest.toml").read_text(encoding="utf-8").splitlines()
    listed = f'platforms = ["{platform}"]\nwheels = {json.dumps(wheels, indent=2)}'
    manifest = "\n".join(listed if line.startswith("platforms =") else line for line in lines)
    (folder / "blender_manifest.toml").write_text(manifest + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=PLATFORM_TAGS, help="default: all")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    packager = next(file.locate() for file in importlib.metadata.files("bpy") if file.name == "blender_ext.py")
    options.out.mkdir(parents=True, exist_ok=True)
    for platform in options.platform or PLATFORM_TAGS:
        with tempfile.TemporaryDirectory() as folder:
            stage(Path(folder), platform)
            build = ["build", "--split-platforms", "--source-dir", folder, "--output-dir", options.out]
            subprocess.run([sys.executable, packager, *build], check=True)


if __name__ == "__main__":
    main()
