"""The board: a scene with the panels on a wall, and a camera and a timeline marker for each, which are the animatic."""

import json
import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine.results import SCENE_FOLDER
from ...engine.stories.pictures.layout import FRAMES_A_SECOND, PANEL_FOLDER, STAGE_FILE, THUMBNAIL_FILE
from ...engine.stories.result import Panel, StoryResult
from ..scene.objects import add_object, has, new_mesh
from ..versions import with_nodes
from .corrections import fill_table
from .state import HOME, RESULT, SOURCE, STAGE, BoardScene, board_of, home_of, source_of, story_of

PANEL, OWN = "levelsmith_panel", "levelsmith_story_made"
_GAP = 0.08


def take_settings(scene: Any, result: StoryResult) -> None:
    """Those that made this story."""
    story, settings = story_of(scene), result.settings
    for key, name in (("level", result.input), ("problem", settings["problem"]), ("board", settings["board"])):
        setattr(story, key, str(Path(name).resolve()) if Path(name).is_file() else name)
    story.kind, story.style = "FILE", settings["style"]
    story.search.write(settings)
    story.chance.write({"seed": result.seed})
    story.pictures.write(settings)


def place_story(scene: Any, folder: Path, result: StoryResult) -> BoardScene:
    """For a file of its own: the scene becomes the board."""
    take_settings(scene, result)
    scene.name, scene[SOURCE] = result.title[:50], source_of(scene)
    return place_board(scene, source_of(scene), folder, result)


def place_board(scene: bpy.types.Scene, source: str, folder: Path, result: StoryResult) -> BoardScene:
    board = board_of(scene, source) or BoardScene(bpy.data.scenes.new(f"{result.title[:40]} Board"))
    wall, stage = board.scene, (folder / SCENE_FOLDER / STAGE_FILE).read_text(encoding="utf-8")
    if SOURCE not in wall:
        wall[HOME] = home_of(scene)
    wall[SOURCE], wall[RESULT], wall[STAGE] = source, json.dumps(result.to_json()), stage
    old_images = {row.image for row in board.own.rows if row.image}
    collection, rows, direction = clear_own(wall, "Panels"), board.own.rows, board.direction
    rows.clear()
    thumbnails = np.load(folder / SCENE_FOLDER / THUMBNAIL_FILE)
    for number, picture in enumerate(result.shown, 1):
        image = _image(folder / PANEL_FOLDER / f"{number:03}.png", f"Panel {number:03}", old_images)
        _set_thumbnail(image, thumbnails[number - 1])
        for panel in result.panels[picture.first - 1 : picture.last]:
            row = rows.add()
            row.name, row.plain, row.caption, row.image = panel.key, panel.plain_caption, panel.caption, image
    # A board file's captions are no choices of the artist's here.
    for row in rows:
        board.direct(row.name, caption=direction.get(row.name, {}).get("caption"))
    fill_table(story_of(wall), board)
    _hang(board, collection)
    bpy.data.batch_remove([image for image in old_images if not image.users])
    return board


def clear_own(scene: Any, name: str) -> bpy.types.Collection:
    """The collection of what is made for this scene, emptied. What the artist has put in it moves out to the scene."""
    collection = next((child for child in scene.collection.children if child.get(OWN)), None)
    if collection is None:
        collection = bpy.data.collections.new(name)
        collection[OWN] = True
        scene.collection.children.link(collection)
    made = [
        member for member in collection.objects if member.get(OWN) == member.name and len(member.users_collection) == 1
    ]
    data = {member.data for member in made if member.data and member.data.users == 1}
    materials = {
        material for one in data for material in getattr(one, "materials", ()) if material and material.get(OWN)
    }
    bpy.data.batch_remove([*made, *data])
    bpy.data.batch_remove([material for material in materials if not material.users])
    for member in list(collection.objects):
        if member not in scene.collection.objects.values():
            scene.collection.objects.link(member)
        collection.objects.unlink(member)
    return collection


def mark_own(collection: bpy.types.Collection) -> None:
    """By name, so that a duplicate counts as the artist's."""
    for member in collection.objects:
        member[OWN] = member.name


def keep_timing(board: BoardScene) -> None:
    """A panel is held from its marker to the next. Where the artist has dragged one, remember it."""
    markers = sorted((marker.frame, marker.camera[PANEL]) for marker in markers_of(board.scene))
    panels, ends = board.result.panels, [frame for frame, _ in markers[1:]] + [board.scene.frame_end + 1]
    for (frame, index), end in zip(markers, ends, strict=False):
        if index < len(panels) and end > frame and end - frame != _frames(panels[index]):
            board.direct(panels[index].key, seconds=(end - frame) / FRAMES_A_SECOND)


