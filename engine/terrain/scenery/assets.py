"""What fills each slot: the artist's models and settings from a folder or a TOML file, or else the bundled ones."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...files import MEGABYTE, check_file, read_text
from ...formats import ASSETS_FORMAT
from ...meshes.formats import GLTF_SUFFIXES, OBJ_SUFFIX
from ...meshes.loading import load_meshes
from ...meshes.model import FileMesh
from ...notes import Note
from ...toml_files import read_toml
from ...words import figure, listed
from ..layers import Paint
from ..table_reading import TableReader
from .models.catalogue import bundled
from .slots import ASSETS_FILE, SLOTS, UNPAINTED, SlotSettings

MAX_MODELS = 64
"""In one slot."""
_MOST_FILES = 5000
_MOST_TRIANGLES = 2_000_000
_WIDEST = 200.0
"""Metres. A wider model was most likely saved in centimetres."""
_LOWEST_HOUSE = 4.0
_DEEPEST_ROOTS = 0.35
"""The share of its height by which a model may reach below its origin, and still be taken to stand on that."""
_LARGEST_MASK = 2049


@dataclass(frozen=True, eq=False)
class SlotModel:
    name: str
    mesh: FileMesh
    """About the point on which it stands."""
    base: Floats = field(default_factory=lambda: np.zeros(3))
    """That point, in its file."""
    file: Path | None = None

    @cached_property
    def box(self) -> Floats:
        """(2, 3): the least and greatest corner."""
        points = self.mesh.triangles.reshape(-1, 3)
        return np.array([points.min(axis=0), points.max(axis=0)])

    @cached_property
    def radius(self) -> float:
        """Of the upright cylinder around it."""
        return max(float(np.linalg.norm(self.mesh.triangles[..., :2], axis=-1).max()), 0.01)


@dataclass(frozen=True)
class FilledSlot:
    settings: SlotSettings
    models: tuple[SlotModel, ...]
    mask: Paint | None = None

    @property
    def radii(self) -> Floats:
        return np.array([model.radius for model in self.models])


@dataclass(frozen=True)
class SceneryAssets:
    """Only what the artist has given."""

    settings: Mapping[str, SlotSettings] = field(default_factory=dict)
    models: Mapping[str, tuple[SlotModel, ...]] = field(default_factory=dict)
    masks: Mapping[str, Paint] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()

    def filled(self, is_dry: bool) -> dict[str, FilledSlot]:
        return {
            name: FilledSlot(
                self.settings.get(name, slot.settings),
                self.models.get(name) or tuple(SlotModel(one.name, one.file_mesh) for one in bundled(name, is_dry)),
                self.masks.get(name),
            )
            for name, slot in SLOTS.items()
        }


def read_assets(path: Path) -> SceneryAssets:
    """A folder's models are sorted into slots by their names, unless it has an assets.toml."""
    if path.is_dir() and not (path / ASSETS_FILE).is_file():
        return _from_folder(path)
    return _from_file(path / ASSETS_FILE if path.is_dir() else path)


def _from_folder(folder: Path) -> SceneryAssets:
    files: dict[str | None, list[Path]] = {}
    for file in _files_in(folder):
        # A folder's name says more than a file's.
        names = file.relative_to(folder).with_suffix("").parts
        files.setdefault(next(filter(None, map(_slot_named, names)), None), []).append(file)
    unsorted = files.pop(None, [])
    advice = f"put them in folders named {listed(SLOTS)}"
    if not files:
        raise InputError(f"No model in {folder} has a name that says what it is; {advice}.")
    notes = []
    if unsorted:
        some = ", ".join(file.name for file in unsorted[:5]) + ", …" * (len(unsorted) > 5)
        notes.append(Note("unsorted-models", f"These models are not used, since their names fit no slot: {some}."))
    models = {slot: _models(slot, own) for slot, own in files.items() if slot}
    return _checked({}, models, {}, notes)


