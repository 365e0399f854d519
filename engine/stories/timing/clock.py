"""What happens after each of the player's actions, whatever that was. These are all the rules of a turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

Step = tuple[str, ...]
NOWHERE = ""
LOOKING_TURNS = 3
"""A guard who hears a noise is at its source for this many turns."""
HIDE, THROW, WAIT = "hide", "throw", "wait-turn"
HAPPEN, PATROL = "happen", "patrol"
CLOCK_ACTIONS = (HAPPEN, PATROL)
"""The library has these so that a planner knows what time may bring. The player cannot choose them."""


@dataclass(frozen=True)
class Guard:
    name: str
    patrol: tuple[str, ...]
    fooled_by: frozenset[str]


class Post(NamedTuple):
    """Where a guard is. `stop` is their place in the patrol, to which they come back after a noise."""

    room: str
    stop: int
    stays: int = 0


class Watch(NamedTuple):
    turn: int
    posts: tuple[Post, ...]


class Intruder(NamedTuple):
    """All that guards go by."""

    room: str
    wears: str
    has_rung_alarm: bool
    knocked_out: frozenset[str]


@dataclass(frozen=True, eq=False)
class Clock:
    player: str
    guards: tuple[Guard, ...]
    neighbours: Mapping[str, frozenset[str]]
    noisy: frozenset[str]
    events: Mapping[int, tuple[str, ...]]
    """Those that come at the end of each turn."""

    def tick(self, watch: Watch, step: Step, before: Intruder, after: Intruder) -> tuple[Watch, str | None]:
        """The watch a turn later, and the guard who has caught the player, if one has."""
        noise = self.noise(step, before, after)
        posts = []
        catcher = None
        for guard, post in zip(self.guards, watch.posts, strict=True):
            if post.room == NOWHERE or guard.name in after.knocked_out:
                posts.append(post)
                continue
            posts.append(moved := self._moved(guard, post, noise))
            if meets(post.room, moved.room, before.room, after.room) and not is_overlooked(guard, step, after):
                catcher = catcher or guard.name
        return Watch(watch.turn + 1, tuple(posts)), catcher

    def noise(self, step: Step, before: Intruder, after: Intruder) -> str:
        """The room in which the step makes one."""
        if step[0] == THROW:
            return step[-1]
        has_stepped_on_it = after.room != before.room and after.room in self.noisy
        return after.room if has_stepped_on_it or after.has_rung_alarm > before.has_rung_alarm else NOWHERE

    def hears(self, guard: Guard, post: Post, noise: str) -> bool:
        """One who has left their round is busy."""
        is_on_round = post.room == guard.patrol[post.stop]
        return is_on_round and (noise == post.room or noise in self.neighbours[post.room])

    def _moved(self, guard: Guard, post: Post, noise: str) -> Post:
        if noise and self.hears(guard, post, noise):
            return Post(noise, post.stop, LOOKING_TURNS - 1)
        if post.stays:
            return Post(post.room, post.stop, post.stays - 1)
        if post.room != guard.patrol[post.stop]:
            return Post(guard.patrol[post.stop], post.stop)
        stop = (post.stop + 1) % len(guard.patrol)
        return Post(guard.patrol[stop], stop)


def meets(guard_was: str, guard_is: str, player_was: str, player_is: str) -> bool:
    """In a room, or in the door between two."""
    return guard_is == player_is or (guard_was == player_is and guard_is == player_was)


def is_overlooked(guard: Guard, step: Step, player: Intruder) -> bool:
    return step[0] == HIDE or (player.wears in guard.fooled_by and not player.has_rung_alarm)
