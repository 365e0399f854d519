"""Floors with known outlines, and pictures of them in the styles that artists bring."""

import io

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from shapely import box

SIZE = (800, 600)
HOUSE = shapely.union_all(
    [
        box(60, 60, 300, 280),
        box(310, 60, 520, 280),
        box(60, 290, 520, 540),
        shapely.Polygon([(530, 200), (680, 200), (740, 260), (740, 540), (530, 540)]),
        box(150, 270, 200, 300),
        box(400, 270, 450, 300),
        box(510, 400, 540, 450),
    ]
).difference(shapely.union_all([box(160, 390, 200, 430), box(360, 390, 400, 430)]))
HOUSE = HOUSE.simplify(0)
WALLS = HOUSE.buffer(10, join_style="mitre").difference(HOUSE)


def cover(shape, size=SIZE, zoom=1):
    """How much of each pixel a shape covers, with the top row first."""
    fine = 4 if zoom == 1 else 1
    x, y = np.meshgrid(*((np.arange(round(side * zoom) * fine) + 0.5) / fine / zoom for side in size))
    shapely.prepare(shape)
    inside = shapely.contains_xy(shape, x, y[::-1])
    return inside.reshape(-1, fine, inside.shape[1] // fine, fine).mean(axis=(1, 3))


def painted(background, *layers):
    """A picture of (shape, colour) layers. A colour may be an array of the picture's size."""
    pixels = np.zeros((SIZE[1], SIZE[0], 3)) + background
    for shape, colour in layers:
        pixels += cover(shape)[..., None] * (colour - pixels)
    return Image.fromarray(pixels.clip(0, 255).round().astype(np.uint8))


def texture(colour, strength, blur=2, seed=0):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=SIZE[::-1]), blur)
    return np.array(colour) + strength * (noise / noise.std())[..., None]


def cut_out(image, shape):
    image = Image.fromarray(np.asarray(image) * (cover(shape) > 0)[..., None].astype(np.uint8))
    image.putalpha(Image.fromarray((255 * cover(shape)).astype(np.uint8)))
    return image


def as_jpeg(image, quality=60):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def _scan(unknown):
    pixels = np.array(painted(unknown, (HOUSE.buffer(3), 0), (HOUSE, 254)).convert("L"))
    pixels = np.choose(np.abs(pixels[..., None] - np.array([0, unknown, 254])).argmin(axis=2), [0, unknown, 254])
    chance = np.random.default_rng(1).random(pixels.shape)
    return Image.fromarray(np.where(chance < 0.01, 0, np.where(chance > 0.995, 254, pixels)).astype(np.uint8))


def _labelled():
    image = painted(255, (WALLS, 0))
    for place, word, size in (((100, 420), "Kitchen", 22), ((340, 400), "BEDROOM 2", 16), ((570, 200), "Hall", 26)):
        ImageDraw.Draw(image).text(place, word, "black", ImageFont.load_default(size))
    return image


def _door_swings():
    doors = []
    for hinge in ((150, 290), (400, 290)):
        leaf = shapely.Point(hinge).buffer(51).intersection(box(hinge[0], hinge[1] - 2, 999, 999))
        doors.append(leaf.exterior.difference(box(0, 0, 999, hinge[1] - 1)).buffer(0.8))
    return painted(255, (WALLS, 0), (shapely.union_all(doors), 0))


def _photograph():
    light = np.linspace(0.6, 1, SIZE[0])[:, None] * np.ones((SIZE[1], 1, 1))
    pixels = np.asarray(painted(texture([240, 235, 220], 5, blur=0), (WALLS, 50))) * light
    return as_jpeg(Image.fromarray(pixels.astype(np.uint8)))


