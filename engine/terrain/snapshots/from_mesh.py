"""A terrain that the first release saved in a .blend, which holds only its mesh and the objects on it."""

import numpy as np
from scipy import ndimage

from ...arrays import Floats, Ints, Mask
from ...errors import InputError
from ...notes import Note
from ..export import ExportLayers
from ..grid import SampleGrid, resized, resized_bytes
from ..ground.rivers import river_cells
from ..layers import Layers, Paint
from ..result import RiverCourse, TerrainResult
from ..surface import road_cover
from ..world import World
from .sampling import MeshRasters
from .snapshot import NOT_STORED, TerrainSnapshot
from .tracing import traced_entrances, traced_regions, traced_rivers, traced_roads

_HALF = 127.5
"""Of a mask."""


class TerrainFromMesh:
    def __init__(self, snapshot: TerrainSnapshot, world: World, mesh: MeshRasters, notes: list[Note]) -> None:
        self._snapshot = snapshot
        self._world = world
        self._mesh = mesh
        self._type_masks = {name: mask for name, mask in mesh.masks.items() if name in world.types}
        self.notes = notes
        self.grid = SampleGrid(snapshot.size, world.climate.extent)
        self._regions = traced_regions(snapshot.objects.regions, world, self.grid)
        self._check_masks()
        self.height = resized(mesh.height, snapshot.size)
        self.water = self._water()
        if len(mesh.height) < snapshot.size:
            text = (
                f"This terrain was saved with only {len(mesh.height)} of its {snapshot.size} samples a side, "
                "and the others are interpolated; generate it again for its full detail."
            )
            self.notes = [*notes, Note(NOT_STORED, text)]

    def for_export(self) -> tuple[ExportLayers, TerrainResult]:
        grid = self.grid
        objects = self._snapshot.objects
        if self._mesh.colours is None:
            raise _lost("Colour")
        rivers = traced_rivers(objects.rivers, grid)
        river = river_cells(grid, rivers) & ~self.water
        roads = traced_roads(objects.roads, self._regions, grid, river)
        masks = {name: resized_bytes(mask, grid.size) for name, mask in self._type_masks.items()}
        paints = {name: Paint(mask, np.ones(mask.shape, bool)) for name, mask in self._mesh.masks.items()}
        edits = Layers(paints={name: paint for name, paint in paints.items() if name not in masks})
        colours = resized_bytes(self._mesh.colours, grid.size)
        layers = ExportLayers(
            world=self._world,
            seed=0,
            grid=grid,
            height=self.height,
            waters=self._waters(),
            masks=masks,
            colours=colours,
            road=road_cover(grid, roads),
            river=river,
            rivers=rivers,
            edits=edits,
        )

        notes = list(self.notes)
        if roads or rivers:
            text = (
                "An earlier Levelsmith saved this terrain, so its roads and rivers are traced from their curves "
                "and may be a cell off."
            )
            notes.append(Note(NOT_STORED, text))
        if not self._regions:
            text = "Some of the regions' empties are gone, so result.json lists no regions, roads or entrances."
            notes.append(Note(NOT_STORED, text))
        linked = roads if self._regions else []
        result = TerrainResult(
            summary=[],
            notes=notes,
            extent=grid.extent,
            cell_size=grid.cell,
            snow_line=self._world.climate.snow_line,
            regions=self._regions,
            links=[road.link for road in linked],
            roads=linked,
            rivers=[RiverCourse(one.path, one.own) for one in rivers],
            entrances=traced_entrances(objects.gateways, self._regions, grid),
            world=self._snapshot.world,
            variant=self._snapshot.variant,
        )
        return layers, result

    def _check_masks(self) -> None:
        needed = {self._world.root, *(region.type for region in self._snapshot.objects.regions)}
        if lost := needed.difference(self._mesh.masks):
            raise _lost(f"mask_{min(lost)}")

    def _water(self) -> Mask:
        """The masks of seas and lakes keep exactly to their cells."""
        wetness = np.zeros(self._mesh.height.shape, np.float32)
        for name, mask in self._type_masks.items():
            if self._world.types[name].relief.water:
                wetness += mask
        water = resized(wetness, self.grid.size) > _HALF
        return self.height < self._water_levels(water) if self._snapshot.is_edited else water

    def _waters(self) -> Ints:
        """The sea or lake over each sample. Water that is in no known region is taken for dry."""
        bodies, count = ndimage.label(self.water)
        has_open_sea = bool(self._regions) and self._regions[0].water_level is not None
        regions = np.full(count + 1, 0 if has_open_sea else -1, np.int16)
        for region in self._regions:
            if region.water_level is not None:
                regions[bodies[region.cell]] = region.id
        regions[0] = -1
        return regions[bodies]

    def _water_levels(self, water: Mask) -> Floats:
        """The height below which each cell is wet. Water whose level is not known stays as it is."""
        bodies, count = ndimage.label(water)
        levels = np.full(count + 1, np.inf, np.float32)
        for region in self._regions:
            if region.water_level is not None:
                levels[bodies[region.cell]] = region.water_level
        # The open sea lies at 0, also under its islands.
        levels[0] = 0 if self._world.types[self._world.root].relief.water else -np.inf
        return levels[bodies]


def _lost(attribute: str) -> InputError:
    return InputError(
        f"This terrain was saved with no data but its mesh, which has lost the vertex attribute {attribute}; "
        "generate it again."
    )
