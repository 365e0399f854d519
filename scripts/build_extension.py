"""Build the extension zips into dist/: one for each platform and each of Blender's Pythons, with its wheels.

Needs uv, pip and the bpy wheel, which holds Blender's own packaging tool.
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

import manual
import wheels

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ("__init__.py", "__main__.py", "api.py", "LICENSE", "addon", "engine", "operators", "panels", "templates")
MANIFEST = "blender_manifest.toml"
LARGEST_MEGABYTES = 90
FIRST_BLENDER = "4.3"
LAST_WITH_OLD_PYTHON = "5.0"
FIRST_WITH_NEW_PYTHON = "5.1"


def blenders_served(platform, python):
    """As the zip's name has them, and as its manifest does."""
    if python == "3.11":
        # The manifest's maximum is the first version that is not served.
        limits = {"blender_version_min": f"{FIRST_BLENDER}.0", "blender_version_max": f"{FIRST_WITH_NEW_PYTHON}.0"}
        return f"{FIRST_BLENDER}-to-{LAST_WITH_OLD_PYTHON}", limits
    # Linux distributions build older Blenders with their own Python, as Debian 13 does.
    first = FIRST_BLENDER if platform == "linux-x64" else FIRST_WITH_NEW_PYTHON
    return f"{first}-or-later", {"blender_version_min": f"{first}.0"}


def stage(folder, platform, python):
    """Returns the zip's name."""
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    manual.write_manual(folder)
    macos = wheels.download(platform, python, folder / "wheels")
    files = sorted((folder / "wheels").iterdir())
    (folder / "THIRD-PARTY.txt").write_text(wheels.licences(files), encoding="utf-8")

    served, limits = blenders_served(platform, python)
    keys = limits | {"platforms": [platform], "wheels": [f"./wheels/{wheel.name}" for wheel in files]}
    text = (ROOT / MANIFEST).read_text(encoding="utf-8")
    lines = [f"{key} = {json.dumps(value, indent=2)}" for key, value in keys.items()]
    lines += [line for line in text.splitlines() if line.partition(" =")[0] not in keys]
    (folder / MANIFEST).write_text("\n".join(lines) + "\n", encoding="utf-8")

    if macos:
        print(f"The zip for {platform} with Python {python} needs macOS {macos}.")
    return (
        f"levelsmith-{tomllib.loads(text)['version']}-blender-{served}-python{python}-{platform.replace('-', '_')}.zip"
    )


def build(platform, python, out):
    packager = next(file.locate() for file in importlib.metadata.files("bpy") if file.name == "blender_ext.py")
    with tempfile.TemporaryDirectory() as folder:
        archive = out / stage(Path(folder), platform, python)
        line = [sys.executable, packager, "build", "--source-dir", folder, "--output-filepath", archive]
        subprocess.run(line, check=True)
    if (megabytes := archive.stat().st_size / 1e6) > LARGEST_MEGABYTES:
        sys.exit(f"{archive.name} has {megabytes:.0f} MB, past the limit of {LARGEST_MEGABYTES}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=wheels.PLATFORMS, help="default: all")
    parser.add_argument("--python", action="append", choices=wheels.NUMPY, help="default: both")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for platform in options.platform or wheels.PLATFORMS:
        for python in options.python or wheels.NUMPY:
            build(platform, python, options.out)


if __name__ == "__main__":
    main()
