"""A flat with a known floor, drawn as architects, estate agents, scanners and cameras would have it."""

import io
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont, ImageOps
from shapely import box

WIDTH, HEIGHT = 900, 700
OUTLINE = shapely.Polygon([(130, 120), (770, 120), (770, 580), (330, 580), (330, 440), (130, 440)])
PARTITIONS = shapely.MultiLineString([[(330, 120), (330, 440)], [(330, 330), (770, 330)], [(560, 120), (560, 330)]])
# Each as its hinge, the way along its wall, and the way that it opens.
DOORS = ((330 + 200j, 1j, -1), (420 + 330j, 1, 1j), (680 + 330j, -1, -1j), (330 + 360j, 1j, 1))
DOOR = 52
WINDOWS = ((180, 120, 270, 120), (770, 400, 770, 520), (600, 120, 700, 120), (450, 580, 600, 580))
ROOMS = ((130, 120, 330, 440), (330, 120, 560, 330), (560, 120, 770, 330), (330, 330, 770, 580))


@dataclass
class Flat:
    """Coordinates run down from the top left, and each is drawn `zoom` pixels wide."""

    outer: int = 12
    inner: int = 8
    line: int = 1
    zoom: int = 1

    def __post_init__(self):
        doorways = [self._bar(hinge, hinge + DOOR * along, self.inner + 2) for hinge, along, _ in DOORS]
        partitions = PARTITIONS.buffer(self.inner / 2, cap_style="flat").difference(shapely.union_all(doorways))
        self.walls = OUTLINE.exterior.buffer(self.outer / 2, join_style="mitre").union(partitions)
        self.image = Image.new("RGB", (WIDTH * self.zoom, HEIGHT * self.zoom), "white")
        self._pen = ImageDraw.Draw(self.image)
        self._windows = []

    @property
    def floor(self):
        """As a map has it."""
        return shapely.transform(OUTLINE - self.walls, lambda points: (points * (1, -1) + (0, HEIGHT)) * self.zoom)

    def _bar(self, start, end, width):
        return shapely.LineString([(start.real, start.imag), (end.real, end.imag)]).buffer(width / 2, cap_style="flat")

    def _stroke(self, points, colour="black"):
        self._pen.line([(point.real * self.zoom, point.imag * self.zoom) for point in points], colour, self.line)

    def _outline(self, shape):
        for ring in shapely.get_rings(shapely.get_parts(shape)):
            self._stroke(shapely.get_coordinates(ring) @ (1, 1j))

    def _fill(self, shape, colour):
        x, y = np.meshgrid(*((np.arange(side) + 0.5) / self.zoom for side in self.image.size))
        shapely.prepare(shape)
        self.image.paste(colour, mask=Image.fromarray(shapely.contains_xy(shape, x, y)))

    def colours(self, *colours):
        for room, colour in zip(ROOMS, colours or ("#c0392b", "#f5deb3", "#2e5a9c", "#808080"), strict=False):
            self._pen.rectangle([side * self.zoom for side in room], colour)
        return self

    def swings(self, thresholds=False):
        for hinge, along, opening in DOORS:
            turns = np.linspace(0, np.pi / 2, 24)
            hinge += opening * (self.inner // 2)
            arc = hinge + DOOR * (opening * np.cos(turns) + along * np.sin(turns))
            self._stroke([hinge, *arc, *[hinge] * thresholds])
        return self

    def tiles(self, size=16, room=2):
        left, top, right, bottom = ROOMS[room]
        for x in range(left + 7, right, size):
            self._stroke([complex(x, top), complex(x, bottom)])
        for y in range(top + 7, bottom, size):
            self._stroke([complex(left, y), complex(right, y)])
        return self

    def furniture(self):
        chairs = [box(x, y, x + 22, y + 22) for x in (560, 600, 640) for y in (415, 505)]
        for shape in (box(550, 442, 680, 500), box(135, 300, 230, 435), box(145, 400, 220, 425), *chairs):
            self._outline(shape)
        return self

    def numbers(self, size=20, texts=("1", "24", "Bath 3", "107")):
        for (left, top, _, _), text in zip(ROOMS, texts, strict=True):
            place = (left + 70) * self.zoom, (top + 70 + 40 * (top > 300)) * self.zoom
            self._pen.text(place, text, "black", ImageFont.load_default(size * self.zoom))
        return self

    def windows(self):
        self._windows = [self._bar(complex(*ends[:2]), complex(*ends[2:]), self.outer) for ends in WINDOWS]
        return self

    def drawn(self, colour="black", is_hollow=False):
        self._fill(self.walls.difference(shapely.union_all(self._windows)), "white" if is_hollow else colour)
        for shape in self._windows + [self.walls] * is_hollow:
            self._outline(shape)
        return self


def lit(image, light):
    """`light` is a function of x and y, each from 0 to 1."""
    x, y = np.meshgrid(np.linspace(0, 1, image.width), np.linspace(0, 1, image.height))
    grain = np.random.default_rng(0).normal(0, 3, (*x.shape, 1))
    pixels = (30 + 0.8 * np.asarray(image)) * light(x, y)[..., None] * (1, 0.97, 0.9) + grain
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=85)
    return Image.open(file)


def framed(image, width, colour, inset=0):
    image = image.copy()
    corners = inset, inset, image.width - 1 - inset, image.height - 1 - inset
    ImageDraw.Draw(image).rectangle(corners, outline=colour, width=width)
    return image


def on_sheet(image, colour, times=3):
    """In the bottom left corner of a larger sheet, but for a margin."""
    sheet = Image.new("RGB", (times * image.width, times * image.height), colour)
    sheet.paste(image.crop((60, 0, image.width, image.height - 60)), (60, sheet.height - image.height))
    return sheet


def negative(image):
    return ImageOps.invert(image)
