"""A rule that counts, as demands on single pairs of regions. If each of those holds, so does the rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .rules.graph import RegionGraph
from .world import TOUCHING, RegionRule

CLOSENESS = ("touches", "near", "far")


@dataclass(frozen=True)
class Tie:
    first: int
    second: int
    relation: str
    amount: float = 0.0
    holds: bool = True
    """Otherwise the relation must not hold."""
    rule: RegionRule | None = None
    """None for what a landform only prefers, such as cliffs by the sea."""
    aim: float | None = None
    """The gap to make for, if the pair must be both within one distance and beyond another."""

    @property
    def distance(self) -> float:
        return TOUCHING if self.relation == "touches" else self.amount

    @property
    def is_close(self) -> bool:
        return self.holds and self.relation in CLOSENESS


def ties_of(rule: RegionRule, graph: RegionGraph, shortfall: Callable[[Tie], Any]) -> Iterator[Tie]:
    """The pairs that come nearest to the relation are to have it, and those beyond the rule's `max` are not."""
    for first in graph.of_type(rule.each):
        others = [other for other in graph.of_type(rule.other) if other != first]
        ranked = sorted((Tie(first, other, rule.relation, rule.amount, True, rule) for other in others), key=shortfall)
        yield from ranked[: rule.min]
        for tie in ranked[rule.max :] if rule.max is not None else ():
            yield Tie(first, tie.second, rule.relation, rule.amount, False, rule)
