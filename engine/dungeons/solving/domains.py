"""The arrangements that each room may still take, kept arc-consistent with Mackworth's AC-3.

An arrangement is a module, and a different connector for each of the room's edges. A domain lists them in
factored form: for each module, one bit mask of connectors for each edge. Changes go on a trail, to be undone.
"""

import math
import random
from collections.abc import Callable, Iterator
from functools import lru_cache

from ...model.design import Design
from ...model.kit import Module
from .poses import Kind, Poses

Masks = tuple[int, ...]
Domain = dict[Module, Masks]


class Domains:
    """`reach(edge, kind)` gives the kinds of door that can face one of this kind across the edge."""

    def __init__(
        self, design: Design, poses: Poses, domains: list[Domain], reach: Callable[[int, Kind], set[Kind]]
    ) -> None:
        self.of, self.trail = domains, list[tuple[int, Domain]]()
        self.slot = {
            (edge, node): slot for node, links in enumerate(design.links) for slot, (edge, _) in enumerate(links)
        }
        self.wiped: tuple[int, int] | None = None
        """The node that the last contradiction left with nothing, and the neighbour that did it."""
        self._design, self._reach = design, reach
        self._bits: dict[Module, dict[Kind, int]] = {module: {} for module in poses.kinds}
        for module, kinds in poses.kinds.items():
            for connector, kind in enumerate(kinds):
                self._bits[module][kind] = self._bits[module].get(kind, 0) | 1 << connector

    def size(self, node: int) -> int:
        """Exact when the masks are nested, as they mostly are."""
        return sum(
            math.prod(max(count - taken, 1) for taken, count in enumerate(sorted(mask.bit_count() for mask in masks)))
            for masks in self.of[node].values()
        )

    def fix(self, node: int, module: Module, doors: dict[int, int]) -> bool:
        """Keep only this module, with these connectors on these edges. False on a contradiction."""
        masks = list(self.of[node].get(module, ()))
        for edge, connector in doors.items() if module in self.of[node] else ():
            masks[self.slot[edge, node]] &= 1 << connector
        left = supported(tuple(masks)) if module in self.of[node] else None
        if left is None:
            return False
        self._set(node, {module: left})
        return self.propagate([node])

    def undo_to(self, mark: int) -> None:
        while len(self.trail) > mark:
            node, domain = self.trail.pop()
            self.of[node] = domain

    def propagate(self, changed: list[int]) -> bool:
        waiting = dict.fromkeys(changed)
        while waiting:
            node, _ = waiting.popitem()
            for slot, (edge, other) in enumerate(self._design.links[node]):
                offered = {
                    kind
                    for module, masks in self.of[node].items()
                    for kind, bits in self._bits[module].items()
                    if bits & masks[slot]
                }
                revised = self._revised(
                    other, self.slot[edge, other], set().union(*(self._reach(edge, kind) for kind in offered))
                )
                if not revised:
                    self.wiped = other, node
                    return False
                if revised != self.of[other]:
                    self._set(other, revised)
                    waiting[other] = None
        return True

    def _revised(self, node: int, slot: int, allowed: set[Kind]) -> Domain:
        revised = {}
        for module, masks in self.of[node].items():
            mask = masks[slot] & sum(bits for kind, bits in self._bits[module].items() if kind in allowed)
            left = masks if mask == masks[slot] else supported((*masks[:slot], mask, *masks[slot + 1 :]))
            if left is not None:
                revised[module] = left
        return revised

    def _set(self, node: int, domain: Domain) -> None:
        self.trail.append((node, self.of[node]))
        self.of[node] = domain


def members(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def arrangements(masks: Masks, rng: random.Random) -> Iterator[tuple[int, ...]]:
    """Each choice of different connectors, in random order."""
    if not masks:
        yield ()
        return
    for connector in rng.sample(members(masks[0]), masks[0].bit_count()):
        rest = supported(tuple(mask & ~(1 << connector) for mask in masks[1:]))
        if rest is not None:
            yield from ((connector, *others) for others in arrangements(rest, rng))


@lru_cache(maxsize=50_000)
def supported(masks: Masks) -> Masks | None:
    """The masks without the connectors that no arrangement uses, or None if there is no arrangement."""
    if all(mask.bit_count() >= len(masks) for mask in masks):
        return masks
    if not _has_matching(masks):
        return None
    return tuple(
        sum(
            1 << bit
            for bit in members(mask)
            if _has_matching(tuple(other & ~(1 << bit) for other in masks[:slot] + masks[slot + 1 :]))
        )
        for slot, mask in enumerate(masks)
    )


def _has_matching(masks: Masks) -> bool:
    holder: dict[int, int] = {}

    def seat(slot: int, tried: set[int]) -> bool:
        for bit in sorted(members(masks[slot]), key=holder.__contains__):
            if bit not in tried:
                tried.add(bit)
                if bit not in holder or seat(holder[bit], tried):
                    holder[bit] = slot
                    return True
        return False

    return all(seat(slot, set()) for slot in range(len(masks)))
