"""`levelsmith locks`: a graph in, the verdict on its locks and keys out. Nothing is built."""

import dataclasses
from pathlib import Path

from ..dungeons.graphs.reading import graph_document
from ..dungeons.settings import RandomGraphSettings
from ..levels import stages
from ..levels.result import ProofResult
from ..levels.settings import ProofSettings
from ..progress import Progress
from ..results import PREVIEW_FILE
from .dungeon import A_GRAPH, design_of
from .job import Command, Request


def _work(request: Request, folder: Path, progress: Progress) -> ProofResult:
    from ..levels.locks.describing import describe

    design, _ = design_of(request, is_locked=True)
    proof = stages.prove_design(design, ProofSettings.among(request.settings), progress=progress)
    result = dataclasses.replace(describe(proof), graph=graph_document(design))
    if request.preview:
        from ..levels.review.diagrams import graph_drawing, graph_layout
        from ..levels.review.preview import draw_level_preview

        points, trap = graph_layout(design), proof.traps[0].way if proof.traps else ()
        drawings = [] if points is None else [graph_drawing(design, points, proof.solution, trap)]
        draw_level_preview(design, drawings, Path(request.input).name, result.summary, folder / PREVIEW_FILE)
    return result


LOCKS = Command(
    "locks",
    "Prove that a graph's locks and keys can be solved, and find its traps",
    A_GRAPH,
    (ProofSettings, RandomGraphSettings),
    _work,
)
