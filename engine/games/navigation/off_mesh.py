"""The moves that leave a navmesh and come back to it, which game engines call off-mesh links."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...model.routes import Stretch


@dataclass(frozen=True, eq=False)
class OffMeshMove:
    """It goes one way. It may be several jumps, over stones or beams that are too small for a navmesh."""

    path: Floats
    """(N, 3): the feet, from one place on the navmesh to another."""
    stretches: list[Stretch]
    gate: int | None = None
    """The door that it goes through."""
    side: int = 0
    """Which of that door's locks holds."""

    @property
    def kind(self) -> str:
        """Its hardest part."""
        return next((kind for kind in ("jump", "drop") if any(one.move == kind for one in self.stretches)), "walk")


def write_moves(moves: Sequence[OffMeshMove], path: Path) -> None:
    """For Play, with the axes and door numbers of the navmesh beside it."""
    entries = [dataclasses.asdict(move) | {"path": move.path.tolist()} for move in moves]
    path.write_text(json.dumps(entries), encoding="utf-8")


def read_moves(path: Path) -> list[OffMeshMove]:
    return [
        OffMeshMove(np.array(one["path"]), [Stretch(**part) for part in one["stretches"]], one["gate"], one["side"])
        for one in json.loads(path.read_text(encoding="utf-8"))
    ]
