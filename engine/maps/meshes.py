"""Flat meshes and curves, as the add-on hands them over.

An `.npz` holds `points` (N, 2), `triangles` (T, 3) and `edges` (E, 2). Triangles are floor. Without
any, closed loops of edges outline the floor and its holes by turns, as Blender fills a curve. `marks` is JSON
with the `openings` and `rooms` of a plan's file.
"""

import zipfile
from pathlib import Path

import numpy as np
import shapely

from ..errors import InputError
from ..notes import Note
from ..words import plural
from .linework import filled, loops
from .model import polygons_of
from .reading import Reading
from .repair import check_coordinates, outline_of, repair
from .rooms.plan_file import symbols_from_scene

_SINGLE_PRECISION = 2.0**-24


def read_mesh(path: Path) -> Reading:
    try:
        with np.load(path) as arrays:
            points = arrays["points"].astype(float).reshape(-1, 2)
            triangles, edges = points[arrays["triangles"]], points[arrays["edges"]]
            marks = str(arrays["marks"]) if "marks" in arrays else "{}"
        check_coordinates(points)
        faces = np.asarray(shapely.polygons(triangles.reshape(-1, 3, 2)))
        lines = list(np.asarray(shapely.linestrings(edges.reshape(-1, 2, 2))))
    except (KeyError, IndexError, TypeError, ValueError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path.name} does not hold the arrays points, triangles and edges.") from None

    notes = []
    parts = list(faces[shapely.area(faces) > 0])
    if not parts:
        rings, open_lines = loops(lines)
        if not rings:
            raise InputError("The object has no floor: give it faces, or close its outline (Alt C on a curve).")
        if open_lines:
            notes.append(
                Note("ignored-lines", f"Ignored {plural(open_lines, 'open line')}; a wall needs a closed outline.")
            )
        parts = filled(rings, even_odd=True)
    # Faces leave points along straight walls; only points exactly in line are dropped.
    areas = polygons_of(shapely.simplify(shapely.union_all(parts), 0))
    reading = repair([outline_of(area) for area in areas], _SINGLE_PRECISION)
    return Reading(
        reading.areas, notes + reading.notes, symbols=symbols_from_scene(marks, shapely.union_all(reading.areas))
    )
