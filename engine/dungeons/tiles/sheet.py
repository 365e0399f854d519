"""A contact sheet of what each piece of a tile kit was taken for, under a sample room."""

import textwrap
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from ...colours import FLOOR, INK, MUTED, ORANGE, PAPER, SOLID
from ...meshes.picturing import picture_of
from ...meshes.surfaces import PaintedFaces
from ...model.layout import Layout
from ...model.tile_kit import TILE_ROLES, Tile, TileKit
from ...progress import Progress, silent
from ...threads import mapped
from ...words import plural, sentence
from ..prop_meshes import KitMeshes
from .piece import TilePiece

THUMBNAIL = 112
# In pixels.
_WIDTH = 1600
_MARGIN = 40
_COLUMNS = 12
_ROW = 178
_HEADING = 44
_SAMPLE = 520
_FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_SEEN_FROM_ABOVE = 52
_FADED = 110
"""The alpha of a piece that is left out."""


def thumbnails_of(kit: TileKit, progress: Progress) -> list[Image.Image]:
    """Each piece as it is turned, seen from the front and a little to the right."""

    def drawn(tile: Tile) -> Image.Image:
        if not Path(tile.geometry).is_file():
            return Image.new("RGBA", (THUMBNAIL, THUMBNAIL))
        return _thumbnail(TilePiece.read(tile.name, tile.geometry).turned(tile.use.turn))

    return mapped(drawn, kit.tiles, progress, "Drawing the pieces")


@lru_cache(256)
def _thumbnail(piece: TilePiece) -> Image.Image:
    return picture_of(piece.surface, (THUMBNAIL, THUMBNAIL))


def _surface_of(layout: Layout) -> PaintedFaces:
    """Without its ceilings."""
    meshes = KitMeshes(layout.kit.name)
    places = [(one.prop, matrix) for one in layout.tiles if one.role != "ceiling" for matrix in one.matrices]
    places += [(one.prop, one.matrix) for one in layout.props if one.prop]
    nodes = (node.moved(matrix) for prop, matrix in places for node in meshes.of(prop).nodes)
    return PaintedFaces.of(nodes)


def draw_sheet(
    kit: TileKit,
    thumbnails: list[Image.Image],
    sample: Layout | None,
    refused: Mapping[str, str],
    heading: tuple[str, str],
    path: Path,
) -> None:
    """`heading` is a title and a caption."""
    groups = {
        role: [pair for pair in zip(kit.tiles, thumbnails, strict=True) if pair[0].use.role == role]
        for role in TILE_ROLES
    }
    groups = {role: sorted(own, key=lambda pair: -pair[0].use.weight) for role, own in groups.items() if own}
    top = 100 + (_SAMPLE if sample else 0)
    # A short group goes on in the row that the last one has left free.
    places, column, y = {}, _COLUMNS, top - _HEADING - _ROW
    for role, own in groups.items():
        if column + len(own) > _COLUMNS:
            column, y = 0, y + _HEADING + _ROW
        places[role] = column, y
        rows, column = divmod(column + len(own) - 1, _COLUMNS)
        column, y = column + 1 if not rows else _COLUMNS, y + rows * _ROW
    page = Image.new("RGB", (_WIDTH, y + _HEADING + _ROW + _MARGIN), PAPER)
    pen = ImageDraw.Draw(page)
    pen.text((_MARGIN, 24), heading[0][:80], INK, _font(24, "-Bold"))
    pen.text((_MARGIN, 60), heading[1], MUTED, _font(16))
    if sample:
        surface, size = _surface_of(sample), (_WIDTH // 2 - _MARGIN, _SAMPLE)
        pictures = mapped(lambda around: picture_of(surface, size, around, _SEEN_FROM_ABOVE), (25, 205), silent, "")
        for left, picture in zip((_MARGIN, _WIDTH // 2), pictures, strict=True):
            page.paste(picture, (left, 95), picture)

    step = (_WIDTH - 2 * _MARGIN) // _COLUMNS
    for role, own in groups.items():
        first, y = places[role]
        left = _MARGIN + first * step
        pen.text((left, y + 12), f"{sentence(role)} ({len(own)})", INK, _font(15, "-Bold"))
        pen.line([(left, y + 34), (left + min(len(own), _COLUMNS) * step - 10, y + 34)], SOLID, 2)
        for place, (tile, thumbnail) in enumerate(own):
            row, column = divmod(first + place, _COLUMNS)
            _draw_tile(
                page, (_MARGIN + column * step, y + _HEADING + row * _ROW), tile, thumbnail, refused.get(tile.name, "")
            )
    page.save(path, compress_level=2)


def roles_summary(kit: TileKit) -> str:
    counts = ((len(kit.of_role(role)), role) for role in TILE_ROLES)
    return ", ".join(plural(count, role.replace("stairs", "stair")) for count, role in counts if count)


def _draw_tile(page: Image.Image, corner: tuple[int, int], tile: Tile, thumbnail: Image.Image, refusal: str) -> None:
    x, y = corner
    pen = ImageDraw.Draw(page)
    is_shown = tile.is_used and not refusal
    pen.rounded_rectangle(
        [x, y, x + THUMBNAIL + 4, y + THUMBNAIL + 4], 6, FLOOR, ORANGE if tile.use != tile.guess else None, 2
    )
    alpha = thumbnail.getchannel("A")
    page.paste(thumbnail, (x + 2, y + 2), alpha if is_shown else alpha.point(lambda level: level * _FADED // 255))
    remark = refusal or (tile.remark if tile.use == tile.guess else "") or "Left out"
    facts = f"Weight {tile.use.weight:g}" + (f", turn {tile.use.turn}°" if tile.use.turn else "")
    names = textwrap.wrap(tile.name, 20, max_lines=2, placeholder="…")
    details = textwrap.wrap(facts if is_shown else remark, 22, max_lines=4 - len(names), placeholder="…")
    for row, line in enumerate([*names, *details]):
        pen.text((x, y + THUMBNAIL + 8 + 13 * row), line, INK if row < len(names) else MUTED, _font(10))


@cache
def _font(size: int, style: str = "") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS / f"DejaVuSans{style}.ttf", size, layout_engine=ImageFont.Layout.BASIC)
