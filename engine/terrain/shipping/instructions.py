"""The short text beside an export that says what to type into the engine's importer."""

import textwrap

from ..result import TerrainExport
from ..settings import MODELS_FOLDER, SPLINES_FILE
from .lists import INSTANCES_FILE
from .maps import FLOW_DECADES
from .scene_file import SCENE_FILE
from .targets import STEPS, TARGETS


def instructions(about: TerrainExport, has_holes: bool) -> str:
    assert about.engine is not None
    target = TARGETS[about.engine]
    steps = {"unreal": _unreal, "unity": _unity, "godot": _godot}.get(about.engine, _any)(about)
    paragraphs = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    if about.tiles and about.tiles > 1:
        side = (about.size - 1) // about.tiles + 1
        first = "south" if target.is_south_first else "north"
        paragraphs.append(
            f"Tiles: the folder tiles has the same maps as {about.tiles} x {about.tiles} tiles of {side} samples, each "
            f"{about.extent / about.tiles:g} m wide. x0 is west and y0 is {first}. Neighbours share their edge."
        )
    paragraphs += [
        f"{INSTANCES_FILE} has each plant, rock and building: its file in {MODELS_FOLDER}, its place in "
        f"{'centimetres' if target.per_metre == 100 else 'metres'}, its yaw in degrees and its scale.",
        f"{SPLINES_FILE} has the roads, streets and rivers, with their widths. A river's points are on its surface. "
        "Its bed and the roads' verges are finer than the height map, so let your spline tools cut them.",
        f"{SCENE_FILE} has everything in place: the ground with those cuts, water, bridges, walls and instances. "
        "Its plants need EXT_mesh_gpu_instancing.",
        "slope.png is black where level and white where upright. water-depth.png has centimetres in 16 bits. flow.png "
        f"goes from 1/{10**FLOW_DECADES:,} of the map's rain to all of it, on a logarithmic scale.",
    ]
    if has_holes:
        paragraphs.append("holes.png is white where the terrain needs a hole for a gateway's stairs.")
    filled = (textwrap.fill(paragraph, 100, break_on_hyphens=False) for paragraph in paragraphs)
    return "\n\n".join([f"Importing this terrain into {target.title}", *filled]) + "\n"


def _layers(about: TerrainExport) -> str:
    return ", ".join((about.weights or {}).values())


def _unreal(about: TerrainExport) -> list[str]:
    cell = 100 * about.cell_size
    middle = 100 * (about.low + (STEPS + 1) / 2 * (about.high - about.low) / STEPS)
    return [
        f"In Landscape mode, choose Import from File, and height.png. It is {about.size} x {about.size}.",
        f"Set Scale to X {cell:.4f}, Y {cell:.4f}, Z {about.z_scale:.4f}.",
        f"Set Location to X 0, Y 0, Z {middle:.2f}. Its corner is then at X and Y {-50 * about.extent:.2f}.",
        f"Give its material a weight-blended layer for each of these, and import them: {_layers(about)}.",
    ]


def _unity(about: TerrainExport) -> list[str]:
    corner = -about.extent / 2
    return [
        "Add a Terrain. In its settings, choose Import Raw, and height.raw.",
        f"Set Depth to Bit 16, Resolution to {about.size} and Byte Order to Windows. Leave Flip Vertically off.",
        f"Set Terrain Size to X {about.extent:g}, Y {about.z_scale:.4f}, Z {about.extent:g}.",
        f"Move the Terrain to X {corner:g}, Y {about.low:.4f}, Z {corner:g}. North is +Z.",
        f"Add a Terrain Layer for each of these, and take it as that layer's splat map: {_layers(about)}.",
        f"If you import {SCENE_FILE} too, turn it by 180 degrees about Y.",
    ]


def _godot(about: TerrainExport) -> list[str]:
    corner = -about.extent / 2
    return [
        "Open Terrain3D's importer, and choose height.raw as the Height File Name.",
        f"Set R16 Size to {about.size} x {about.size}, and R16 Range to {about.low:.4f}, {about.high:.4f}.",
        f"Set Vertex Spacing to {about.cell_size:.6f}, and Import Position to {corner:g}, {corner:g}. North is -Z.",
        f"Choose colours.png as the Color File Name, or paint your textures by these: {_layers(about)}.",
        f"Or add {SCENE_FILE} alone. Its ground, bridges and buildings then get collision.",
    ]


def _any(about: TerrainExport) -> list[str]:
    return [
        f"height.png and height.raw have {about.size} x {about.size} samples of 16 bits, with north first. RAW is "
        "little-endian.",
        f"They are {about.cell_size:.6f} m apart, and the middle one is at the origin. Y is up, and north is -Z.",
        f"0 is a height of {about.low:.4f} m, and {STEPS} is {about.high:.4f} m.",
        f"These weights add up to 255: {_layers(about)}.",
    ]
