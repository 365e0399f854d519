"""Rendering a tour's cameras and its walk-through. This runs in a child Blender, and never saves the file."""

import json
import os
from pathlib import Path
from typing import Any

import bpy

from ...engine.errors import InputError
from ...engine.studio import ORDER_FILE
from ...engine.tours.walkthrough.film import COUNTS_FILE, SHOT_SIZE, VIDEO_FILE, second_file, shot_file
from ..versions import EEVEE, write_video
from .kit_geometry import show_ceilings
from .levels import is_passed_through
from .objects import add_object
from .results import record_of, results_in
from .walks import cameras_in, walk_frames

_LANTERN_WATTS, _SKY = 55.0, (0.32, 0.42, 0.55)


def film(order: dict[str, Any], folder: Path) -> None:
    """The order holds FilmSettings, the `blend`, and perhaps the `engine` to render with."""
    try:
        bpy.ops.wm.open_mainfile(filepath=order["blend"], load_ui=False, use_scripts=False)
    except RuntimeError:
        raise InputError(f"Blender {bpy.app.version_string} cannot open {Path(order['blend']).name}.") from None
    scene: Any = bpy.context.scene
    tours = [collection for collection, _ in results_in(scene, "tour")]
    tour = (
        next((collection for collection in tours if collection.name == order["tour"]), None)
        if order["tour"]
        else next(reversed(tours), None)
    )
    if tour is None:
        raise InputError(f"The scene has no tour{' named ' * bool(order['tour'])}{order['tour']}; make one first.")
    cameras = [] if order["only"] == "video" else cameras_in(tour, walkers=False)
    walkers = [] if order["only"] == "sheet" else cameras_in(tour, walkers=True)
    if not cameras and not walkers:
        raise InputError("The tour has no walk-through; press Walk Through, or make the scene with --walk.")
    if order["guard"] > max(len(walkers), 1):
        raise InputError(f"The walk-through has no guard {order['guard']}; choose one up to {len(walkers)}.")
    rate, seconds = scene.render.fps / scene.render.fps_base, 0.0
    if walkers:
        first, last = walk_frames(walkers[order["guard"] - 1])
        seconds = min((last - first) / rate, order["seconds"] or float("inf"))
    lantern = _dress(scene, tours, order, record_of(tour).details["eye_height"] / scene.unit_settings.scale_length)
    names = [f"Camera {camera.name.rpartition(' Camera ')[2]}" for camera in cameras]
    _deliver(folder / COUNTS_FILE, json.dumps({"seconds": seconds, "cameras": names}))

    scene.render.resolution_x, scene.render.resolution_y = SHOT_SIZE
    for number, camera in enumerate(cameras):
        _look_through(scene, camera, lantern)
        bpy.ops.render.render()
        _stop_if_cancelled(folder)
        bpy.data.images["Render Result"].save_render(str(folder / "unfinished.png"))
        (folder / "unfinished.png").replace(folder / shot_file(number))
    if seconds:
        _look_through(scene, walkers[order["guard"] - 1], lantern)
        _render_walk(scene, first, seconds, order, folder)


def _dress(scene: Any, tours: list[bpy.types.Collection], order: dict[str, Any], eye: float) -> bpy.types.Object | None:
    """The level as a player meets it: with ceilings, open doors and none of our marks. Returns the walker's light."""
    show_ceilings(bpy.data.collections, True)
    for member in {member for tour in tours for member in tour.all_objects} | set(
        filter(is_passed_through, bpy.data.objects)
    ):
        member.hide_render = True
    for marker in scene.timeline_markers:
        marker.camera = None
    render, shading = scene.render, scene.display.shading
    render.resolution_percentage, render.pixel_aspect_x, render.pixel_aspect_y = 100, 1, 1
    render.use_border = render.use_sequencer = render.use_compositing = render.film_transparent = False
    if bpy.app.version >= (5, 0):
        render.image_settings.media_type = "IMAGE"
    render.image_settings.file_format = "PNG"
    if order["look"] == "solid" and not order["engine"]:
        render.engine, scene.display.render_aa, scene.view_settings.view_transform = (
            "BLENDER_WORKBENCH",
            "FXAA",
            "Standard",
        )
        shading.light, shading.studio_light, shading.color_type = "STUDIO", "paint.sl", "TEXTURE"
        shading.show_cavity, shading.cavity_type, shading.show_specular_highlight = True, "BOTH", False
        shading.cavity_ridge_factor, shading.cavity_valley_factor, shading.use_world_space_lighting = 0.4, 1.4, False
        scene.world = bpy.data.worlds.new("Sky")
        scene.world.color, scene.display.matcap_ssao_distance = _SKY, 0.4 * eye
        return None
    render.engine = order["engine"] or (EEVEE if render.engine == "BLENDER_WORKBENCH" else render.engine)
    render.use_persistent_data, scene.eevee.taa_render_samples = True, order["samples"]
    if render.engine == "CYCLES":
        scene.cycles.samples = order["samples"]
        scene.cycles.use_denoising = _has_denoiser()
    if order["look"] == "lit" and any(map(_is_lamp, scene.objects)):
        return None
    lantern: Any = bpy.data.lights.new("Lantern", "POINT")
    lantern.energy = _LANTERN_WATTS * eye**2
    return add_object(scene.collection, "Lantern", lantern)


def _is_lamp(member: Any) -> bool:
    """The sun does not reach under a roof."""
    return member.type == "LIGHT" and member.data.type != "SUN" and not member.hide_render


def _has_denoiser() -> bool:
    import _cycles  # type: ignore[import-not-found]

    return bool(_cycles.with_openimagedenoise)


def _look_through(scene: Any, camera: Any, lantern: Any) -> None:
    scene.camera, camera.data.type = camera, "PERSP"
    if lantern is not None:
        lantern.parent = camera


def _render_walk(scene: Any, first: float, seconds: float, order: dict[str, Any], folder: Path) -> None:
    render, fps = scene.render, order["fps"]
    # The scene's frames are stretched to the video's, so that all that moves keeps its pace.
    render.frame_map_old, render.frame_map_new = round(render.fps / render.fps_base), fps
    render.fps, render.fps_base, scene.frame_step = fps, 1, 1
    scene.frame_start = round(first * fps / render.frame_map_old)
    scene.frame_end = scene.frame_start + max(round(seconds * fps) - 1, 0)
    render.resolution_x, render.resolution_y = order["width"] // 2 * 2, order["width"] * 9 // 32 * 2
    render.filepath, render.use_file_extension = str(folder / "unfinished.mp4"), True
    write_video(scene)

    def report(*unused: Any) -> None:
        _stop_if_cancelled(folder)
        (folder / second_file((scene.frame_current - scene.frame_start) // fps)).touch()

    bpy.app.handlers.render_post.append(report)
    bpy.ops.render.render(animation=True)
    (folder / "unfinished.mp4").replace(folder / VIDEO_FILE)


def _deliver(path: Path, text: str) -> None:
    path.with_suffix(".part").write_text(text, encoding="utf-8")
    path.with_suffix(".part").replace(path)


def _stop_if_cancelled(folder: Path) -> None:
    """Blender ignores an exception in a handler, so nothing gentler ends an animation."""
    if not (folder / ORDER_FILE).exists():
        os._exit(1)
