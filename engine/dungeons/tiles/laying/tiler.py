"""A layout of made-to-measure modules, dressed in a kit's tiles and furniture."""

import dataclasses
import random
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

from ....model.layout import Furnishing, Layout
from ....progress import Progress, silent
from ...furnishing import doors_of
from ..fitting.furniture import Furniture
from ..fitting.slabs import FloorStyle
from ..fitting.tile_set import TileSet
from ..purposes import Purpose, purpose_of
from .cells import CellPlan, Spot, edge_at
from .furnisher import Catalogue, Furnisher
from .lighting import LightPlace, corridor_lights, room_lights
from .room import Pose, RoomInProgress, furnishing_at
from .structure import Structure
from .walls_of_rooms import runs_of

AnyLayout = TypeVar("AnyLayout", bound=Layout)
_ROOMS_REMEMBERED = 256
_LAMP_OFFSET = 0.35
"""In metres to a person: a lamp is this far in front of its fixture, which would otherwise hide it."""


def tiled(
    layout: AnyLayout,
    plan: CellPlan,
    tiles: TileSet,
    purposes: Mapping[str, Purpose],
    density: float,
    seed: int,
    progress: Progress = silent,
) -> AnyLayout:
    """With its `tiles` and `props`, and with a kit that has just the modules and props that it uses."""
    design = layout.design
    cells: list[list[Spot]] = [[] for _ in layout.placements]
    for cell, owner in plan.owners.items():
        cells[owner].append(cell)
    own = [purpose_of(design, room, purposes) for room in range(len(design.rooms))]
    runs = [runs_of(cells[room], plan) for room in range(len(design.rooms))]
    lights = [room_lights(room, runs[room], plan) for room in range(len(design.rooms))]
    in_corridors = list(corridor_lights(layout, cells, plan))

    structure = Structure(plan, tiles, seed)
    usual = _floor_style(tiles, purposes, "")
    structure.lay_floors([_floor_style(tiles, purposes, one.floor) for one in own] + [usual] * (len(cells) - len(own)))
    structure.lay_junctions()
    structure.lay_walls({edge for places in (*lights, in_corridors) for place in places for edge in place.edges})
    structure.lay_stairs(layout)

    # One kind of light throughout, as one builder would have it.
    fixture = max(
        (one for one in tiles.lights if one.mount == "wall"), key=lambda one: (one.prop.weight, not one.thing)
    )
    props = [one for place in in_corridors for one in _lit(place, fixture, tiles)]
    for number, room in enumerate(design.rooms):
        progress(number / len(design.rooms), "Furnishing rooms")
        site = RoomInProgress(number, cells[number], runs[number], plan, structure, tiles)
        for place in lights[number]:
            site.space.things.append(site.block_of(fixture, Pose(place.at * tiles.grid.cell, place.inward)))
            props += _lit(place, fixture, tiles)
        wishes = own[number], density, room.foe == "boss", _way_in(layout, site), f"{seed} {room.id}"
        furniture = _furniture(_Commission(site, tiles, site.surroundings, *wishes))
        props += [Furnishing(one.tag, one.prop, number, one.matrix) for one in furniture]

    with_doors = dataclasses.replace(layout, kit=dataclasses.replace(layout.kit, props=tuple(tiles.doorways.doors)))
    dressed = dataclasses.replace(layout, props=[*props, *doors_of(with_doors, seed)], tiles=structure.tilings())
    modules = tuple(dict.fromkeys(placement.module for placement in layout.placements))
    kit = dataclasses.replace(layout.kit, modules=modules, props=tuple(dressed.used_props), grid=tiles.grid)
    return dataclasses.replace(dressed, kit=kit)


@dataclasses.dataclass(frozen=True)
class _Commission:
    """All that a room's furniture depends on."""

    site: RoomInProgress = dataclasses.field(compare=False)
    tiles: TileSet
    surroundings: Hashable
    purpose: Purpose
    density: float
    has_boss: bool
    way_in: Pose | None
    seed: str


@lru_cache(_ROOMS_REMEMBERED)
def _furniture(room: _Commission) -> list[Furnishing]:
    """After an edit most rooms are as they were, and furnishing is the slowest step."""
    room.site.keep_ways_clear(room.has_boss)
    Furnisher(room.site, _catalogue(room.tiles), random.Random(room.seed)).furnish(
        room.purpose, room.density, room.way_in
    )
    return room.site.furnishings


_catalogue = lru_cache(1)(Catalogue)


def _floor_style(tiles: TileSet, purposes: Mapping[str, Purpose], word: str) -> FloorStyle:
    """The usual floor is one that no purpose asks for, if there is one."""
    special = {purpose.floor for purpose in purposes.values()}
    return max(tiles.floors.styles, key=lambda style: (word in style.words, special.isdisjoint(style.words)))


def _lit(place: LightPlace, fixture: Furniture, tiles: TileSet) -> Iterator[Furnishing]:
    cell, storey = tiles.grid
    pose = Pose(place.at * cell, place.inward, place.floor * storey)
    yield furnishing_at("sconce", fixture.prop, place.placement, pose)
    ahead = _LAMP_OFFSET * tiles.fit.metre - fixture.low[1]
    height = min(fixture.high[2] - fixture.size[2] / 6, 0.8 * tiles.ceiling_height)
    yield furnishing_at(
        "light", None, place.placement, Pose(pose.at + ahead * place.inward, place.inward, pose.lift + height)
    )


def _way_in(layout: Layout, site: RoomInProgress) -> Pose | None:
    door = layout.design.ways_in[site.number]
    if door is None:
        return None
    passage = layout.passages[door]
    is_first = layout.design.doors[door].ends[0] == site.number
    joint = layout.joints[passage[0]] if is_first else layout.joints[passage[-1]].reversed()
    return site.entered_by(edge_at(layout.placements[site.number], joint.first_connector, site.tiles.grid))
