"""An audit in the scene: coloured floors, a line for each route and near miss, and the panel's rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...engine.audits.accepting import accepts
from ...engine.audits.result import (
    AUDIT_ARRAYS,
    COLOURS,
    MEASURES,
    MOVE_COLOURS,
    AuditFinding,
    AuditResult,
    MarkerReach,
)
from ...engine.audits.wording import reach_in_words
from ...engine.model.routes import Stretch
from ...engine.results import HEAT_SHADES
from ..properties import settings_of
from ..scene.levels import GUIDE_MARK
from ..scene.objects import add_object, from_hex, new_curve, new_mesh, paint, paint_heat
from ..scene.results import new_result, record_for
from .showing import FLOOR, ROW, show_floor

AUDIT = "audit"
_FLOORS = {
    "Reached": "#6fbf84",
    "Locked Away": "#cdb4e6",
    "Pit": COLOURS["pit"],
    "Out of Reach": COLOURS["out-of-reach"],
}
# In heights of the player.
_FLOOR_LIFT = 0.02
_LINE_LIFT = 0.06
_LINE_RADIUS = 0.025

Line = tuple[str, str, Floats]
"""The name of its material, its colour, and its (N, 3) points."""


def place_audit(scene: bpy.types.Scene, folder: Path, name: str, kept_in: str) -> AuditResult:
    result = AuditResult.read(folder)
    with np.load(folder / AUDIT_ARRAYS) as stored:
        arrays = dict(stored)
    # A scene has one list of findings, so any audit replaces the last.
    with new_result(scene, f"{name} Audit", record_for(AUDIT, AUDIT, result, folder=kept_in)) as collection:
        builder = _Builder(collection, result.player["height"], scene.unit_settings.scale_length)
        builder.add_floors(name, arrays, result.findings)
        for number, finding in enumerate(result.findings):
            builder.add_lines(finding.title, str(number), _lines_of(finding))
        for number, marker in enumerate(result.markers, len(result.findings)):
            builder.add_lines(f"Route to {marker.name}", str(number), _route(marker.route, marker.moves))
    _fill_rows(scene, result, arrays["views"])
    show_floor(scene, settings_of(scene).audit.floor)
    return result


class _Builder:
    def __init__(self, collection: bpy.types.Collection, height: float, scale: float) -> None:
        self._collection = collection
        self._height = height
        self._scale = scale

    def add_floors(self, name: str, arrays: dict[str, Any], findings: Sequence[AuditFinding]) -> None:
        exposures = arrays["exposures"]
        is_reached = np.isfinite(exposures)
        reach = self._strips(f"{name} Reach", arrays["corners"])
        for title, colour in _FLOORS.items():
            paint(reach, title, from_hex(colour), 1.0)
        # The last entry is for floor that has no finding.
        titles = [*("Pit" if one.kind == "pit" else "Out of Reach" for one in findings), "Reached"]
        shades = np.array([list(_FLOORS).index(title) for title in titles], np.int32)[arrays["findings"]]
        shades[(arrays["findings"] < 0) & ~is_reached] = list(_FLOORS).index("Locked Away")
        reach.polygons.foreach_set("material_index", shades)

        heat = self._strips(f"{name} Exposure", arrays["corners"][is_reached])
        paint_heat(heat)
        shares = exposures[is_reached] / exposures[is_reached].max(initial=1e-9)
        heat.polygons.foreach_set("material_index", (shares.clip(max=0.999) * HEAT_SHADES).astype(np.int32))
        for colouring, mesh in (("REACH", reach), ("EXPOSURE", heat)):
            self._add(mesh)[FLOOR] = colouring

    def add_lines(self, name: str, key: str, lines: Sequence[Line]) -> None:
        if not lines:
            return
        curve: Any = new_curve(name, [self._lifted(points, _LINE_LIFT) for *_, points in lines], closed=False)
        curve.bevel_depth, curve.bevel_resolution = _LINE_RADIUS * self._height / self._scale, 1
        colours = {title: colour for title, colour, _ in lines}
        for title, colour in colours.items():
            paint(curve, title, from_hex(colour))
        for spline, (title, *_) in zip(curve.splines, lines, strict=True):
            spline.material_index = list(colours).index(title)
        member = self._add(curve)
        member[ROW] = key
        member.show_in_front = member.hide_viewport = member.hide_render = True

    def _strips(self, name: str, corners: Floats) -> bpy.types.Mesh:
        return new_mesh(name, self._lifted(corners, _FLOOR_LIFT), [np.arange(4 * len(corners)).reshape(-1, 4)])

    def _lifted(self, points: Floats, lift: float) -> Floats:
        return (np.reshape(points, (-1, 3)) + np.array([0, 0, lift * self._height])) / self._scale

    def _add(self, data: Any) -> bpy.types.Object:
        member = add_object(self._collection, data.name, data)
        member[GUIDE_MARK] = member.hide_select = True
        member.visible_shadow = False
        return member


def _route(points: Floats | None, moves: Sequence[Stretch] | None) -> list[Line]:
    if points is None:
        return []
    return [(one.move.title(), MOVE_COLOURS[one.move], points[one.first : one.last + 1]) for one in moves or ()]


def _lines_of(finding: AuditFinding) -> list[Line]:
    lines, title = _route(finding.route, finding.moves), finding.kind.replace("-", " ").title()
    if finding.miss:
        lines.append(("Near Miss", COLOURS["way-out"], np.array([finding.miss.start, finding.miss.end])))
    if finding.points is not None and finding.kind in MEASURES:
        lines.append((title, COLOURS[finding.kind], finding.points))
    elif finding.points is not None:
        # Each place along an open edge gets a post.
        lines += [(title, COLOURS[finding.kind], np.array([one, one + np.array([0, 0, 1])])) for one in finding.points]
    return lines


def _fill_rows(scene: bpy.types.Scene, result: AuditResult, views: Floats) -> None:
    audit, scale = settings_of(scene).audit, scene.unit_settings.scale_length
    # The designer may have ticked a row while the job ran.
    accepted = audit.accepted_ids()
    unmatched = dict.fromkeys(accepted)
    for rows in (audit.findings, audit.measures, audit.markers):
        rows.clear()
    audit.finding = audit.measure = audit.marker = -1
    audit.shown = ""

    def add(rows: Any, number: int, one: AuditFinding | MarkerReach) -> Any:
        row = rows.add()
        row.key = str(number)
        row.position, row.eye, row.aim = np.vstack([one.position, views[number]]) / scale
        return row

    for number, finding in enumerate(result.findings):
        row = add(audit.measures if finding.kind in MEASURES else audit.findings, number, finding)
        row.name, row.text, row.kind = finding.title, finding.text, finding.kind
        if finding.miss:
            row.miss, row.miss_position = finding.miss.text, np.add(finding.miss.start, finding.miss.end) / 2 / scale
        # It keeps the place at which it was accepted, so that small changes cannot add up unnoticed.
        matches = [id_ for id_ in accepted if accepts(id_, finding, result.player["height"])]
        row.identity, row.accepted = next(iter(matches), finding.id), bool(matches)
        unmatched = {id_: None for id_ in unmatched if id_ not in matches}
    for number, marker in enumerate(result.markers, len(result.findings)):
        row = add(audit.markers, number, marker)
        row.name, row.text = marker.name, reach_in_words(marker)
        row.kind = "returns" if marker.returns else "one-way" if marker.reached else "unreached"
    audit.accepted_before = "\n".join(unmatched)
