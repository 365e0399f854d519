"""A graph of regions: a tree of what lies in what, and the links between them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Region:
    id: int
    type: str
    parent: int | None
    name: str
    drawn: int | None = None
    """The number of the world's outline that it has, if the artist drew it."""


@dataclass(frozen=True)
class RegionGraph:
    """A region's id is its place in `regions`, where each is followed at once by all that it holds."""

    regions: tuple[Region, ...]
    links: tuple[tuple[int, int], ...]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.regions]
        for region in self.regions:
            if region.parent is not None:
                children[region.parent].append(region.id)
        return children

    @cached_property
    def neighbours(self) -> dict[int, list[int]]:
        neighbours = defaultdict(list)
        for first, second in self.links:
            neighbours[first].append(second)
            neighbours[second].append(first)
        return neighbours

    def within(self, region: int) -> range:
        """The region and all inside it."""
        last = region
        while self.children[last]:
            last = self.children[last][-1]
        return range(region, last + 1)

    def ancestors(self, region: int) -> list[int]:
        """The nearest first."""
        parent = self.regions[region].parent
        return [] if parent is None else [parent, *self.ancestors(parent)]

    def are_nested(self, first: int, second: int) -> bool:
        return max(first, second) in self.within(min(first, second))

    def of_type(self, name: str) -> list[int]:
        return [region.id for region in self.regions if region.type == name]

    def signature(self, palette: dict[object, int]) -> tuple[int, ...]:
        """Graphs whose signatures differ are not isomorphic (Weisfeiler-Leman). They must share the palette."""
        colours = [palette.setdefault(region.type, len(palette)) for region in self.regions]
        while True:
            surroundings = [
                (
                    colours[region.id],
                    -1 if region.parent is None else colours[region.parent],
                    tuple(sorted(colours[child] for child in self.children[region.id])),
                    tuple(sorted(colours[other] for other in self.neighbours[region.id])),
                )
                for region in self.regions
            ]
            refined = [palette.setdefault(key, len(palette)) for key in surroundings]
            if len(set(refined)) == len(set(colours)):
                return tuple(sorted(refined))
            colours = refined
