"""What the player has taken and opened, by the same rules as the proof."""

from collections import Counter
from dataclasses import dataclass, field

from ...model.labels import SMALL_KEY, Key, Lock
from ..assembly import Actor
from ..gates import Gate


@dataclass
class Inventory:
    keys: Counter[Key] = field(default_factory=Counter)
    unlocked: set[Gate | Actor] = field(default_factory=set)
    """The doors and links on which a small key has been spent."""

    def lacking(self, lock: Lock, door: Gate | Actor) -> list[Key]:
        needed = lock.needs if door in self.unlocked else lock.keys
        return [key for key in needed if not self.keys[key]]

    def costs_a_key(self, lock: Lock, door: Gate | Actor) -> bool:
        return lock.is_locked and door not in self.unlocked

    def unlock(self, lock: Lock, door: Gate | Actor) -> None:
        if self.costs_a_key(lock, door):
            self.keys -= Counter([SMALL_KEY])
            self.unlocked.add(door)
