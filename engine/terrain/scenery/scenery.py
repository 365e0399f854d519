"""A terrain's scenery as a whole: the finer ground and its water, and then all that stands on it."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, as_pairs
from ...notes import Note
from ...progress import Progress, silent
from ...words import plural
from ..result import EyeView
from .assets import FilledSlot, SceneryAssets
from .bridges import build_bridges
from .densities import painted, plant_densities, region_density
from .footprints import GroundPlots
from .gateways import apron_of, build_gateway, footprint_of, hole_of
from .ground.cover import GroundCover, grid_cover, land_colours
from .ground.easing import eased_ways
from .ground.fine_mesh import FineMesh
from .ground.tracks import Track, Tracks
from .ground.waters import Waters
from .ground.ways import end_to_end, road_ways
from .land import Land
from .models.modelling import Modeller, PaintedMesh
from .scattering import Scatterer
from .spots import Instances, Spots
from .towns.castles import build_castle
from .towns.plots import Plotter
from .towns.towns import MAX_TOWNS, TOWN_DENSITY, TownPlanner, Township
from .views import ViewFinder, in_the_way

_GRADE_SLACK = 1.25
"""A smooth road is shorter than its chain of samples, and is level at its bends and junctions."""
_PROP_RADIUS = 2.0
_GENTLE = 0.12
"""A grade that any ramp to a bridge may have."""


@dataclass(frozen=True)
class TerrainScenery:
    land: Land
    cover: GroundCover
    """Of the samples."""
    waters: Waters
    routes: list[Track]
    """Each road from end to end."""
    streets: list[Track]
    ways: Tracks
    """Each stretch of road once, and then the streets, squares and aprons."""
    fine: FineMesh
    towns: list[Township]
    structures: list[PaintedMesh]
    """The bridges, castle walls and gateways, each as one mesh."""
    lamps: list[Floats]
    views: list[EyeView]
    slots: dict[str, FilledSlot] = field(default_factory=dict)
    spots: dict[str, Spots] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def instances(self, name: str) -> Instances:
        return _instances(self.land, name, self.slots[name], self.spots[name])


def build_scenery(land: Land, assets: SceneryAssets | None, progress: Progress = silent) -> TerrainScenery:
    """Without `assets`, it has no towns, plants or rocks."""
    progress(0, "Shaping banks and roads")
    slots = assets.filled(land.is_dry) if assets else {}
    notes = list(assets.notes) if assets else []
    waters = Waters(land)
    roads, routes = road_ways(land, waters)
    houses = region_density(land, "houses")
    paint = painted(land, "houses", slots["houses"]) if slots else None
    towns = _towns(land, waters, roads, houses if paint is None else houses + paint, slots, notes) if slots else []
    squares = [*(town.square_way for town in towns), *map(apron_of, land.entrances)]
    streets = [street for town in towns for street in town.streets]
    eased = eased_ways([*roads, *streets], squares, max(_GRADE_SLACK * land.world.climate.road_grade, _GENTLE))
    roads, streets = eased[: len(roads)], eased[len(roads) :]
    ways = Tracks([*eased, *squares])
    fine = FineMesh(land, waters, ways, [hole_of(one) for one in land.entrances if one.stairs])
    cover = grid_cover(land, land_colours(land))
    structures, lamps = _structures(fine, ways, towns)
    densities = plant_densities(land, cover)
    views = ViewFinder(fine, densities["trees"] + densities["palms"], houses).views(roads, waters.shores.all, towns)
    spots: dict[str, Spots] = {}
    if slots:
        progress(0.45, "Building towns")
        taken = [town.castle.footprints() for town in towns if town.castle] + list(map(footprint_of, land.entrances))
        buildings, footprints = Plotter(fine, slots, houses, paint).plots(towns, GroundPlots.joined(taken))
        if len(buildings["keeps"].rank) < sum(town.castle is not None for town in towns):
            text = "A castle has no room for its keep; give its type a larger size, or the keeps a smaller one."
            notes.append(Note("no-room-for-keep", text))
        for view in views:
            props = buildings["props"]
            is_clear = np.ones(len(props.rank), bool)
            is_clear[in_the_way(view, props.places[:, :2], _PROP_RADIUS, is_tall=False)] = False
            buildings["props"] = props.only(is_clear)
        progress(0.55, "Planting")
        scatterer = Scatterer(fine, slots, densities, footprints, views)
        spots = scatterer.plants_and_rocks()
        standing = {name: _instances(land, name, slots[name], own) for name, own in spots.items()}
        middles = as_pairs(np.array([town.middle for town in towns], complex))
        spots |= {"grass": scatterer.grass(ways, middles, standing)} | buildings
        notes += scatterer.notes
    whole = [end_to_end(roads, route) for route in routes]
    return TerrainScenery(
        land, cover, waters, whole, streets, ways, fine, towns, structures, lamps, views, slots, spots, notes
    )


def _instances(land: Land, name: str, slot: FilledSlot, spots: Spots) -> Instances:
    paint = painted(land, name, slot)
    at_spots = 0.0 if paint is None else land.nearest(paint, spots.places[:, :2])
    return spots.filled(slot.settings, at_spots, len(slot.models))


def _towns(
    land: Land, waters: Waters, roads: list[Track], houses: Floats, slots: dict[str, FilledSlot], notes: list[Note]
) -> list[Township]:
    slot = slots["houses"]
    depth = np.median([np.ptp(model.box[:, :2], axis=0).mean() for model in slot.models]) * max(slot.settings.size)
    planner = TownPlanner(land, waters, roads, houses, max(float(depth), 4.0))
    towns = planner.towns()
    if len(towns) == MAX_TOWNS < planner.count:
        text = f"Only the {MAX_TOWNS} largest towns have streets; the others have lone houses."
        notes.append(Note("towns-without-streets", text))
    asked = sum(land.world.types[region.type].relief.houses > TOWN_DENSITY for region in land.regions)
    if (lacking := min(asked, planner.count, MAX_TOWNS) - len(towns)) > 0:
        text = f"Too small or too wet for a square and streets: {plural(lacking, 'town')}. Give its type a larger size."
        notes.append(Note("no-room-for-town", text))
    return towns


def _structures(fine: FineMesh, ways: Tracks, towns: list[Township]) -> tuple[list[PaintedMesh], list[Floats]]:
    bridges, castles, gateways = Modeller(), Modeller(), Modeller()
    build_bridges(bridges, ways, fine)
    for castle in filter(None, (town.castle for town in towns)):
        build_castle(castles, castle, fine)
    lamps = [lamp for entrance in fine.land.entrances for lamp in build_gateway(gateways, entrance, fine.land.is_dry)]
    meshes = [bridges.mesh("Bridges"), castles.mesh("Castle Walls"), gateways.mesh("Gateways")]
    return [mesh for mesh in meshes if len(mesh.triangles)], lamps
