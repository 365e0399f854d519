"""Draw the bundled sample plan, templates/plans/museum.png. Lengths are metres."""

from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from shapely import Point, box

PIXELS_PER_METRE, OVERSAMPLING = 25, 3
WIDTH, HEIGHT = 58, 40
INK = 35

rotunda = Point(29, 21).buffer(7.2, quad_segs=4)
rooms = {
    "ENTRANCE": box(23, 3, 35, 11),
    "SHOP": box(15, 5, 22.6, 11),
    "CAFE": shapely.Polygon([(35.4, 5), (44, 5), (47, 8), (47, 11), (35.4, 11)]),
    "SCULPTURE": box(3, 14, 18.5, 28),
    "PAINTINGS": box(39.5, 14, 55, 28),
    "MAPS": box(6, 28.4, 14, 35),
    "COINS": box(14.4, 28.4, 22.6, 35),
    "VAULT": shapely.Polygon([(23, 31), (35, 31), (35, 35), (32, 38), (26, 38), (23, 35)]),
    "LIBRARY": box(35.4, 28.4, 50, 35),
    "STORE": box(6, 7.5, 14.6, 13.6),
}
passages = [
    box(27.5, 10, 30.5, 32),
    box(18, 19.7, 40, 22.3),
    box(22, 7, 36, 9),
    box(42, 10, 44, 15),
    box(15.8, 10, 17.8, 15),
    box(9, 27, 10.8, 29),
    box(13, 32, 15, 33.8),
    box(22, 32, 36, 33.8),
    box(46, 27, 47.8, 29),
    box(8, 13, 9.4, 15),
]
ring_of_columns = [Point(29 + 4.6 * np.cos(a), 21 + 4.6 * np.sin(a)) for a in np.radians(np.arange(30, 390, 60))]
obstacles = [
    *(column.buffer(0.42, cap_style="square") for column in ring_of_columns),
    *(Point(x, y).buffer(0.7, cap_style="square") for x in (7, 14.5) for y in (17.5, 24.5)),
    box(44, 17, 44.4, 22.5),
    box(50, 19.5, 50.4, 28),
    box(47, 16.6, 52, 17),
    *(box(x, 28.4, x + 0.5, 31.4) for x in (38.5, 42)),
]
floor = shapely.union_all([rotunda, *rooms.values(), *passages]).difference(shapely.union_all(obstacles))
walls = floor.buffer(0.4, join_style="mitre").union(shapely.union_all(obstacles)).difference(floor)

scale = PIXELS_PER_METRE * OVERSAMPLING
image = Image.new("L", (WIDTH * scale, HEIGHT * scale), 255)
pen = ImageDraw.Draw(image)


def pixels(shape):
    return [(x * scale, (HEIGHT - y) * scale) for x, y in shapely.get_coordinates(shape)]


for part in sorted(shapely.get_parts(walls), key=lambda part: -part.envelope.area):
    pen.polygon(pixels(part.exterior), fill=INK)
    for hole in part.interiors:
        pen.polygon(pixels(hole), fill=255)
font = ImageFont.load_default(0.75 * scale)
places = {"PAINTINGS": Point(45.5, 25.3), "LIBRARY": Point(45.5, 33)}
for name, room in rooms.items():
    pen.text(pixels(places.get(name, room.centroid))[0], name, INK, font, "mm")

target = Path(__file__).parent.parent / "templates" / "plans" / "museum.png"
target.parent.mkdir(exist_ok=True)
image.reduce(OVERSAMPLING).save(target, optimize=True)
