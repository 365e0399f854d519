"""The zip and the wheel, each installed far from the checkout."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import textwrap
import tomllib
import zipfile

import pytest
from PIL import Image

from support.data import ROOT
from support.marks import thorough


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *requirements):
    run(sys.executable, "-m", "uv", "venv", "--python", sys.executable, folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(sys.executable, "-m", "uv", "pip", "install", "--python", python, *requirements)
    return python


@pytest.fixture(scope="module")
def plain_blender(tmp_path_factory):
    """Runs a script in a Python that has bpy and nothing else."""
    python = environment(tmp_path_factory.mktemp("bare") / "env", f"bpy=={importlib.metadata.version('bpy')}")

    def script(source, folder):
        (folder / "profile").mkdir()
        # Blender resolves relative paths from PWD.
        variables = os.environ | {
            "BLENDER_USER_RESOURCES": str(folder / "profile"),
            "PYTHONPATH": "",
            "PWD": str(folder),
        }
        return run(python, "-c", textwrap.dedent(source), cwd=folder, env=variables)

    return script


@pytest.mark.skipif(sys.platform != "linux", reason="it installs the Linux zip")
def test_the_zip_installs_into_bare_blender_and_runs_each_tool(plain_blender, tmp_path):
    python = f"3.{sys.version_info.minor}"
    run(
        sys.executable,
        ROOT / "scripts/build_extension.py",
        "--platform=linux-x64",
        "--python",
        python,
        "--out",
        tmp_path,
    )
    (archive,) = tmp_path.glob("*.zip")
    manifest = tomllib.loads(zipfile.ZipFile(archive).read("blender_manifest.toml").decode())
    assert f"-blender-{manifest['blender_version_min'].removesuffix('.0')}-" in archive.name
    assert manifest.get("blender_version_max") == ("5.1.0" if python == "3.11" else None)
    names = zipfile.ZipFile(archive).namelist()
    assert not [name for name in names if "numpy" in name or name.startswith("tests")]
    assert [name.split("-")[2] for name in names if "shapely" in name] == [f"cp3{sys.version_info.minor}"]
    notices = zipfile.ZipFile(archive).read("THIRD-PARTY.txt").decode()
    assert notices.count("=" * 100 + "\n") == len({name.split("-")[0] for name in names if name.endswith(".whl")})
    output = plain_blender(
        f"""
        import importlib.util, sys, bpy
        assert importlib.util.find_spec("shapely") is None
        bpy.ops.extensions.package_install_files(filepath={str(archive)!r}, repo="user_default", enable_on_install=True)
        bpy.ops.levelsmith.use_sample()
        bpy.ops.levelsmith.tour_map()
        bpy.ops.levelsmith.generate_terrain()
        bpy.ops.levelsmith.generate_dungeon()
        bpy.ops.levelsmith.new_kit(template="outpost")
        assert not {{"shapely", "scipy", "matplotlib", "clingo"}} & set(sys.modules), "these belong in the worker"
        print("collections:", sorted(bpy.context.scene.collection.children.keys()))
        from bl_ext.user_default.levelsmith.__main__ import main
        assert main(["map", "museum", "--out", "out", "--blend"]) == 0
        import os, shapely
        assert os.path.exists(shapely.__file__), "a child Blender must leave the profile's wheels alone"
        """,
        tmp_path,
    )
    assert "'archipelago Terrain', 'museum Map', 'museum Tour', 'outpost Kit', 'random Dungeon']" in output
    assert (tmp_path / "out/preview.png").exists()


def test_the_windows_zip_has_what_only_windows_needs(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    assert "colorama==" in importlib.import_module("wheels").resolve("windows-x64", "3.11", None).stdout


@pytest.mark.parametrize("has_pictures", [False, thorough(True)])
def test_the_wheel_runs_the_demo_and_plain_blender_opens_it(has_pictures, plain_blender, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__"))
    run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    files = (path for folder in ("engine", "templates") for path in (source / folder).rglob("*") if path.is_file())
    assert {f"levelsmith/{path.relative_to(source).as_posix()}" for path in files} <= {
        *zipfile.ZipFile(wheel).namelist()
    }
    shutil.rmtree(source)
    python = environment(tmp_path / "env", f"levelsmith[blender] @ {wheel.as_uri()}")
    run(python.with_name("levelsmith"), "demo", "--out", "demo", *["--no-preview"] * (not has_pictures), cwd=tmp_path)

    output = plain_blender(
        """
        import bpy
        bpy.ops.wm.open_mainfile(filepath="demo/scene.blend")
        print("collections:", sorted(bpy.context.scene.collection.children.keys()), len(bpy.data.cameras))
        """,
        tmp_path,
    )
    cameras = json.loads((tmp_path / "demo/result.json").read_text(encoding="utf-8"))["cameras"]
    # The scene also has its overview camera.
    assert f"collections: ['museum Map', 'museum Tour', 'museum Walls'] {len(cameras) + 1}\n" in output
    if has_pictures:
        colours = Image.open(tmp_path / "demo/render.png").convert("RGB").getcolors(2**24)
        assert sum(count for count, (red, _, blue) in colours if blue > red + 100) > 2000, "the blue tour is in view"
        assert (tmp_path / "demo/story/storyboard.pdf").stat().st_size > 100_000
