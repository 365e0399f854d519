"""What the add-on hands to a job about a terrain in the scene. Lengths are metres from the map's middle."""

import dataclasses
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats, Ints
from ...documents import by_hand, fields_from_json, fields_to_json
from ..settings import BROKEN_BY_SCULPT

SNAPSHOT_FILE = "terrain-snapshot.json"
_MESH_FILE = "mesh.npz"
_PACKED_FILE = "packed.zip"
_MASK_PREFIX = "mask_"

# The codes of the notes that say where a result differs from what the artist sees or asked for.
EDITS_LEFT_OUT = "edits-left-out"
GROUND_FILLED = "ground-filled"
NOT_STORED = "not-stored"
GENERATOR_CHANGED = "generator-changed"
SNAPSHOT_WARNINGS = (BROKEN_BY_SCULPT, EDITS_LEFT_OUT, GROUND_FILLED, NOT_STORED, GENERATOR_CHANGED)


@dataclass(frozen=True)
class GroundMesh:
    side: int
    """How many samples it had along a side when it was made. A large terrain has more than its mesh."""
    points: Floats
    """(V, 3)."""
    triangles: Ints | None
    """(T, 3), or None while each point is on its own sample of the grid."""
    colours: np.ndarray | None
    """(V, 3) sRGB bytes."""
    masks: dict[str, np.ndarray]
    """(V,) bytes for each type, and for each slot that is painted, by the name of its attribute."""


@dataclass(frozen=True)
class RegionEmpty:
    id: int
    type: str
    parent: int | None
    position: tuple[float, float, float]


@dataclass(frozen=True)
class GatewayObject:
    region: int
    position: tuple[float, float, float]
    heading: float
    dungeon_offset: tuple[float, float, float]


@dataclass(frozen=True)
class GroundObjects:
    """What stands on the ground. Each line is (N, 3): x, y and half-width."""

    regions: list[RegionEmpty]
    roads: list[Floats]
    rivers: list[Floats]
    gateways: list[GatewayObject]


@dataclass(frozen=True, kw_only=True)
class TerrainSnapshot:
    world: str
    extent: float
    variant: int
    size: int
    is_edited: bool
    """Whether the artist has changed anything in its collection."""
    objects: GroundObjects
    mesh: GroundMesh | None = by_hand()
    """None if the ground has been deleted."""
    packed: bytes | None = by_hand()
    """Its files as it was generated. The first release kept none in the scene."""

    def write(self, folder: Path) -> Path:
        """Returns the file to give as a job's input."""
        folder.mkdir()
        if self.mesh:
            _write_mesh(self.mesh, folder / _MESH_FILE)
        if self.packed:
            (folder / _PACKED_FILE).write_bytes(self.packed)
        (folder / SNAPSHOT_FILE).write_text(json.dumps(fields_to_json(self)), encoding="utf-8")
        return folder / SNAPSHOT_FILE

    @classmethod
    def read(cls, file: Path) -> "TerrainSnapshot":
        snapshot = fields_from_json(cls, json.loads(file.read_text(encoding="utf-8")), mesh=None, packed=None)
        if file.with_name(_MESH_FILE).is_file():
            snapshot = dataclasses.replace(snapshot, mesh=_read_mesh(file.with_name(_MESH_FILE)))
        if file.with_name(_PACKED_FILE).is_file():
            snapshot = dataclasses.replace(snapshot, packed=file.with_name(_PACKED_FILE).read_bytes())
        return snapshot


def _write_mesh(mesh: GroundMesh, file: Path) -> None:
    arrays: dict = {"side": mesh.side, "points": mesh.points, "triangles": mesh.triangles, "colours": mesh.colours}
    # By number, since a type's name may be no name for a file.
    arrays |= {f"{_MASK_PREFIX}{number}": mask for number, mask in enumerate(mesh.masks.values())}
    np.savez(file, types=list(mesh.masks), **{name: values for name, values in arrays.items() if values is not None})


def _read_mesh(file: Path) -> GroundMesh:
    with np.load(file) as arrays:
        masks = {name: arrays[f"{_MASK_PREFIX}{number}"] for number, name in enumerate(arrays["types"].tolist())}
        return GroundMesh(int(arrays["side"]), arrays["points"], arrays.get("triangles"), arrays.get("colours"), masks)
