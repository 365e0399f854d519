"""A kit's pieces, fitted to one grid and to the player."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ....cache import cached
from ....errors import InputError
from ....model.kit import Prop, TileGrid
from ....model.tile_kit import Fit, Tile, TileKit
from ....notes import Note, Subject
from ....words import figure, listed
from ...kits.stored import mesh_digest
from .doorways import Doorways, doorways_of
from .furniture import Furniture, furniture_of, lights_of
from .junctions import Junctions, junctions_of
from .parts import Choice, Stock
from .proportions import proportions_of
from .slabs import FloorTiles, ceilings_of, floors_of
from .stairs import Stairs, stairs_of
from .walls import Walls


@dataclass(frozen=True, kw_only=True, eq=False)
class TileSet:
    """Lengths are metres."""

    grid: TileGrid
    scale: float
    fit: Fit
    half_thickness: float
    ceiling_height: float
    floors: FloorTiles
    ceilings: list[Choice]
    walls: list[Choice]
    """The plainest first."""
    half_wall: Prop
    beam: Prop
    windows: list[Choice]
    doorways: Doorways
    junctions: Junctions
    stairs: Stairs
    furniture: list[Furniture]
    lights: list[Furniture]
    refused: dict[str, str]
    """The pieces that could not be used in their role, each with the reason."""
    notes: list[Note]

    @property
    def summary(self) -> str:
        return f"Cells of {figure(self.grid.cell)} m, storeys of {figure(self.grid.storey)} m, scale {self.scale:g}"


def fitted(kit: TileKit, fit: Fit) -> TileSet:
    files = [Path(tile.geometry) for tile in kit.tiles if tile.is_used]
    if missing := [file for file in files if not file.is_file()]:
        raise InputError(f"The kit lacks its piece {missing[0]}; put it back, or read the kit's folder again.")
    return _last_fitted(kit.tiles, kit.scale, fit, tuple(map(mesh_digest, files)))


@lru_cache(1)
def _last_fitted(tiles: tuple[Tile, ...], scale: float | None, fit: Fit, digests: tuple[str, ...]) -> TileSet:
    """A worker builds with one kit many times over."""
    return _fitted(TileKit(tiles, scale), fit, list(digests))


@cached
def _fitted(kit: TileKit, fit: Fit, digests: list[str]) -> TileSet:
    """The digests only tell the cache when a file has changed."""
    stock = Stock(kit)
    sizes = proportions_of(stock, fit, kit.scale)
    floors = floors_of(stock, sizes)
    walls = Walls(stock, sizes, floors.sink, fit)
    doorways, stairs = doorways_of(walls), stairs_of(walls, floors.colour)
    ceilings, ceiling_height = ceilings_of(stock, sizes, floors)
    junctions, lights = junctions_of(walls), lights_of(walls, ceiling_height)
    return TileSet(
        grid=TileGrid(sizes.cell, sizes.storey),
        scale=sizes.scale,
        fit=fit,
        half_thickness=walls.half_thickness,
        ceiling_height=ceiling_height,
        floors=floors,
        ceilings=ceilings,
        walls=walls.bays(),
        half_wall=walls.half_bay(),
        beam=walls.beam(ceiling_height),
        windows=walls.windows(),
        doorways=doorways,
        junctions=junctions,
        stairs=stairs,
        furniture=furniture_of(walls, ceiling_height),
        lights=lights,
        refused=stock.refused,
        notes=_notes(kit, stock, sizes.scale),
    )


def _notes(kit: TileKit, stock: Stock, scale: float) -> list[Note]:
    notes = []
    if scale != 1 and kit.scale is None:
        text = f"The kit is scaled by {scale:g}, so that the player fits its doorway and climbs its stairs."
        notes.append(Note("kit-scaled", text))
    if stock.made:
        verb = "it is" if len(stock.made) == 1 else "they are"
        notes.append(
            Note("made-plainly", f"The kit lacks {listed(stock.made)}, so {verb} made plainly in its colours.")
        )
    # The artist has asked for these, or has been told that the kit lacks one, and must hear why they do not show.
    lacking = {thing.removeprefix("a ") for thing in stock.made}
    for tile in kit.tiles:
        if tile.name in stock.refused and (tile.use != tile.guess or tile.use.role in lacking):
            lacking.discard(tile.use.role)
            role = tile.use.role if tile.use.role == "stairs" else f"a {tile.use.role}"
            text = f'"{tile.name}" is not used as {role}. {stock.refused[tile.name]}.'
            notes.append(Note("tile-refused", text, [Subject("prop", tile.name)]))
    return notes
