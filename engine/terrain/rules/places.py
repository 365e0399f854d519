"""Rules of place and the stops of lines, as facts for places.lp."""

from collections.abc import Iterator
from pathlib import Path

from ..world import BEARINGS, MAX_REGIONS, TOUCHING, RegionRule, World
from .demands import Demands

_AXES = {1: "east", 1j: "north"}


def place_program(world: World, demands: Demands) -> list[str]:
    """Empty for a world that has no use for it."""
    found = [*_rule_facts(world, demands), *_stop_constraints(world, demands)]
    if not found:
        return []
    for name in demands.placed:
        kind = list(world.types).index(name)
        found += [f"third({kind},{_AXES[axis]},{third})." for axis, third in world.types[name].thirds.items()]
    return [Path(__file__).with_name("places.lp").read_text(encoding="utf-8"), *found]


def _rule_facts(world: World, demands: Demands) -> Iterator[str]:
    names = list(world.types)
    rules = [rule for rule in demands.rules if rule.is_of_place]
    levels = sorted({_level(rule) for rule in rules})
    for number, rule in enumerate(rules):
        measure, sign = _measure(rule)
        most = MAX_REGIONS if rule.max is None else rule.max
        kinds = f"{names.index(rule.each)},{names.index(rule.other)}"
        yield f"place_rule({number},{measure},{sign},{levels.index(_level(rule))},{kinds},{rule.min},{most})."
        if rule.relation == "far":
            yield f"far_rule({number})."


def _stop_constraints(world: World, demands: Demands) -> Iterator[str]:
    """A line needs a region for each stop. A road or a river needs them on one land, or in the water beside it."""
    names = list(world.types)
    for number, line in enumerate(demands.lines):
        stops = [stop for stop in line.stops if stop in world.types]
        enough = [
            f"#count {{ R : stop({number},L,R), slot(R,{names.index(name)}) }} >= {stops.count(name)}" for name in stops
        ]
        if line.kind in ("road", "river"):
            yield f"stop({number},L,R) :- land(R,L)."
            yield f"stop({number},L,R) :- land(P,L), parent(R,P), not dry(R)."
            yield f"stop({number},L,R) :- land(L,L), parent(L,R)."
        else:
            yield f"stop({number},0,R) :- region(R)."
        yield f"runs({number}) :- {', '.join([f'stop({number},L,_)', *enough])}."
        yield f":- not runs({number})."


def _measure(rule: RegionRule) -> tuple[str, int]:
    if way := BEARINGS.get(rule.relation):
        return ("north", int(way.imag)) if way.imag else ("east", int(way.real))
    return {"above": "up", "sees": "sight"}.get(rule.relation, "close"), 1


def _level(rule: RegionRule) -> float:
    if rule.relation == "touches":
        return -TOUCHING
    return -rule.amount if rule.relation in ("near", "far") else rule.amount
