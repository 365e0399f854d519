"""Changes to a level of rooms, in plain words: lock a door, delay a guard, move the deadline."""

import re
from collections.abc import Callable

from ...errors import InputError
from ...json_files import suggestion
from ...words import plural, sentence
from ..boards.wording import Wording
from ..pddl.model import doors_among
from ..pddl.world import WorldState
from ..timing.clock import Clock
from ..timing.facts import LOST, deadline_in, watch_in
from .story import Change

FORMS = "lock the door from ROOM to ROOM, delay GUARD [by TURNS], deadline TURN, bring the deadline forward [by TURNS]"
_TURNS = r"(?: (?:by|for))?(?: (\d{1,4})(?: turns?)?)?"
_DOOR = re.compile(r"(un)?lock (?:(?:the )?door )?(?:from |between )?(.+)")
_DELAY = re.compile(rf"delay (.+?){_TURNS}")
_DEADLINE = re.compile(r"(?:set )?(?:the )?deadline (?:to |at |is )?(?:turn )?(\d{1,6})")
_SOONER = re.compile(rf"bring (?:the )?deadline forward{_TURNS}")


def is_mission_order(order: str) -> bool:
    return any(form.fullmatch(order) for form in (_DOOR, _DELAY, _DEADLINE, _SOONER))


class MissionChanges:
    def __init__(self, world: WorldState, wording: Wording, named: Callable[[str], str]) -> None:
        self._world = world
        self._wording = wording
        self._named = named

    def ordered(self, order: str) -> Change:
        if found := _DOOR.fullmatch(order):
            return self._lock(found[2], not found[1])
        if found := _DELAY.fullmatch(order):
            # A guard may be called "guard 2".
            if (whole := self._named(order.removeprefix("delay "))) in self._world.level.objects:
                return self._delay(whole, 1)
            return self._delay(self._named(found[1]), int(found[2] or 1))
        if found := _DEADLINE.fullmatch(order):
            return self._deadline(int(found[1]))
        found, deadline = _SOONER.fullmatch(order), deadline_in(self._world.facts)
        if found is None or deadline is None:
            raise InputError("The level has no deadline to bring forward; write: deadline 20.")
        return self._deadline(max(deadline - int(found[1] or 1), 0))

    def _lock(self, ends: str, is_locked: bool) -> Change:
        if not self._world.level.is_generated:
            raise InputError("Only a level of rooms has doors that can be locked by name; set a fact instead.")
        ways = set(doors_among(self._world.facts))
        # A room's name may have "to" in it.
        for joint in re.finditer(r" (?=(to|and) )", ends):
            pair = self._named(ends[: joint.start()]), self._named(ends[joint.end(1) + 1 :])
            if both := sorted(ways & {pair, pair[::-1]}):
                first, second = map(self._wording.label, pair)
                text = f"The door between {first} and {second} is {'locked' if is_locked else 'unlocked'}"
                return Change(text, tuple((("locked", *way), is_locked) for way in both))
        raise InputError(
            f'There is no door "{ends[:100]}"; write: lock the door from ROOM to ROOM, with two neighbours.'
        )

    def _delay(self, name: str, turns: int) -> Change:
        clock = self._clock("guards")
        names = [guard.name for guard in clock.guards]
        if name not in names:
            raise InputError(f'There is no guard "{name[:80]}"; {suggestion(name, names)}')
        stays = watch_in(clock, self._world.facts).posts[names.index(name)].stays
        claims = (("stays", name, str(stays)), False), (("stays", name, str(stays + turns)), stays + turns > 0)
        return Change(sentence(f"{self._wording.label(name)} is {plural(turns, 'turn')} late"), claims)

    def _deadline(self, turn: int) -> Change:
        is_past = watch_in(self._clock("clock"), self._world.facts).turn > turn
        earlier = ("deadline", str(deadline_in(self._world.facts)))
        return Change(
            f"The deadline is turn {turn}",
            ((earlier, False), (("deadline", str(turn)), True), *[(LOST, True)] * is_past),
        )

    def _clock(self, what: str) -> Clock:
        if self._world.level.clock is None:
            raise InputError(f"This level has no {what}; give it a guard or a deadline first.")
        return self._world.level.clock
