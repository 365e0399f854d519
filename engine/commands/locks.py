"""`levelsmith locks`: a graph or a built dungeon in, the verdict on its locks and keys out. Nothing is built."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from ..dungeons.graphs.node_link import graph_document
from ..dungeons.settings import RandomGraphSettings, RecipeSettings
from ..levels import stages
from ..levels.result import ProofResult
from ..levels.settings import ProofSettings
from ..maps.geometry.settings import FloorSettings
from ..maps.settings import ScaleSettings
from ..model.design import Design
from ..model.layout import Layout
from ..progress import Progress, portion
from ..results import PREVIEW_FILE
from ..templates import resolve
from .dungeon import A_GRAPH, design_of
from .job import Command, Request
from .stored import dungeon_in, is_result

if TYPE_CHECKING:
    from ..levels.locks.proving import Proof
    from ..levels.walking.survey import Survey


def _work(request: Request, folder: Path, progress: Progress) -> ProofResult:
    path = resolve(request.input)
    if is_result(path):
        dungeon = dungeon_in(path, "give a graph, or the result of `dungeon` or `level`")
        result = write_proof(prove_level(dungeon.layout, request, progress)[0], request, folder)
        return dataclasses.replace(result, notes=[*dungeon.kit_notes, *result.notes])
    design, _ = design_of(request, is_locked=True)
    return write_proof(prove_level(design, request, progress)[0], request, folder)


def prove_level(level: Design | Layout, request: Request, progress: Progress) -> "tuple[Proof, Survey | None]":
    """A layout is also walked, and the survey of its floors comes with the proof."""
    from ..dungeons.geometry import geometry_of

    settings = ProofSettings.among(request.settings)
    if isinstance(level, Design):
        return stages.prove_design(level, settings, progress=progress), None
    planned = stages.prove_design(level.design, settings, progress=portion(progress, 0, 0.1))
    floors = FloorSettings.among(request.settings)
    survey = stages.survey_layout(level, geometry_of(level), floors, None, progress=portion(progress, 0.1, 1))
    return stages.prove_on_foot(planned, level, survey, settings), survey


def write_proof(proof: "Proof", request: Request, folder: Path) -> ProofResult:
    """Its picture. The result is returned."""
    from ..levels.locks.describing import describe

    design = proof.design
    result = dataclasses.replace(describe(proof), graph=graph_document(design))
    if request.preview:
        from ..levels.review.diagrams import graph_drawing, graph_layout
        from ..levels.review.preview import draw_level_preview

        points = graph_layout(design)
        trap = proof.traps[0].way if proof.traps else ()
        drawings = [] if points is None else [graph_drawing(design, points, proof.solution, trap)]
        draw_level_preview(design, drawings, Path(request.input).name, result, folder / PREVIEW_FILE)
    return result


LOCKS = Command(
    "locks",
    "Prove that a graph's locks and keys can be solved, and find its traps. A built dungeon is also walked",
    f"{A_GRAPH}; or a dungeon's result",
    (ProofSettings, RandomGraphSettings, RecipeSettings, ScaleSettings, FloorSettings),
    _work,
    reads_results=True,
)
