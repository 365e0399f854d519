"""Model the greybox tile kit, and write it to templates/kits. It needs Levelsmith, and no bpy.

Each piece faces -Y, and has its origin where a kit's maker would put it.
"""

import dataclasses
import math
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw

from levelsmith.engine.colours import linear
from levelsmith.engine.dungeons.kits.kit_file import kit_text
from levelsmith.engine.dungeons.kits.loading import load_kit
from levelsmith.engine.dungeons.prop_meshes import plain_mesh
from levelsmith.engine.meshes.extrusion import cuboid, prism, upright
from levelsmith.engine.meshes.gltf.writing import GltfWriter
from levelsmith.engine.meshes.model import FileMesh
from levelsmith.engine.model.kit import PlainMesh

FOLDER = Path(__file__).resolve().parents[2] / "templates" / "kits" / "greybox"
CELL = 4
HEIGHT = 4
HALF_THICKNESS = 0.2
WALL, FLOOR, TRIM, DARK = "c4c7cc", "8f949c", "5d636d", "3d424a"
ORANGE, BLUE, GOLD, RED, GREEN, GLOW = "e08a35", "4f83c4", "e8bf3f", "b5433c", "5b9a5f", "ffd9a0"
GRIDDED = (WALL, FLOOR)


def box(colour, x, y, z):
    """Each of x and y is a range, or half of a width about zero."""
    x, y = ((-part, part) if np.isscalar(part) else part for part in (x, y))
    return colour, cuboid([x[0], y[0], z[0]], [x[1], y[1], z[1]])


def drum(colour, radius, z, x=0.0, y=0.0):
    return colour, prism(shapely.Point(x, y).buffer(radius, quad_segs=3), *z)


def legs(colour, x, y, height, half=0.05):
    corners = ((across, along) for across in (-x, x) for along in (-y, y))
    return [box(colour, (u - half, u + half), (v - half, v + half), (0, height)) for u, v in corners]


def wall(hole=None):
    outline = shapely.box(-CELL / 2, 0, CELL / 2, HEIGHT)
    frame = hole.buffer(0.15, join_style="mitre") & outline if hole else shapely.Polygon()
    skirting = shapely.box(-CELL / 2, 0, CELL / 2, 0.25) - frame
    parts = [
        (WALL, upright(outline - frame - skirting, -HALF_THICKNESS, HALF_THICKNESS)),
        (TRIM, upright(skirting, -HALF_THICKNESS - 0.03, HALF_THICKNESS + 0.03)),
    ]
    return [*parts, (ORANGE, upright(frame - hole, -HALF_THICKNESS - 0.05, HALF_THICKNESS + 0.05))] if hole else parts


def stairs():
    count, run = 20, 6
    steps = [((step + ahead) * run / count, (step + 1) * HEIGHT / count) for step in range(count) for ahead in (0, 1)]
    solid = upright(shapely.Polygon([(0, 0), *steps, (run, 0)]), -CELL / 2, CELL / 2)[..., [1, 0, 2]] * [-1, 1, 1]
    is_tread = np.ptp(solid[..., 2], axis=1) == 0
    return [(FLOOR, solid[is_tread]), (TRIM, solid[~is_tread])]


def shelf():
    sides = [box(ORANGE, x, 0.25, (0, 2.2)) for x in ((-0.8, -0.74), (0.74, 0.8))]
    boards = [box(ORANGE, 0.74, (-0.23, 0.21), (z, z + 0.05)) for z in (0.1, 0.6, 1.1, 1.6, 2.1)]
    books = [
        box(colour, (x, x + 0.45), (-0.15, 0.2), (z, z + 0.32))
        for colour, x, z in ((BLUE, -0.7, 0.65), (RED, 0.1, 1.15), (GREEN, -0.5, 1.65), (BLUE, 0.2, 0.15))
    ]
    return [*sides, *boards, *books, box(TRIM, 0.74, (0.21, 0.24), (0.1, 2.15))]


def weapon_rack():
    posts = [box(ORANGE, (x - 0.05, x + 0.05), 0.2, (0, 1.2)) for x in (-0.7, 0.7)]
    spears = [drum(DARK, 0.03, (0, 1.8 + 0.1 * math.cos(9 * x)), x, -0.1) for x in (-0.4, -0.13, 0.13, 0.4)]
    return [*posts, box(ORANGE, 0.65, 0.05, (1, 1.1)), *spears]


