"""Going through a story's entries again, in the level as it is now."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from ..boards.casting import Casting
from ..pddl.model import Fact
from ..pddl.world import WorldState
from .changes import Changes
from .story import Change, Entry, following


@dataclass(frozen=True)
class Replay:
    """It stops at a change that cannot be made, or at a step that cannot be taken."""

    kept: list[Entry]
    """The entries before that, with each change made anew, since what comes before it may differ."""
    world: WorldState
    failed_change: InputError | None = None
    failed_step: Fact | None = None

    @property
    def panel(self) -> int:
        """The one at which it stopped."""
        return 1 + sum(not isinstance(entry, Change) for entry in self.kept)


def replay(casting: Casting, world: WorldState, entries: Sequence[Entry]) -> Replay:
    kept: list[Entry] = []
    for entry in entries:
        if isinstance(entry, Change):
            try:
                entry = Changes(casting, world).ordered(entry.order)
            except InputError as error:
                return Replay(kept, world, failed_change=error)
        elif not world.allows(entry):
            return Replay(kept, world, failed_step=entry)
        kept.append(entry)
        world = following(world, entry)
    return Replay(kept, world)
