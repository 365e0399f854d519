"""Draw the README's picture: the stronghold going through the whole chain. Needs the bpy wheel."""

import os
import tempfile
from pathlib import Path

import bpy
from mathutils import Vector
from PIL import Image

from levelsmith.__main__ import main
from levelsmith.engine import figures
from levelsmith.engine.colours import INK
from levelsmith.engine.dungeons.result import DungeonResult
from levelsmith.engine.levels.locks.proving import prove
from levelsmith.engine.levels.review.diagrams import graph_drawing, graph_layout, plan_drawings
from levelsmith.engine.results import read_result
from levelsmith.engine.tours.output.result import TourResult

PICTURE = Path(__file__).resolve().parent.parent / "docs/images/chain.jpg"


def render(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))
    scene, camera = bpy.context.scene, bpy.context.scene.camera
    bpy.data.batch_remove([one for one in scene.objects if one.name.endswith(("Out of Reach", "Camera Marks"))])
    camera.rotation_euler, camera.data.clip_start = (0.75, 0, 1.1), 1
    middle = sum((one.location for one in scene.objects if "node" in one), Vector()) / 16
    camera.location = middle + camera.rotation_euler.to_matrix() @ Vector((0, -4, 135))
    scene.render.engine, scene.cycles.samples, scene.render.resolution_percentage = "CYCLES", 24, 60
    scene.render.filepath, scene.view_settings.exposure = str(folder / "render.png"), 0.5
    bpy.ops.render.render(write_still=True)


def draw(folder):
    main(["level", "stronghold", "--seed=4", "--floors=1", "--spread=0", "--blend", "--out", str(folder)])
    render(folder)
    layout, story = DungeonResult.read(folder / "dungeon").layout, read_result(folder / "story")
    page = figures.new_figure((19.2, 8.3), "", "")

    def tile(title, *box):
        axes = figures.new_axes(page, *box)
        axes.set_title(title, loc="left", size=19, weight="bold", color=INK)
        axes.axis("off")
        return axes

    graph = graph_drawing(layout.design, graph_layout(layout.design), prove(layout.design).solution)
    graph.plot(tile("1  A graph, proved", 0.15, 3.3, 6.1, 4.4))
    tile("2  Built from a kit", 6.4, 3.3, 7.04, 4.4).imshow(Image.open(folder / "render.png"))
    plan_drawings(layout, TourResult.read(folder / "tour"))[0].plot(tile("3  Toured, keys first", 13.7, 3.3, 5.35, 4.4))
    actions = [panel["action"] for panel in story["panels"]]
    for place, verb in enumerate(("(take", "(unlock", "(fight hero boss", "(claim")):
        number = 1 + next(index for index, action in enumerate(actions) if action.startswith(verb))
        panel = Image.open(folder / f"story/panels/{number:03}.png").crop((0, 0, 960, 540))
        tile("4  Told in its own rooms" * (place == 0), 0.15 + 4.75 * place, 0.1, 4.65, 2.62).imshow(panel)
    page.savefig(PICTURE, pil_kwargs={"quality": 88})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        draw(Path(name))
    # bpy may hang as the interpreter shuts down.
    os._exit(0)