def _frames(panel: Panel) -> int:
    return max(1, round(panel.seconds * FRAMES_A_SECOND))


def markers_of(scene: Any) -> list[Any]:
    return [marker for marker in scene.timeline_markers if marker.camera and PANEL in marker.camera]


def _image(path: Path, name: str, known: set[Any]) -> bpy.types.Image:
    content = path.read_bytes()
    image = next(
        (
            one
            for one in known
            if one.packed_file and one.packed_file.size == len(content) and one.packed_file.data == content
        ),
        None,
    )
    if image is None:
        image = bpy.data.images.load(str(path))
        image.pack()
        image.name, image.filepath_raw = name, f"//{PANEL_FOLDER}/{path.name}"
    return image


def _set_thumbnail(image: Any, pixels: np.ndarray) -> None:
    """Blender makes none of its own for a packed image that has not been shown."""
    preview, margin = image.preview_ensure(), (pixels.shape[1] - len(pixels)) // 2
    square = np.pad(pixels[::-1], ((margin, margin), (0, 0), (0, 0)))
    small = square[:: len(square) // 32, :: len(square) // 32]
    preview.image_size, preview.icon_size = square.shape[:2], small.shape[:2]
    preview.image_pixels.foreach_set(np.ascontiguousarray(square).view(np.int32).ravel())
    preview.icon_pixels.foreach_set(np.ascontiguousarray(small).view(np.int32).ravel())


def _hang(board: BoardScene, collection: bpy.types.Collection) -> None:
    """Until the animatic is played, each step's camera looks at its panel."""
    from .animatic import remove_shots, shots_in

    scene, rows = board.scene, board.own.rows
    width, height = board.result.panel_size
    columns, tall, frame = max(2, round(math.sqrt(len(board.result.shown) * 0.9))), height / width, 1
    cameras = next((child for child in collection.children if child.get(OWN)), None) or bpy.data.collections.new(
        "Animatic"
    )
    if not cameras.get(OWN):
        cameras[OWN], cameras.hide_viewport = True, True
        collection.children.link(cameras)
    for marker in markers_of(scene):
        scene.timeline_markers.remove(marker)
    if shots := shots_in(scene):
        remove_shots(shots)
    old = [member for member in cameras.objects if has(member, PANEL)]
    bpy.data.batch_remove([*old, *{member.data for member in old}])
    lens = bpy.data.cameras.new("Animatic")
    lens.type, lens.ortho_scale, lens.sensor_fit, lens.display_size = "ORTHO", 1, "HORIZONTAL", 0.01
    lens.passepartout_alpha = 1
    for number, picture in enumerate(board.result.shown):
        x, y = number % columns * (1 + _GAP), -(number // columns) * (tall + _GAP)
        card = add_object(collection, f"Panel {number + 1:03}", _card(rows[picture.last - 1].image, tall))
        card.location, card[PANEL] = (x, y, 0), picture.last - 1
        for index in range(picture.first - 1, picture.last):
            camera = add_object(cameras, f"Shot {index + 1:03}", lens)
            camera.location, camera[PANEL] = (x, y, 1), index
            scene.timeline_markers.new(str(index + 1), frame=frame).camera = camera
            scene.camera, frame = camera if index == 0 else scene.camera, frame + _frames(board.result.panels[index])
    collection.hide_viewport = collection.hide_render = False
    mark_own(collection)
    scene.frame_start, scene.frame_end, scene.render.fps, scene.sync_mode = 1, frame - 1, FRAMES_A_SECOND, "FRAME_DROP"
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "BLENDER_WORKBENCH", width, height
    scene.view_settings.view_transform, scene.display.shading.light, scene.display.shading.color_type = (
        "Standard",
        "FLAT",
        "TEXTURE",
    )


def _card(image: bpy.types.Image, height: float) -> bpy.types.Mesh:
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]])
    mesh = new_mesh(
        image.name, np.column_stack([(corners - 0.5) * (1, height), np.zeros(4)]), [np.array([[0, 1, 2, 3]])]
    )
    mesh.uv_layers.new().data.foreach_set("uv", corners.ravel().astype(np.float32))
    material = bpy.data.materials.new(image.name)
    material[OWN], tree = True, with_nodes(material)
    texture = tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tree.links.new(
        texture.outputs["Color"], next(n for n in tree.nodes if n.type == "OUTPUT_MATERIAL").inputs["Surface"]
    )
    mesh.materials.append(material)
    return mesh
