"""A plan's file: its floor, a name for each room, and its doors and windows. The rooms follow from those."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import shapely

from ...documents import to_json
from ...errors import InputError
from ...formats import PLAN_FORMAT
from ...json_files import numbers, suggestion, tables_in
from ...model.labels import label_text
from ...model.plan import GAP_KINDS, FloorPlan, Gap, RoomName
from ..reading import PlanSymbols, Reading
from ..repair import check_coordinates, repair

FLOOR_KEY = "floor"
_MOST_GAPS = 12_000


def is_plan(document: Any) -> bool:
    return isinstance(document, dict) and FLOOR_KEY in document and "type" not in document


def plan_text(plan: FloorPlan) -> str:
    """One line for each room and opening. The floor, which is long, comes last."""

    def lines(items: list[Any]) -> str:
        return ",\n".join(f"  {json.dumps(to_json(item), ensure_ascii=False)}" for item in items)

    rings = [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(plan.floor)]
    return (
        f'{{"format": {PLAN_FORMAT.version},\n "rooms": [\n{lines([room.named for room in plan.rooms])}\n ],\n'
        f' "openings": [\n{lines([one.gap for one in plan.openings])}\n ],\n "{FLOOR_KEY}": {json.dumps(rings)}}}\n'
    )


def read_plan(document: dict[str, Any], path: Path) -> Reading:
    document = PLAN_FORMAT.current(document, path.name)
    complaint = f'{path.name}: "{FLOOR_KEY}" must be a list of rings, each a list of three or more [x, y] corners.'
    if not isinstance(document[FLOOR_KEY], list) or not document[FLOOR_KEY]:
        raise InputError(complaint)
    rings = [numbers(ring, (-1, 2), complaint) for ring in document[FLOOR_KEY]]
    if min(map(len, rings)) < 3:
        raise InputError(complaint)
    check_coordinates(rings[0])
    return dataclasses.replace(repair([rings]), symbols=PlanSymbols(marks=marks_of(document, path.name)))


def symbols_from_scene(text: str, floor: shapely.Geometry) -> PlanSymbols:
    """The panel hands over the artist's marks; or else what was traced, for a floor that may have been edited since."""
    document = json.loads(text)
    gaps, names = marks_of(document, "The map")
    if "rooms" in document:
        return PlanSymbols(marks=(gaps, names))
    outer = tuple(
        gap
        for gap in gaps
        if not floor.contains(shapely.Point(gap.middle.real, gap.middle.imag).buffer(gap.width / 50))
    )

    def tell(gap: Gap) -> Gap:
        nearest = min(gaps, key=lambda one: abs(one.middle - gap.middle), default=gap)
        return dataclasses.replace(gap, kind=nearest.kind) if abs(nearest.middle - gap.middle) < gap.width / 2 else gap

    return PlanSymbols(outer, tell)


def marks_of(document: dict[str, Any], file: str) -> tuple[list[Gap], list[RoomName]]:
    names = [_name(keys, file) for keys in tables_in(document, "rooms", file, _MOST_GAPS)]
    seen: set[str] = set()
    for name in names:
        if name.id in seen:
            raise InputError(f"{file} lists room {name.id} twice.")
        seen.add(name.id)
    return [_gap(keys, file) for keys in tables_in(document, "openings", file, _MOST_GAPS)], names


def _name(keys: dict[str, Any], file: str) -> RoomName:
    id_ = keys.get("id")
    if type(id_) not in (str, int) or not str(id_).isprintable() or not str(id_):
        raise InputError(f'Each room of {file} needs a name or a whole number as its "id".')
    x, y = numbers(keys.get("at"), (2,), f'Room {id_} of {file} needs a point in it, as "at": [x, y].').tolist()
    name, purpose = (" ".join(str(keys.get(key) or "").split()) for key in ("name", "purpose"))
    return RoomName(str(id_), (x, y), name, label_text(keys.get("label")), purpose)


def _gap(keys: dict[str, Any], file: str) -> Gap:
    kind = keys.get("kind", "door")
    if kind not in GAP_KINDS:
        raise InputError(f'An opening of {file} is of the kind "{str(kind)[:40]}"; {suggestion(kind, GAP_KINDS)}')
    complaint = f'Each opening of {file} needs two different "ends", as [[x, y], [x, y]].'
    first, second = numbers(keys.get("ends"), (2, 2), complaint).tolist()
    if first == second:
        raise InputError(complaint)
    depth = float(numbers(keys.get("depth", 0), (), f'{file}: the "depth" of an opening must be a number.'))
    return Gap(kind, ((first[0], first[1]), (second[0], second[1])), abs(depth), label_text(keys.get("label")))
