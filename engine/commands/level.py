"""`levelsmith level`: a graph and a kit in; a dungeon, its proof, tour, measures and storyboard, and a report out."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..dungeons.settings import RANDOM_GRAPH
from ..levels.settings import ProofSettings
from ..maps.geometry.settings import FloorSettings
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER, write_result
from ..stories.settings import MOST_PANELS, PanelSettings
from ..tours.settings import WalkSettings
from .dungeon import A_GRAPH, DUNGEON, graph_of, kit_of, write_dungeon
from .grid import GRID_FILE
from .grid_metrics import METRICS
from .job import Command, Request
from .story import STORY
from .tour import TOUR, write_tour

if TYPE_CHECKING:
    from ..levels.locks.proving import Proof
    from .tour_input import Toured

_CELLS_A_CORRIDOR = 8
"""Across a corridor's module, which makes a cell about as large as in the published games."""


class _Chain:
    """Runs each tool into a folder of its own, as its own command would."""

    def __init__(self, request: Request, folder: Path) -> None:
        self.request, self.folder = request, folder

    def run(
        self, command: Command, name: str, source: str, progress: Progress, work: Callable | None = None, **changes: Any
    ) -> dict[str, Any]:
        (self.folder / name).mkdir(exist_ok=True)
        own = {key for group in command.settings for key in group.declarations()}
        settings = {key: value for key, value in self.request.settings.items() if key in own} | changes.pop(
            "settings", {}
        )
        earlier = self.request.earlier and str(Path(self.request.earlier) / name)
        request = dataclasses.replace(
            self.request, command=command.name, input=source, settings=settings, earlier=earlier, **changes
        )
        return dataclasses.replace(command, work=work or command.work).run(request, self.folder / name, progress)


