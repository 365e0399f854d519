"""The wheels that an extension zip bundles, for one platform and one Python. Needs uv and pip."""

import importlib.metadata
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
# Each platform as uv names it.
PLATFORMS = {
    "linux-x64": "x86_64-manylinux_2_28",
    "windows-x64": "x86_64-pc-windows-msvc",
    "macos-arm64": "aarch64-apple-darwin",
    "macos-x64": "x86_64-apple-darwin",
}
# Blender has its own numpy, which every library must accept.
NUMPY = {"3.11": "numpy==1.26.4", "3.13": "numpy>=2.2,<2.3"}
# Their own tests take 6 MB of a zip, and are never run.
WITH_LARGE_TESTS = ("scipy", "matplotlib", "networkx")
# Blender 4.3 needs macOS 11.2, and glibc 2.28.
MACOS_VERSIONS = range(11, 16)
MANYLINUX = [f"manylinux_2_{minor}" for minor in range(28, 4, -1)] + ["manylinux2014", "manylinux2010", "manylinux1"]


def download(platform, python, folder):
    """Into the folder. For macOS, returns the oldest version of it that the wheels allow."""
    for macos in MACOS_VERSIONS if platform.startswith("macos") else [None]:
        resolved = resolve(platform, python, macos)
        if resolved.returncode == 0:
            break
    else:
        sys.exit(f"No set of wheels suits {platform} with Python {python}:\n{resolved.stderr}")
    pins = [pin for pin in resolved.stdout.split() if not pin.startswith("numpy==")]
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--no-deps", "--python-version", python]
    options += [f"--platform={tag}" for tag in tags(platform, macos)]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, "--dest", folder, *pins], check=True)
    for wheel in list(folder.glob("*.whl")):
        if wheel.name.split("-")[0] in WITH_LARGE_TESTS:
            leave_out_tests(wheel)
    return macos


def leave_out_tests(wheel):
    whole = io.BytesIO(wheel.read_bytes())
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(wheel, "w") as target:
        for entry in (entry for entry in source.infolist() if "/tests/" not in entry.filename):
            content = source.read(entry)
            if entry.filename.endswith(".dist-info/RECORD"):
                content = b"".join(line for line in content.splitlines(keepends=True) if b"/tests/" not in line)
            target.writestr(entry, content)


def resolve(platform, python, macos):
    """pip would judge each dependency's markers by this machine, and so miss what only Windows needs."""
    line = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", PROJECT, "-"]
    line += ["--only-binary=:all:", "--python-version", python, "--python-platform", PLATFORMS[platform]]
    variables = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"} if macos else {})
    return subprocess.run(line, input=NUMPY[python], capture_output=True, text=True, env=variables)


def tags(platform, macos):
    if platform == "linux-x64":
        return [f"{tag}_x86_64" for tag in MANYLINUX]
    if platform == "windows-x64":
        return ["win_amd64"]
    return [f"macosx_{macos}_0_{'arm64' if platform == 'macos-arm64' else 'x86_64'}"]


def licences(wheels):
    """For each library, its name, version and licence, and the texts that its wheel carries."""
    parts = ["Levelsmith bundles these libraries, some without their tests. Each stays under its own licence.\n"]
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
