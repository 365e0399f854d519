"""GeoJSON plans. Coordinates are taken as they stand, on a flat plane, unless they are longitudes and latitudes."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ..arrays import Floats
from ..errors import InputError
from ..files import read_text
from ..notes import Note
from ..words import plural
from .degrees import from_web_mercator, is_in_degrees, is_web_mercator, projected
from .reading import Reading
from .repair import Outline, repair
from .rooms.plan_file import is_plan, read_plan

_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}
_WITHOUT_AREA = ("Feature", "Point", "MultiPoint", "LineString", "MultiLineString")


def read_geojson(path: Path, may_be_degrees: bool = True) -> Reading:
    text = read_text(path)
    try:
        document = json.loads(text)
        if is_plan(document):
            return read_plan(document, path)
        outlines = list(_outlines(document))
    except json.JSONDecodeError as error:
        raise InputError(f"{path.name} is not valid JSON at line {error.lineno}: {error.msg}.") from None
    except RecursionError:
        raise InputError(f"{path.name} is nested too deeply to be a plan.") from None
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(
            f"{path.name} is not GeoJSON: each polygon needs a type, and rings of [x, y] as its coordinates."
        ) from None
    if not outlines:
        raise InputError(f"{path.name} has no floor: it holds no Polygon or MultiPolygon.")
    notes: list[Note] = []
    crs = str(document.get("crs") or "")
    if may_be_degrees and is_web_mercator(crs):
        outlines, notes = projected(from_web_mercator(outlines))
    elif may_be_degrees and is_in_degrees(outlines, crs):
        outlines, notes = projected(outlines)
    reading = repair(outlines)
    reading.notes[:0] = notes
    if lines := len(re.findall(r'"(?:Multi)?LineString"', text)):
        reading.notes.append(Note("ignored-lines", f"Ignored {plural(lines, 'line')}; a wall needs an area."))
    return reading


def geojson_text(floor: shapely.Polygon) -> str:
    return json.dumps(shapely.geometry.mapping(floor))


def _outlines(item: Any) -> Iterator[Outline]:
    kind = item["type"]
    if kind in _MEMBERS:
        for member in item[_MEMBERS[kind]]:
            yield from _outlines(member)
    elif kind == "Feature" and item["geometry"] is not None:
        yield from _outlines(item["geometry"])
    elif kind in ("Polygon", "MultiPolygon"):
        for rings in [item["coordinates"]] if kind == "Polygon" else item["coordinates"]:
            yield [_ring(ring) for ring in rings]
    elif kind not in _WITHOUT_AREA:
        raise InputError(f"{str(kind)[:40]!r} is not a GeoJSON type; write Polygon or MultiPolygon.")


def _ring(positions: Any) -> Floats:
    return np.array([(x, y) for x, y, *_ in positions], float).reshape(-1, 2)