PIECES = {
    "floor": [box(FLOOR, CELL / 2, CELL / 2, (-0.2, 0))],
    "ceiling": [box(WALL, CELL / 2, CELL / 2, (0, 0.1))],
    "wall": wall(),
    "doorway": wall(shapely.box(-1, -1, 1, 3)),
    "window": wall(shapely.box(-1, 1.2, 1, 3)),
    "door": [box(BLUE, 1, 0.06, (0, 3)), box(GOLD, (0.65, 0.85), 0.11, (1, 1.15))],
    "pillar": [box(WALL, 0.35, 0.35, (0.3, 3.7)), box(TRIM, 0.42, 0.42, (0, 0.3)), box(TRIM, 0.42, 0.42, (3.7, 4))],
    "stairs": stairs(),
    "wall-lamp": [box(DARK, 0.14, (-0.08, 0), (-0.25, 0.25)), box(GLOW, 0.09, (-0.2, -0.08), (-0.18, 0.18))],
    "banner": [box(RED, 0.5, (-0.04, 0), (1.2, 3.1)), box(GOLD, 0.62, (-0.08, 0), (3.1, 3.18))],
    "bed": [
        box(ORANGE, 0.5, (-1, 0.92), (0, 0.3)),
        box(BLUE, 0.46, (-0.96, 0.5), (0.3, 0.5)),
        box(WALL, 0.36, (0.55, 0.88), (0.3, 0.55)),
        box(ORANGE, 0.5, (0.92, 1), (0, 0.95)),
    ],
    "chest": [
        box(ORANGE, 0.6, 0.38, (0, 0.5)),
        box(GOLD, 0.64, 0.42, (0.5, 0.78)),
        box(DARK, 0.08, (-0.46, -0.42), (0.4, 0.62)),
    ],
    "trunk": [box(TRIM, 0.45, 0.28, (0, 0.38)), box(ORANGE, 0.48, 0.31, (0.38, 0.5))],
    "coins": [
        drum(GOLD, 0.16, (0, height), x, y) for x, y, height in ((0, 0.1, 0.5), (0.34, 0, 0.3), (-0.1, -0.24, 0.2))
    ],
    "table": [box(ORANGE, 1.1, 0.5, (0.72, 0.8)), *legs(ORANGE, 0.98, 0.38, 0.72)],
    "chair": [
        box(BLUE, 0.24, 0.24, (0.42, 0.48)),
        box(BLUE, 0.24, (0.18, 0.24), (0.48, 1)),
        *legs(TRIM, 0.2, 0.2, 0.42, 0.03),
    ],
    "throne": [
        box(TRIM, 1.2, 0.9, (0, 0.25)),
        box(RED, 0.45, (-0.4, 0.5), (0.25, 0.8)),
        box(GOLD, 0.9, (0.5, 0.7), (0.25, 2.8)),
        *(box(GOLD, x, (-0.4, 0.5), (0.25, 1.15)) for x in ((-0.62, -0.45), (0.45, 0.62))),
    ],
    "altar": [box(TRIM, 0.8, 0.35, (0, 0.9)), box(WALL, 1, 0.5, (0.9, 1.1))],
    "statue": [box(TRIM, 0.5, 0.5, (0, 0.7)), box(WALL, 0.3, 0.2, (0.7, 2.1)), drum(WALL, 0.18, (2.1, 2.5))],
    "coffin": [box(TRIM, 0.45, 1.05, (0, 0.65)), box(WALL, 0.52, 1.12, (0.65, 0.85))],
    "shelf": shelf(),
    "weapon-rack": weapon_rack(),
    "crate": [box(ORANGE, 0.45, 0.45, (0.08, 0.82)), *(box(TRIM, 0.48, 0.48, z) for z in ((0, 0.08), (0.82, 0.9)))],
    "barrel": [drum(BLUE, 0.4, (0, 1.1)), drum(TRIM, 0.43, (0.2, 0.28)), drum(TRIM, 0.43, (0.82, 0.9))],
    "pot": [drum(GREEN, 0.15, (0, 0.22)), drum(GREEN, 0.07, (0.22, 0.36))],
    "well": [
        (
            TRIM,
            prism(shapely.Point(0, 0).buffer(1, quad_segs=3) - shapely.Point(0, 0).buffer(0.75, quad_segs=3), 0, 0.8),
        ),
        drum(BLUE, 0.74, (0, 0.5)),
    ],
    "rug": [box(RED, 1.5, 1, (0, 0.02))],
}


def draw_grid():
    """A square metre, with finer lines a quarter apart."""
    side = 128
    picture = Image.new("L", (side, side), 255)
    pen = ImageDraw.Draw(picture)
    for at in range(side // 4, side, side // 4):
        pen.line([(at, 0), (at, side)], 238)
        pen.line([(0, at), (side, at)], 238)
    pen.rectangle([0, 0, side - 1, side - 1], outline=170, width=1)
    picture.convert("RGB").save(FOLDER / "grid.png", optimize=True)


def write_piece(name, parts):
    primitives = []
    for code in dict.fromkeys(colour for colour, _ in parts):
        colour = tuple(linear(list(bytes.fromhex(code))).round(4).tolist())
        triangles = np.concatenate([solid for own, solid in parts if own == code]).round(4) + 0.0
        primitives += plain_mesh(name, PlainMesh(triangles, colour, code == GLOW, code in GRIDDED)).primitives
    scene = GltfWriter()
    scene.node(name, mesh=FileMesh(name, tuple(primitives)))
    scene.write(FOLDER / f"{name}.glb", name)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    draw_grid()
    for name, parts in PIECES.items():
        write_piece(name, parts)
    # It is sorted as any other folder is.
    kit = dataclasses.replace(load_kit(FOLDER)[0], folder=str(FOLDER.parent))
    FOLDER.with_suffix(".json").write_text(kit_text(kit, kept_in=FOLDER.parent), encoding="utf-8")
