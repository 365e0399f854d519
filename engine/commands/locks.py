"""`levelsmith locks`: a graph in, the verdict on its locks and keys out. Nothing is built."""

from pathlib import Path
from typing import Any

from ..dungeons.settings import RandomGraphSettings
from ..levels.settings import ProofSettings
from ..progress import Progress
from ..results import PREVIEW_FILE
from .dungeon import A_GRAPH, graph_of
from .job import Command, Request


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from ..dungeons.graphs.reading import graph_document
    from ..levels.locks.model import read_locks
    from ..levels.locks.proving import describe, prove

    locks = read_locks(graph_of(request, is_locked=True)[0])
    proof = prove(locks, ProofSettings.among(request.settings), progress)
    result: dict[str, Any] = describe(proof) | {"graph": graph_document(locks.graph)}
    if request.preview:
        from ..levels.review.diagrams import graph_drawing, graph_layout
        from ..levels.review.preview import draw_level_preview

        points, trap = graph_layout(locks), proof.traps[0].way if proof.traps else ()
        drawings = [] if points is None else [graph_drawing(locks, points, proof.solution, trap)]
        draw_level_preview(locks, drawings, Path(request.input).name, result["summary"], folder / PREVIEW_FILE)
    return result


LOCKS = Command(
    "locks",
    "Prove that a graph's locks and keys can be solved, and find its traps",
    A_GRAPH,
    (ProofSettings, RandomGraphSettings),
    _work,
    has_scene=False,
)
