"""The arrangements that each room may still take, kept arc-consistent with Mackworth's AC-3.

An arrangement is a module, and a different connector for each of the room's edges. A domain lists them in
factored form: for each module, one bit mask of connectors for each edge. Changes go on a trail, to be undone.
"""

import math
from collections.abc import Callable

from ...model.design import Design
from ...model.kit import Module
from .masks import Masks, members, supported
from .poses import Kind, Poses

Domain = dict[Module, Masks]


class Domains:
    """`of` has each node's domain, and `trail` the (node, domain) that each change replaced."""

    def __init__(
        self, design: Design, poses: Poses, domains: list[Domain], reach: Callable[[int, Kind], set[Kind]]
    ) -> None:
        """`reach(edge, kind)` gives the kinds of door that can face one of this kind across the edge."""
        self.of = domains
        self.trail: list[tuple[int, Domain]] = []
        self.wipeout: tuple[int, int] | None = None
        """The node whose domain was last left empty, and the neighbour that did it."""
        self._design = design
        self._reach = reach
        # Which of a node's masks is an edge's.
        self._slots = {
            (edge, node): slot for node, links in enumerate(design.links) for slot, (edge, _) in enumerate(links)
        }
        self._masks_by_kind: dict[Module, dict[Kind, int]] = {}
        for module, kinds in poses.kinds.items():
            masks = self._masks_by_kind[module] = {}
            for connector, kind in enumerate(kinds):
                masks[kind] = masks.get(kind, 0) | 1 << connector

    def connectors(self, node: int, module: Module, edge: int) -> list[int]:
        """Those that the edge may still use, if the room takes this module."""
        return members(self.of[node][module][self._slots[edge, node]])

    def size(self, node: int) -> int:
        """The number of arrangements. It is exact when the masks are nested, as they mostly are."""
        total = 0
        for masks in self.of[node].values():
            counts = sorted(mask.bit_count() for mask in masks)
            total += math.prod(max(count - taken, 1) for taken, count in enumerate(counts))
        return total

    def assign(self, node: int, module: Module, doors: dict[int, int]) -> bool:
        """Keep only this module, with these connectors on these edges, and propagate. False on a contradiction."""
        if module not in self.of[node]:
            return False
        masks = list(self.of[node][module])
        for edge, connector in doors.items():
            masks[self._slots[edge, node]] &= 1 << connector
        left = supported(tuple(masks))
        if left is None:
            return False
        self._set(node, {module: left})
        return self.propagate([node])

    def undo_to(self, mark: int) -> None:
        """`mark` is an earlier length of the trail."""
        while len(self.trail) > mark:
            node, domain = self.trail.pop()
            self.of[node] = domain

    def propagate(self, changed: list[int]) -> bool:
        """Revise the neighbours of these nodes, and of each node that changes. False if a domain is left empty."""
        waiting = dict.fromkeys(changed)
        while waiting:
            node, _ = waiting.popitem()
            for slot, (edge, other) in enumerate(self._design.links[node]):
                offered = {
                    kind
                    for module, masks in self.of[node].items()
                    for kind, mask in self._masks_by_kind[module].items()
                    if mask & masks[slot]
                }
                allowed = set().union(*(self._reach(edge, kind) for kind in offered))
                revised = self._revised(other, self._slots[edge, other], allowed)
                if not revised:
                    self.wipeout = other, node
                    return False
                if revised != self.of[other]:
                    self._set(other, revised)
                    waiting[other] = None
        return True

    def _revised(self, node: int, slot: int, allowed: set[Kind]) -> Domain:
        """The node's domain with only these kinds of connector on one edge."""
        revised = {}
        for module, masks in self.of[node].items():
            mask = masks[slot] & sum(own for kind, own in self._masks_by_kind[module].items() if kind in allowed)
            if mask == masks[slot]:
                revised[module] = masks
            elif (left := supported((*masks[:slot], mask, *masks[slot + 1 :]))) is not None:
                revised[module] = left
        return revised

    def _set(self, node: int, domain: Domain) -> None:
        self.trail.append((node, self.of[node]))
        self.of[node] = domain
