"""Imports run one way, and everything in the tree reaches the wheel."""

import ast
import importlib.util
import tomllib
from collections import Counter

import pytest

from support.data import ROOT

PACKAGES = ("engine", "addon", "operators", "panels")
SOURCES = sorted(path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
BLENDER = {"bpy", "bmesh", "mathutils", "bpy_extras", "gpu", "gpu_extras"}
# A module may import its own part and lower levels. The engine's common modules are level 0.
LEVELS = {
    "engine.model": 0.5,
    "engine.meshes": 0.75,
    "engine.maps": 1,
    "engine.tours": 2,
    "engine.grids": 2,
    "engine.terrain": 2,
    "engine.dungeons": 2,
    "engine.stories": 2,
    "engine.levels": 3,
    "engine.games": 3.5,
    "engine.audits": 3.75,
    "engine.commands": 4,
    "addon": 5,
    "operators": 6,
    "panels": 6,
}


def part_of(module):
    return next((part for part in LEVELS if f"{module}.".startswith(f"{part}.")), "engine")


def violations(module, source):
    package, own = f"levelsmith.{module}".rpartition(".")[0], part_of(module)
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{alias.name}" for alias in node.names]
        for name in names:
            top, _, inner = name.partition(".")
            if top in BLENDER and own.startswith("engine"):
                yield name
            elif top == "levelsmith":
                upward = part_of(inner) != own and LEVELS.get(part_of(inner), 0) >= LEVELS.get(own, 0)
                if not getattr(node, "level", 0) or (upward and module != "addon.registration"):
                    yield name


def test_imports_run_one_way():
    found = {
        str(path): list(violations(".".join(path.with_suffix("").parts), (ROOT / path).read_text(encoding="utf-8")))
        for path in SOURCES
    }
    assert len(found) > 50 and {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("engine.maps.a", "def f():\n import bpy"),
        ("engine.maps.a", "from ..tours import tour"),
        ("engine.errors", "from . import maps"),
        ("addon.a", "from ..operators.b import c"),
        ("panels.a", "from levelsmith.addon import b"),
    ],
)
def test_the_rule_catches_offenders(module, source):
    assert list(violations(module, source))


def test_the_wheel_lists_every_package_and_shares_the_manifests_version():
    project, manifest = (
        tomllib.loads((ROOT / name).read_text(encoding="utf-8")) for name in ("pyproject.toml", "blender_manifest.toml")
    )
    folders = {".".join(("levelsmith", *path.parent.parts)) for path in SOURCES}
    assert folders <= set(project["tool"]["setuptools"]["packages"])
    assert project["project"]["version"] == manifest["version"]


def test_no_two_classes_share_a_name():
    trees = (ast.parse((ROOT / path).read_text(encoding="utf-8")) for path in SOURCES)
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
