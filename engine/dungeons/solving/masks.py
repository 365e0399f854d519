"""Giving each edge of a room a different connector: an all-different constraint on bit masks."""

import random
from collections.abc import Iterator
from functools import lru_cache

Masks = tuple[int, ...]
"""For each edge of a room, the connectors that it may use, as bits."""


def members(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def arrangements(masks: Masks, rng: random.Random) -> Iterator[tuple[int, ...]]:
    """Each choice of different connectors, in random order."""
    if not masks:
        yield ()
        return
    for connector in rng.sample(members(masks[0]), masks[0].bit_count()):
        rest = supported(_without(masks[1:], connector))
        if rest is not None:
            for others in arrangements(rest, rng):
                yield connector, *others


@lru_cache(maxsize=50_000)
def supported(masks: Masks) -> Masks | None:
    """The masks without the connectors that no arrangement uses, or None if there is no arrangement."""
    # With as many connectors to each edge as there are edges, any choice for one leaves enough for the rest.
    if all(mask.bit_count() >= len(masks) for mask in masks):
        return masks
    if not _has_matching(masks):
        return None
    filtered = []
    for slot, mask in enumerate(masks):
        others = masks[:slot] + masks[slot + 1 :]
        filtered.append(sum(1 << bit for bit in members(mask) if _has_matching(_without(others, bit))))
    return tuple(filtered)


def _without(masks: Masks, connector: int) -> Masks:
    return tuple([mask & ~(1 << connector) for mask in masks])


def _has_matching(masks: Masks) -> bool:
    """Bipartite matching of edges to connectors, by augmenting paths (Kuhn's algorithm)."""
    slot_of: dict[int, int] = {}

    def augment(slot: int, tried: set[int]) -> bool:
        free_first = sorted(members(masks[slot]), key=slot_of.__contains__)
        for connector in free_first:
            if connector not in tried:
                tried.add(connector)
                if connector not in slot_of or augment(slot_of[connector], tried):
                    slot_of[connector] = slot
                    return True
        return False

    return all(augment(slot, set()) for slot in range(len(masks)))