def _work(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
    from ..dungeons.geometry import dungeon_triangles
    from ..levels.locks.model import read_locks
    from ..levels.locks.proving import describe, prove
    from ..levels.site import Site
    from .tour_input import behind_locks

    graph, graph_seed = graph_of(request, is_locked=True)
    proof = prove(read_locks(graph), ProofSettings.among(request.settings), portion(progress, 0, 0.02))
    kit = kit_of(request, portion(progress, 0.02, 0.04))
    chain, toured = _Chain(request, folder), 0.3 if request.preview or request.for_scene else 0.85
    title = "Random level" if request.input == RANDOM_GRAPH else Path(request.input).stem

    def build(request: Request, folder: Path, progress: Progress) -> dict[str, Any]:
        return write_dungeon(graph, graph_seed, kit, request, folder, progress)

    parts: dict[str, Any] = {
        "dungeon": chain.run(DUNGEON, "dungeon", request.input, portion(progress, 0.04, 0.1), build)
    }
    site, stage = Site(parts["dungeon"], kit[0]), portion(progress, 0.1, toured)
    (folder / "tour").mkdir()
    level = behind_locks(
        request, site, dungeon_triangles(site.result, site.kit), folder / "tour", portion(stage, 0, 0.2)
    )
    parts["tour"] = chain.run(TOUR, "tour", "dungeon", stage, lambda *arguments: write_tour(level, *arguments))
    parts["grid"] = _measure(chain, level, site.kit.unit / _CELLS_A_CORRIDOR, portion(progress, toured, toured + 0.05))
    parts["story"] = _tell(chain, level, proof, title, portion(progress, toured + 0.05, 0.97))

    progress(0.97, "Writing the report")
    result = _describe(describe(proof), parts)
    _review(
        request, folder, title, proof, site, parts | {"level": result | {"seed": request.seed}, "kit": site.kit.name}
    )
    return result | {"title": title}


def _measure(chain: _Chain, level: "Toured", cell: float, progress: Progress) -> dict[str, Any]:
    import shapely

    from ..grids.converting import grid_of_floor
    from ..grids.grid import grid_bytes

    grid, _, cell = grid_of_floor(shapely.union_all([layer.floor for layer in level.map.layers]), cell)
    (chain.folder / "grid").mkdir()
    (path := chain.folder / "grid" / GRID_FILE).write_bytes(grid_bytes(grid))
    result = chain.run(METRICS, "grid", str(path), progress, for_scene=False) | {"input": GRID_FILE, "cell_size": cell}
    write_result(path.parent, result)
    return result


def _tell(chain: _Chain, level: "Toured", proof: "Proof", title: str, progress: Progress) -> dict[str, Any]:
    """The story tool replays the proof's plan against the PDDL, and so checks it."""
    from ..levels.story.board import BOARD_FILE, write_story_files
    from ..levels.story.problem import plan_of
    from ..stories.pictures.layout import STAGE_FILE

    assert level.locked is not None
    request, folder, plan = chain.request, chain.folder / "story", plan_of(proof.locks, proof.solution)
    is_drawn = (request.preview or request.for_scene) and len(plan) <= MOST_PANELS
    folder.mkdir()
    write_story_files(level.locked, plan, title, folder, with_sets=is_drawn)
    settings = {"saved": str(folder / "plan.txt"), "analysis": "chart" if is_drawn else "none"}
    flags: dict[str, Any] = {"preview": request.preview and is_drawn, "for_scene": request.for_scene and is_drawn}
    result = chain.run(STORY, "story", str(folder / BOARD_FILE), progress, settings=settings, **flags)
    # The folder is a scratch one, whose name must not outlive it.
    result |= {"input": BOARD_FILE, "settings": result["settings"] | {"saved": "plan.txt"}}
    result["notes"] = [note for note in result["notes"] if not note.startswith("Everything that was saved")]
    if len(plan) > MOST_PANELS:
        result["notes"].append(f"The solution is past the limit of {MOST_PANELS} panels, and is not drawn.")
    write_result(folder, result)
    if flags["for_scene"] and request.earlier:
        stage, names = folder / SCENE_FOLDER / STAGE_FILE, (folder, Path(request.earlier) / "story")
        old, new = (json.dumps(str(name.resolve()))[1:-1] for name in names)
        stage.write_text(stage.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    return result


def _describe(verdict: dict[str, Any], parts: dict[str, Any]) -> dict[str, Any]:
    dungeon, tour, story = (parts[name] for name in ("dungeon", "tour", "story"))
    figures = {"tour_length": tour["length"], "coverage": tour["coverage"], "cameras": len(tour["cameras"])}
    figures |= {"locked_rooms": len(tour["locked_rooms"]), "steps": story["steps"], "floor_area": tour["area"]}
    return verdict | {
        "summary": [*verdict["summary"], dungeon["summary"][0], *tour["summary"][1:3]],
        "notes": list(dict.fromkeys(note for part in (verdict, dungeon, tour, story) for note in part["notes"])),
        "figures": dungeon["figures"] | verdict["figures"] | figures | parts["grid"]["mean"],
        **{key: tour[key] for key in ("pieces", "locked_rooms", "locked_doors")},
    }


def _review(request: Request, folder: Path, title: str, proof: "Proof", site: Any, parts: dict[str, Any]) -> None:
    from ..levels.review.diagrams import graph_drawing, graph_layout, plan_drawings
    from ..levels.review.report import write_report

    points, plans = graph_layout(proof.locks), plan_drawings(site, parts["tour"])
    write_report(folder, title, proof, parts, points, plans)
    if request.preview:
        from ..levels.review.preview import draw_level_preview

        drawings = ([] if points is None else [graph_drawing(proof.locks, points, proof.solution)]) + plans[:2]
        draw_level_preview(proof.locks, drawings, title, parts["level"]["summary"], folder / PREVIEW_FILE)


LEVEL = Command(
    "level",
    "Build a graph into a dungeon, prove that it can be finished, tour it, measure it and storyboard it",
    A_GRAPH,
    (*DUNGEON.settings, ProofSettings, FloorSettings, WalkSettings, PanelSettings),
    _work,
    numbered=("story/panels/[0-9][0-9][0-9].png", "story/sets/room-[0-9]*.glb"),
)
