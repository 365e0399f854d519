"""`levelsmith terrain`: a world's rules in, ground on which they hold out."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..formats import RESULT_FORMAT
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER, Result, write_result
from ..templates import resolve
from ..terrain.settings import TerrainOutputSettings, TerrainSettings
from ..words import figure, plural
from .job import Command, Request

if TYPE_CHECKING:
    from ..terrain.terrain import Terrain


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from ..terrain.terrain import build_terrain, solve_graphs
    from ..terrain.world_file import parse_world, world_text
    from .terrain_links import write_links

    path, settings = resolve(request.input), TerrainSettings.among(request.settings)
    text = world_text(path)
    world = parse_world(text, path.name)
    progress(0, "Solving the rules")
    graphs = solve_graphs(world, settings, request.seed, portion(progress, 0, 0.05))
    names = [f"world-{number}" for number in range(2, len(graphs) + 1)]
    results = []
    for variant, (graph, place) in enumerate(zip(graphs, [folder, *(folder / name for name in names)], strict=True)):
        stage = portion(progress, 0.05 + 0.95 * variant / len(graphs), 0.05 + 0.95 * (variant + 1) / len(graphs))
        terrain = build_terrain(world, settings, request.seed, portion(stage, 0, 0.85), graph, variant)
        stage(0.85, "Writing the result")
        place.mkdir(exist_ok=True)
        links = write_links(terrain, request, path.parent, place, portion(stage, 0.85, 0.95))
        results.append(
            _describe(terrain)
            | links
            | {"world": text, "variant": variant}
            | _write_files(terrain, request, links, place)
        )
        if variant:
            heading = {
                "format": RESULT_FORMAT.version,
                "command": "terrain",
                "input": request.input,
                "seed": request.seed,
            }
            every_setting = settings.values() | TerrainOutputSettings.among(request.settings).values()
            write_result(place, heading | {"settings": every_setting} | results[-1])
    return results[0] | {"other_worlds": names}


def _summary(terrain: "Terrain") -> list[str]:
    return [
        f"{plural(len(terrain.graph.regions), 'region')}, {plural(len(terrain.roads), 'road')}",
        f"{plural(len(terrain.rivers), 'river')}, {plural(sum(len(road.bridges) for road in terrain.roads), 'bridge')}",
        f"{figure(terrain.grid.extent)} m wide, {figure(float(terrain.height.max()))} m high",
    ]


def _describe(terrain: "Terrain") -> dict[str, Any]:
    regions = [
        {"id": region.id, "type": region.type, "parent": region.parent, "name": region.name, "cell": cell}
        | ({"water_level": terrain.levels[region.id]} if region.id in terrain.levels else {})
        for region, cell in zip(terrain.graph.regions, terrain.anchors, strict=True)
    ]
    return {
        "summary": _summary(terrain),
        "notes": terrain.notes[:10],
        "extent": terrain.grid.extent,
        "cell_size": terrain.grid.cell,
        "snow_line": terrain.world.climate.snow_line,
        "regions": regions,
        "links": terrain.graph.links,
        "roads": [{"link": road.link, "path": road.path.tolist(), "bridges": road.bridges} for road in terrain.roads],
        "rivers": [{"path": river.path.tolist(), "joins_at": river.own} for river in terrain.rivers],
    }


def _write_files(terrain: "Terrain", request: Request, links: dict[str, Any], folder: Path) -> dict[str, Any]:
    import numpy as np

    from ..terrain.surface import dress

    for name, values in (("height", terrain.height), ("regions", terrain.regions), ("water", terrain.water)):
        np.save(folder / f"{name}.npy", values)
    exporting = TerrainOutputSettings.among(request.settings).export
    if not (request.preview or request.for_scene or exporting):
        return {}
    surface = dress(terrain)
    if request.for_scene:
        from ..terrain.scene_arrays import scene_arrays

        (folder / SCENE_FOLDER).mkdir(exist_ok=True)
        np.savez(folder / SCENE_FOLDER / "terrain.npz", **scene_arrays(terrain, surface))
    if request.preview:
        from ..terrain.preview import draw_terrain_preview

        caption = "   ·   ".join([*_summary(terrain), f"seed {request.seed}"])
        draw_terrain_preview(terrain, surface, links, Path(request.input).name, caption, folder / PREVIEW_FILE)
    if not exporting:
        return {}
    from ..terrain.export import export

    return {"export": export(terrain, surface, folder)}


TERRAIN = Command(
    "terrain",
    "Generate terrain in which a world's rules hold",
    "a world's TOML file, or the name of a template",
    (TerrainSettings, TerrainOutputSettings),
    _work,
    reopen=lambda request, folder, progress: Result.read(folder),  # TRANSITION
)
