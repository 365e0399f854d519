"""`levelsmith audit`: a level in; what the player can reach, and what is wrong, out."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..audits.accepting import ACCEPTED_SUFFIX, ids_in, text_of
from ..audits.result import AUDIT_ARRAYS, FINDINGS_FILE, LEVEL_ARRAY, AuditResult
from ..audits.settings import AuditSettings
from ..errors import InputError
from ..files import MEGABYTE, read_text
from ..maps.geometry.settings import FloorSettings, MeshFileSettings
from ..maps.settings import ScaleSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER
from .export import PLAYER_SETTINGS
from .job import Command, Request

if TYPE_CHECKING:
    from .game_input import GameInput

_LARGEST_LIST = 4 * MEGABYTE


def _work(request: Request, folder: Path, progress: Progress) -> AuditResult:
    from .game_input import load_game_input

    accepted = _accepted_ids(request)
    source = load_game_input(request, folder, portion(progress, 0, 0.05), verb="audit")
    return audit_of(source, accepted, request, folder, portion(progress, 0.05, 1))


def audit_of(
    source: "GameInput", accepted: list[str], request: Request, folder: Path, progress: Progress
) -> AuditResult:
    """Writes its files, but for the result that is returned."""
    from ..audits.audit import audit_level
    from ..audits.plans import StoreyPlans
    from ..audits.preview import draw_audit_preview
    from ..audits.report import write_audit_report
    from ..audits.strips import strips_of
    from ..audits.views import views_of
    from ..games.spots import with_rooms_marked

    assembly = with_rooms_marked(source.with_ladders(), source.player)
    cell, sees = FloorSettings.among(request.settings).cell, AuditSettings.among(request.settings).sees
    audit = audit_level(assembly, source.player, cell, accepted, sees, portion(progress, 0, 0.85))
    result = dataclasses.replace(audit.result, notes=[*source.notes, *audit.result.notes])
    audit = dataclasses.replace(audit, result=result)

    progress(0.85, "Drawing the plans")
    plans = StoreyPlans(audit)
    write_audit_report(audit, plans, assembly.name, folder)
    (folder / FINDINGS_FILE).write_text(text_of(result.findings), encoding="utf-8", errors="replace")
    np.savez_compressed(folder / AUDIT_ARRAYS, views=views_of(audit), **strips_of(audit))
    if request.blend and request.command == AUDIT.name:
        np.save(folder / SCENE_FOLDER / LEVEL_ARRAY, audit.mobility.triangles.astype(np.float32))
    if request.preview:
        draw_audit_preview(audit, plans, assembly.name, folder / PREVIEW_FILE)
    return result


def _accepted_ids(request: Request) -> list[str]:
    named = AuditSettings.among(request.settings).accepted
    level = Path(request.input).absolute()
    path = Path(named) if named else level.parent / ((level.name if level.is_dir() else level.stem) + ACCEPTED_SUFFIX)
    if not path.is_file():
        if named:
            raise InputError(f"There is no file {path}; copy the findings to accept from an audit's {FINDINGS_FILE}.")
        return []
    if path.stat().st_size > _LARGEST_LIST:
        raise InputError(
            f"{path.name} is larger than the limit of {_LARGEST_LIST // MEGABYTE} MB for accepted findings."
        )
    return ids_in(read_text(path))


AUDIT = Command(
    "audit",
    "Find what the player can reach, and the pits, skipped locks, ways out of the world and choke points",
    "a glTF or OBJ file, or the folder of a level or a dungeon",
    (AuditSettings, ScaleSettings, MeshFileSettings, *PLAYER_SETTINGS),
    _work,
    reads_results=True,
    reopen=lambda request, folder, progress: AuditResult.read(folder),
)