_LINES = HOUSE.buffer(0.6, join_style="mitre").exterior.union(shapely.MultiLineString(list(HOUSE.interiors)))
_GRID = shapely.union_all([box(x, 0, x + 1, 600) | box(0, x, 800, x + 1) for x in range(3, 800, 25)])
STYLES = {
    "solid walls": lambda: painted(255, (WALLS, 0)),
    "grey walls": lambda: painted(255, (WALLS, 150)),
    "grey walls with outlines": lambda: painted(255, (WALLS, 160), (WALLS.boundary.buffer(1), 0)),
    "outlined walls": lambda: painted(255, (WALLS.boundary.buffer(0.6), 0)),
    "one thin line": lambda: painted(255, (_LINES.buffer(0.6), 0)),
    "front door open": lambda: painted(255, (WALLS.difference(box(100, 40, 160, 70)), 0)),
    "low quality jpeg": lambda: as_jpeg(painted(255, (WALLS, 0)), 30),
    "photograph": _photograph,
    "labels": _labelled,
    "door swings": _door_swings,
    "grid paper": lambda: painted(255, (_GRID, [170, 200, 230]), (WALLS, 30)),
    "grid in the rock's colour": lambda: painted([50, 110, 180], (HOUSE - _GRID, 255)),
    "sheet frame": lambda: painted(255, (WALLS.boundary.buffer(0.6), 0), (box(5, 5, 795, 595).exterior.buffer(1), 0)),
    "faint on transparency": lambda: Image.fromarray((np.asarray(cut_out(painted(200), HOUSE)) * 0.4).astype(np.uint8)),
    "white on black": lambda: painted(0, (HOUSE, 255)),
    "black on white": lambda: painted(255, (HOUSE, 0)),
    "grey floor on white": lambda: painted(255, (WALLS, 0), (HOUSE, 190)),
    "tinted rooms": lambda: painted(255, (WALLS, 20), (HOUSE & box(0, 0, 525, 285), [190, 210, 240])),
    "blueprint": lambda: painted([20, 50, 130], (WALLS, 255)),
    "minimap": lambda: painted(10, (HOUSE.buffer(3, join_style="mitre"), 250), (HOUSE, [70, 100, 130])),
    "scan": lambda: _scan(128),
    "robot map": lambda: _scan(205),
    "grainy": lambda: painted(texture([60] * 3, 35, blur=0), (HOUSE, texture([190] * 3, 35, blur=0))),
    "textured": lambda: as_jpeg(painted(texture([30, 70, 30], 10), (HOUSE, texture([180, 160, 120], 14, seed=1)))),
    "two floor textures": lambda: painted(
        5, (HOUSE, texture([90, 130, 70], 8)), (HOUSE - box(305, 0, 525, 600), texture([210, 200, 170], 8))
    ),
    "equally bright colours": lambda: painted(texture([40, 130, 200], 3), (HOUSE, texture([190, 90, 30], 3))),
    "transparent outside": lambda: cut_out(painted(texture([120, 100, 80], 25)), HOUSE),
    "walls on transparency": lambda: cut_out(painted(0), WALLS),
    "white walls on transparency": lambda: cut_out(painted(255), WALLS),
    "plan on transparency": lambda: cut_out(painted(0, (HOUSE, 255)), HOUSE | WALLS),
    "16-bit": lambda: Image.fromarray((20000 + 40000 * cover(HOUSE)).astype(np.uint16)),
    "palette": lambda: painted(255, (WALLS, [120, 0, 0])).quantize(8),
}


def random_floor(seed):
    """The largest area of a random grid, where rings touch and corners line up, maybe turned or far away."""
    generator = np.random.default_rng(seed)
    cells = np.argwhere(generator.random(generator.integers(2, 12, 2)) < generator.uniform(0.6, 0.95))
    squares = [box(0, 0, 1, 1), *(box(x, y, x + 1, y + 1) for x, y in cells)]
    floor = max(shapely.get_parts(shapely.union_all(squares)), key=lambda part: part.area)
    angle, offset = generator.choice([0, generator.uniform(0, 6)]), generator.choice([0, 4e6])
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return shapely.transform(floor, lambda points: generator.choice([1, 0.1]) * points @ rotation + offset)
