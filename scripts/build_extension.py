"""Build the extension zips, each with its platform's wheels, into dist/.

Needs pip and the bpy wheel, which holds Blender's own packaging tool.
"""

import argparse
import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ("__init__.py", "__main__.py", "api.py", "LICENSE", "addon", "engine", "operators", "panels", "templates")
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


def licences(wheels):
    """For each library, its name, version and licence, and the texts that its wheel carries."""
    parts = ["Levelsmith bundles these libraries unchanged. Each stays under its own licence.\n"]
    for wheel in {wheel.name.split("-")[0].lower(): wheel for wheel in sorted(wheels)}.values():
        with zipfile.ZipFile(wheel) as archive:
            folder = next(path for path in zipfile.Path(archive).iterdir() if path.name.endswith(".dist-info"))
            about = importlib.metadata.PathDistribution(folder).metadata
            stated = [
                line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License")
            ]
            names = [
                name for name in archive.namelist() if re.search(r"(?i)(^|/)(licen[cs]e|copying|notice)[^/]*$", name)
            ]
            texts = [archive.read(name).decode(errors="replace") for name in names if not name.endswith(".py")]
        licence = about.get("License-Expression") or ", ".join(stated) or about.get("License", "").partition("\n")[0]
        if not licence and not texts:
            sys.exit(f"{wheel.name} states no licence.")
        parts += [f"{'=' * 100}\n{about['Name']} {about['Version']}: {licence}\n", *dict.fromkeys(texts)]
    return "\n".join(parts)


def stage(folder, platform):
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    download_wheels(platform, folder / "wheels")
    (folder / "THIRD-PARTY.txt").write_text(licences((folder / "wheels").iterdir()), encoding="utf-8")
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