def _slot_named(name: str) -> str | None:
    """The last word decides, as in "stone house"; but a "palm tree" is a palm."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    found = [
        slot
        for word in words
        for slot, kind in SLOTS.items()
        if {word, word.removesuffix("s"), word.removesuffix("es")}.intersection(kind.words)
    ]
    return "palms" if "palms" in found else next(reversed(found), None)


def _from_file(path: Path) -> SceneryAssets:
    document = ASSETS_FORMAT.current(read_toml(path), path.name)
    del document["format"]
    reader = TableReader(read_text(path), path.name)
    reader.check_keys(document, list(SLOTS))
    settings, models, masks = {}, {}, {}
    for slot, keys in document.items():
        reader.enter(rf"^\s*\[?\s*{slot}\b")
        reader.check_keys(keys, ["models", "mask", *SlotSettings.declarations()])
        settings[slot] = _settings(reader, slot, keys)
        if where := reader.typed(keys, "models", str, "a folder, a file or a pattern, in quotes", ""):
            models[slot] = _models(slot, _files_at(path.parent / where.replace("\\", "/")))
        if mask := reader.typed(keys, "mask", str, "a picture's name, in quotes", ""):
            masks[slot] = _mask(path.parent / mask.replace("\\", "/"))
    return _checked(settings, models, masks, [])


def _settings(reader: TableReader, slot: str, keys: dict[str, Any]) -> SlotSettings:
    if "size" in keys:
        keys = keys | {"size": reader.bounds(keys, "size", (int, float))}
    return reader.settings(SlotSettings, SLOTS[slot].defaults | keys)


def _checked(
    settings: dict[str, SlotSettings],
    models: dict[str, tuple[SlotModel, ...]],
    masks: dict[str, Paint],
    notes: list[Note],
) -> SceneryAssets:
    for slot, own in models.items():
        size = settings.get(slot, SLOTS[slot].settings).size[1]
        widest = max(own, key=lambda model: model.radius)
        if 2 * widest.radius * size > _WIDEST:
            raise InputError(
                f"{widest.name}, one of the {slot}, is {figure(2 * widest.radius * size)} m wide, past the limit of "
                f"{_WIDEST:g} m; if it is in centimetres, give the {slot} a size of 0.01."
            )
        tallest = size * max(model.box[1, 2] for model in own)
        if slot == "houses" and tallest < _LOWEST_HOUSE:
            text = f"The houses are only {figure(tallest)} m tall; if that is too small, raise their size."
            notes.append(Note("small-houses", text))
    return SceneryAssets(settings, models, masks, tuple(notes))


def _files_at(path: Path) -> list[Path]:
    if path.is_dir():
        return _files_in(path)
    if path.is_file() or not set("*?[").intersection(path.name):
        return [path]
    return _files_in(path.parent, path.name)


def _files_in(folder: Path, pattern: str = "**/*") -> list[Path]:
    """In the order of their names, with Tree2 before Tree10."""
    files = []
    for count, file in enumerate(folder.glob(pattern)):
        if count > _MOST_FILES:
            raise InputError(f"{folder} has more than {_MOST_FILES:,} files; choose the folder with the models.")
        is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.suffix.lower() in (*GLTF_SUFFIXES, OBJ_SUFFIX) and not is_hidden:
            files.append(file)
    # Packs come with each model in several formats.
    files = [file for file in files if file.suffix.lower() in GLTF_SUFFIXES] or files
    if not files:
        raise InputError(f"There is no .glb, .gltf or .obj file at {folder / pattern.removeprefix('**/*')}.")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(9), str(file).lower()))


def _models(slot: str, files: list[Path]) -> tuple[SlotModel, ...]:
    if len(files) > MAX_MODELS:
        raise InputError(f"The {slot} have {len(files):,} models, past the limit of {MAX_MODELS}.")
    return tuple(map(_model, files))


def _model(file: Path) -> SlotModel:
    nodes = [node for node in load_meshes(file, _MOST_TRIANGLES).nodes if node.is_drawn]
    placed = [node.mesh.transformed(matrix) for node in nodes if node.mesh for matrix in node.instances]
    mesh = FileMesh(file.stem, tuple(primitive for one in placed for primitive in one.primitives))
    if not len(mesh.triangles):
        raise InputError(f"{file.name} has no faces; take it out of the folder.")
    low, high = SlotModel(file.stem, mesh).box
    base = np.zeros(3)
    if (low[:2] > 0).any() or (high[:2] < 0).any():
        base[:2] = (low[:2] + high[:2]) / 2
    if not -_DEEPEST_ROOTS * (high[2] - low[2]) <= low[2] <= 0:
        base[2] = low[2]
    moved = np.eye(4)
    moved[:3, 3] = -base
    return SlotModel(file.stem, mesh.transformed(moved), base, file.resolve())


def _mask(file: Path) -> Paint:
    from PIL import Image

    check_file(file, 256 * MEGABYTE)
    try:
        with Image.open(file) as opened:
            # Pillow would clip 16 bits to 8, and not scale them.
            picture = opened.convert("I").point(lambda value: value / 257) if opened.mode[0] == "I" else opened
            under = Image.new("RGBA", picture.size, (UNPAINTED,) * 3)
            grey = Image.alpha_composite(under, picture.convert("RGBA")).convert("L")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{file.name} is damaged, or is no picture; save the mask as a PNG.") from None
    side = min(max(*grey.size, 2), _LARGEST_MASK)
    values = np.asarray(grey.resize((side, side), Image.Resampling.BILINEAR))
    return Paint(values, np.abs(values.astype(int) - UNPAINTED) > 1)
