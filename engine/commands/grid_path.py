"""`levelsmith grid path`: one shortest path, with heat maps of distance and of choke points."""

from pathlib import Path
from typing import Any

from ..errors import InputError, NoSolutionError
from ..grids.result import PathResult
from ..grids.settings import PathSettings
from ..progress import Progress
from ..results import HEAT_SHADES, PREVIEW_FILE, SCENE_FOLDER
from ..words import figure
from .grid import A_MAP
from .job import Command, Request

HEAT_FILE = "heat.npz"


def _work(request: Request, folder: Path, progress: Progress) -> PathResult:
    import numpy as np

    from ..grids.blockout import flat_faces
    from ..grids.fields import choke_points, distances_and_way, farthest
    from ..grids.grid import read_grid

    settings, grid = PathSettings.among(request.settings), read_grid(Path(request.input))
    if not grid.passable.any():
        raise NoSolutionError("The map has no passable cell.")
    for name, cell in (("start", settings.start), ("goal", settings.goal)):
        if cell and (area := grid.area_at(np.array([cell]))[0]) <= 0:
            x, y = grid.places[np.abs(grid.places - np.array(cell)).sum(axis=1).argmin()]
            state = "off the map" if area else "blocked"
            raise InputError(f"The {name} {cell[0]}, {cell[1]} is {state}; move it onto open ground, such as {x}, {y}.")
    start = settings.start or farthest(grid, settings.goal)
    goal = settings.goal or farthest(grid, start)
    distances, way = distances_and_way(grid, start, goal)
    if not len(way):
        raise NoSolutionError("No path joins the start and the goal; move one of them, or open a way.")
    length, chokes = float(distances[goal[1], goal[0]]), choke_points(grid, request.seed, progress)
    fields, summary = (
        {"distance": 1 - distances / (np.nanmax(distances) or 1), "chokes": chokes},
        [f"{figure(length)} cells long"],
    )
    if request.for_scene:
        arrays: dict[str, Any] = {}
        for name, field in fields.items():
            arrays[name], arrays[f"{name}_shades"] = flat_faces(
                np.nan_to_num(field * (HEAT_SHADES - 0.01), nan=-1).astype(np.int8)
            )
        np.savez(folder / SCENE_FOLDER / HEAT_FILE, **arrays)
    if request.preview:
        from ..grids.preview import draw_grid

        title = Path(request.input).name
        draw_grid(grid, title, summary[0], folder / PREVIEW_FILE, way, fields["distance"], ("Far", "At the start"))
        draw_grid(grid, title, "Where many paths squeeze through", folder / "chokes.png", None, chokes, ("Few", "Many"))
    return PathResult(summary=summary, length=length, path=way.astype(int).tolist())


PATH = Command("grid path", "Find one path, and show distance and choke points", A_MAP, (PathSettings,), _work)
