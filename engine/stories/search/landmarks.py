"""The LM-cut heuristic: sets of operators of which every plan has one, with the costs shared out among them."""

import math
from collections.abc import Iterable
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import or_
from typing import NamedTuple

from .relaxation import FREE, Relaxation

_WIDE = 2000
"""From this many rules, asking whether any landmark is left is far quicker than updating the depths."""


class Landmark(NamedTuple):
    price: int
    operators: frozenset[int]
    rules: int
    """The operators' rules, as bits."""


class Landmarks(NamedTuple):
    found: tuple[Landmark, ...] = ()
    paid: int = 0
    """The rules whose whole price these account for, as bits."""

    @property
    def price(self) -> int:
        return sum(landmark.price for landmark in self.found)

    def after(self, operator: int) -> "Landmarks":
        """Those that this operator leaves to be met."""
        met = reduce(or_, [one.rules for one in self.found if operator in one.operators], 0)
        return (
            Landmarks(tuple(one for one in self.found if operator not in one.operators), self.paid & ~met)
            if met
            else self
        )


class LandmarkCut:
    def __init__(self, relaxation: Relaxation, prices: list[int]) -> None:
        self._relaxation = relaxation
        # FREE indexes the last.
        self._prices = [*prices, 0]
        self._givers: list[list[int]] = [[] for _ in range(relaxation.size)]
        self._rules_of: list[list[int]] = [[] for _ in self._prices]
        for rule, gives in enumerate(relaxation.gives):
            self._rules_of[relaxation.operator[rule]].append(rule)
            for good in gives:
                self._givers[good].append(rule)
        self._user_bits, self._giver_bits = (list(map(_bits, lists)) for lists in (relaxation.users, self._givers))
        self._free = self._rules(operator for operator, price in enumerate(self._prices) if not price)
        self._used = {good for good, users in enumerate(relaxation.users) if users} | {relaxation.goal}

    def suffice(self, state: int, known: Landmarks) -> bool:
        """Whether what they have paid for reaches the goal, so that there are no more to find. This is quick."""
        free, users, givers = known.paid | self._free, self._user_bits, self._giver_bits
        missing = self._used.difference(self._relaxation.goods(state))
        open_goods = [good for good in missing if givers[good] & free]
        free &= ~reduce(or_, [users[good] for good in missing.difference(open_goods)], 0)
        while givers[self._relaxation.goal] & free:
            ready = free & ~reduce(or_, [users[good] for good in open_goods], 0)
            if givers[self._relaxation.goal] & ready:
                return True
            count, open_goods = len(open_goods), [good for good in open_goods if not givers[good] & ready]
            if len(open_goods) == count:
                break
        return False

    def completed(self, state: int, known: Landmarks) -> Landmarks | None:
        """Those known already, and the rest. None proves a dead end."""
        relaxation, prices, found, paid = self._relaxation, self._prices[:], list(known.found), known.paid
        for price, operators, _ in found:
            for operator in operators:
                prices[operator] -= price
        goods = relaxation.goods(state)
        depths, hardest = self._depths(goods, prices)
        if depths[relaxation.goal] == math.inf:
            return None
        while depths[relaxation.goal] > 0:
            cut = self._cut(goods, hardest, prices)
            price = min(prices[operator] for operator in cut)
            for operator in cut:
                prices[operator] -= price
            found.append(Landmark(price, cut, self._rules(cut)))
            paid |= self._rules(operator for operator in cut if not prices[operator])
            if len(hardest) > _WIDE and self.suffice(state, Landmarks((), paid)):
                break
            self._lower(cut, depths, hardest, prices)
        return Landmarks(tuple(found), paid)

    def _rules(self, operators: Iterable[int]) -> int:
        return _bits([rule for operator in operators for rule in self._rules_of[operator]])

    def _depths(self, goods: list[int], prices: list[int]) -> tuple[list[float], list[int]]:
        """The h-max value of each good, and for each rule the good that it waits for longest."""
        relaxation = self._relaxation
        users, gives, operator, missing = relaxation.users, relaxation.gives, relaxation.operator, relaxation.missing[:]
        depths, hardest = [math.inf] * relaxation.size, [-1] * len(gives)
        queue: list[tuple[float, int]] = [(0, good) for good in goods]
        heapify(queue)
        for good in goods:
            depths[good] = 0
        while queue:
            depth, good = heappop(queue)
            if depths[good] < depth:
                continue
            for rule in users[good]:
                missing[rule] -= 1
                if not missing[rule]:
                    hardest[rule], total = good, depth + prices[operator[rule]]
                    for given in gives[rule]:
                        if total < depths[given]:
                            depths[given] = total
                            heappush(queue, (total, given))
        return depths, hardest

    def _cut(self, goods: list[int], hardest: list[int], prices: list[int]) -> frozenset[int]:
        """The operators that lead from the state into the zone from which the goal is free."""
        relaxation = self._relaxation
        users, gives, operator = relaxation.users, relaxation.gives, relaxation.operator
        zone, edge, entries = {relaxation.goal}, [relaxation.goal], set()
        for good in edge:
            for rule in self._givers[good]:
                if prices[operator[rule]]:
                    entries.add(rule)
                elif hardest[rule] >= 0 and hardest[rule] not in zone:
                    zone.add(hardest[rule])
                    edge.append(hardest[rule])
        cut, seen, edge = set(), set(goods), goods[:]
        for good in edge:
            for rule in users[good]:
                if hardest[rule] != good:
                    continue
                if rule in entries:
                    cut.add(operator[rule])
                    continue
                for given in gives[rule]:
                    if given not in seen:
                        seen.add(given)
                        edge.append(given)
        return frozenset(cut - {FREE})

    def _lower(self, cut: frozenset[int], depths: list[float], hardest: list[int], prices: list[int]) -> None:
        """Bring the depths up to date after the cut has become cheaper."""
        relaxation = self._relaxation
        users, needs, gives, operator = relaxation.users, relaxation.needs, relaxation.gives, relaxation.operator
        queue: list[tuple[float, int]] = []
        rules, depth_of = (
            [rule for one in cut for rule in self._rules_of[one] if hardest[rule] >= 0],
            depths.__getitem__,
        )
        while True:
            for rule in rules:
                hardest[rule] = max(needs[rule], key=depth_of)
                total = depths[hardest[rule]] + prices[operator[rule]]
                for given in gives[rule]:
                    if total < depths[given]:
                        depths[given] = total
                        heappush(queue, (total, given))
            if not queue:
                return
            depth, good = heappop(queue)
            rules = [rule for rule in users[good] if hardest[rule] == good] if depth == depths[good] else []


def _bits(positions: list[int]) -> int:
    return sum(1 << position for position in positions)
