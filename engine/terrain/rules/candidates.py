"""The facts of one attempt: which regions may exist, lie in which, and link to which.

Offering every region every parent grounds quadratically. So the slots of each type are spread around a ring,
and a region is offered only those near it; the solver widens `reach` until it succeeds or has offered all.
"""

import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..world import MAX_REGIONS, World
from .chains import Chain
from .counts import roominess
from .demands import Demands
from .places import place_program


@dataclass(frozen=True)
class Slots:
    """For each type, the numbers of its slots: the first `required` exist, and the seed wishes for `wished`."""

    numbers: Mapping[str, range]
    required: Mapping[str, int]
    wished: Mapping[str, int]
    drawn: Mapping[int, int]
    """The slot of each drawn outline."""
    quotas: Mapping[Chain, int] = field(default_factory=dict)
    """If given, how many regions end each chain of types."""

    @classmethod
    def of(
        cls,
        world: World,
        demands: Demands,
        required: Mapping[str, int],
        wished: Mapping[str, int],
        most: Mapping[str, int],
    ) -> "Slots":
        numbers, first = {}, 0
        for name in sorted(world.types, key=lambda name: name != world.root):
            numbers[name] = range(first, first + most[name])
            first += most[name]
        free = {name: (slot for slot in slots if slot) for name, slots in numbers.items()}
        return cls(
            numbers, required, wished, {number: next(free[world.outlines[number].type]) for number in demands.nesting}
        )

    @property
    def widest(self) -> int:
        return max(map(len, self.numbers.values()))


def type_term(world: World, name: str) -> int:
    """Types reach the solver as numbers, so that no name is ever read as program text."""
    return list(world.types).index(name)


def facts(
    world: World, demands: Demands, slots: Slots, reach: int, generator: np.random.Generator, even: bool
) -> list[str]:
    """With `even`, each region prefers its nearest parent, which shares them out as tight rules need."""
    ring = _Ring(slots, reach, generator)
    found = []
    for name, numbers in slots.numbers.items():
        kind = type_term(world, name)
        for index, slot in enumerate(numbers):
            found.append(f"slot({slot},{kind}).")
            if index < slots.required[name]:
                found.append(f"region({slot}).")
            else:
                found.append(f"optional({slot},{slot - 1 if index else 0}).")
            found += [f"wished({slot})."] * (index < slots.wished[name])
            found += [f"dry({slot})."] * (not world.types[name].relief.water)
    for name in demands.linked:
        found += [
            f"needs_link({type_term(world, name)},{type_term(world, other)})." for other in world.types[name].next
        ]
    for number, rule in enumerate(rule for rule in demands.rules if not rule.is_of_place):
        kinds = f"{type_term(world, rule.each)},{type_term(world, rule.other)}"
        found.append(
            f"rule({number},{rule.relation},{kinds},{rule.min},{MAX_REGIONS if rule.max is None else rule.max})."
        )
    found += place_program(world, demands)
    return [*found, *_parents(world, ring, generator, even), *_links(world, ring, generator), *_nesting(demands, slots)]


class _Ring:
    def __init__(self, slots: Slots, reach: int, generator: np.random.Generator) -> None:
        self.slots, self.reach = slots, reach
        self.place: dict[int, float] = {}
        self.home: dict[int, Chain] = {}
        for name, numbers in slots.numbers.items():
            waiting = generator.permutation(numbers).tolist()
            groups = [(chain, count) for chain, count in slots.quotas.items() if chain[-1] == name]
            for chain, count in groups or [((), len(waiting))]:
                self.place |= {slot: (index + 0.5) / count for index, slot in enumerate(waiting[:count])}
                self.home |= dict.fromkeys(waiting[:count], chain)
                waiting = waiting[count:]
        self._order: dict[str | Chain, list[int]] = defaultdict(list)
        for name, numbers in slots.numbers.items():
            for slot in sorted(numbers, key=self.place.__getitem__):
                self._order[name].append(slot)
                self._order[self.home[slot]].append(slot)

    def near(self, slot: int, kind: str | Chain) -> list[int]:
        order = self._order[kind]
        if len(order) > 2 * self.reach + 1:
            middle = bisect.bisect_left(order, self.place[slot], key=self.place.__getitem__)
            order = [order[(middle + step) % len(order)] for step in range(-self.reach, self.reach + 1)]
        return [other for other in order if other != slot]


def _parents(world: World, ring: _Ring, generator: np.random.Generator, even: bool) -> Iterator[str]:
    """Each region ranks its possible parents at random, favouring roomy ones."""
    numbers = ring.slots.numbers
    for name, children in numbers.items():
        holders = [kind for kind in world.types.values() if name in kind.contains]
        for child in filter(None, children):
            offers: list[tuple[float, int]] = []
            for kind in (kind for kind in holders if ring.home[child][-2:-1] in ((), (kind.name,))):
                near = ring.near(child, ring.home[child][:-1] or kind.name)
                if child in ring.slots.drawn.values():
                    near = [slot for slot in numbers[kind.name] if slot != child]
                room = roominess(world, kind.name) * len(numbers[kind.name]) / max(len(near), 1)
                inner, outer = world.types[name].relief.size, kind.relief.size
                room *= 1e-6 if inner and outer and inner[0] > 0.7 * outer[1] else 1
                apart = [abs(ring.place[parent] - ring.place[child]) for parent in near]
                offers += zip(
                    apart if even else generator.exponential(1 / max(room, 1e-9), len(near)), near, strict=True
                )
            # Deciding in the order of the ring keeps conflicts local.
            turn = int(1000 * ring.place[child])
            for rank, (_, parent) in enumerate(sorted(offers)):
                yield f"may_hold({parent},{child},{3 + 21 * turn + max(0, 20 - rank)})."


def _links(world: World, ring: _Ring, generator: np.random.Generator) -> Iterator[str]:
    usual = [(name, other) for name, kind in world.types.items() for other in kind.next]
    asked = [(rule.each, rule.other) for rule in world.rules if rule.relation == "next" and rule.min]
    earlier: dict[int, set[int]] = {}
    for pair in usual + asked:
        for name, other in (pair, pair[::-1]):
            for slot in ring.slots.numbers[name]:
                kin = ring.near(slot, ring.home[slot]) if ring.home[slot][-1:] == (other,) else []
                for partner in ring.near(slot, other) + kin:
                    earlier.setdefault(max(slot, partner), set()).add(min(slot, partner))
    for slot, partners in earlier.items():
        for rank, partner in enumerate(generator.permutation(sorted(partners)).tolist()):
            yield f"may_link({partner},{slot}). link_order({slot},{rank},{partner})."


def _nesting(demands: Demands, slots: Slots) -> Iterator[str]:
    for inner, slot in slots.drawn.items():
        around, outer = set(), demands.nesting[inner]
        while outer is not None:
            around.add(outer)
            outer = demands.nesting[outer]
        for other, other_slot in slots.drawn.items():
            yield f"{'must_hold' if other in around else 'must_not_hold'}({other_slot},{slot})."
