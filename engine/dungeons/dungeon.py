"""A design and a kit, made into a dungeon."""

import dataclasses
import random
from dataclasses import dataclass, field

from ..model.design import Design
from ..model.kit import Kit
from ..model.layout import Layout
from ..notes import Note
from ..progress import Progress, silent
from .furnishing import furnish
from .kits.checking import checked
from .pins import Pins
from .settings import DungeonSettings
from .solving.effort import Effort
from .solving.solver import Solved, solve

_MOST_KIT_NOTES = 5


@dataclass(frozen=True)
class Dungeon(Layout):
    """A layout that has just been built, with what that took."""

    storey: float = field(compare=False)
    effort: Effort = field(compare=False)
    notes: list[Note] = field(compare=False)

    @property
    def graph(self) -> Design:
        """The released name of `design`."""
        return self.design


def build_dungeon(
    graph: Design,
    kit: Kit,
    settings: DungeonSettings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    pins: Pins | None = None,
) -> Dungeon:
    """Join the kit's modules so that they match the design, and furnish them."""
    warnings = kit_warnings(kit)
    solved = solve(graph, kit, settings or DungeonSettings(), random.Random(seed), progress, pins)
    return furnished(graph, kit, solved, seed, warnings)


def kit_warnings(kit: Kit) -> list[Note]:
    """A fault that leaves the kit unusable is raised."""
    return checked(kit)[:_MOST_KIT_NOTES]


def furnished(design: Design, kit: Kit, solved: Solved, seed: int, warnings: list[Note]) -> Dungeon:
    # What comes from the cache has copies of the modules, which name the files of whichever kit was alike.
    modules = {module.name: module for module in kit.modules}
    placements = [dataclasses.replace(one, module=modules[one.module.name]) for one in solved.placements]
    notes = [*design.notes, *warnings, *solved.notes]
    bare = Dungeon(design, kit, placements, solved.joints, solved.passages, [], solved.storey, solved.effort, notes)
    return dataclasses.replace(bare, props=furnish(bare, seed))
