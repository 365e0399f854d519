"""A world's counts and rules as a list from which any one can be dropped."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..world import Line, RegionRule, World


@dataclass(frozen=True)
class Demands:
    """A type with no entry in `counts` may have any number of regions, and a limit of None is no limit."""

    counts: Mapping[str, tuple[int, int | None]]
    linked: tuple[str, ...]
    """The types whose every region needs a link."""
    rules: tuple[RegionRule, ...]
    constraints: str
    nesting: Mapping[int, int | None] = field(default_factory=dict)
    """For each drawn outline, the smallest one around it."""
    placed: tuple[str, ...] = ()
    """The types that must lie in a third of the map."""
    lines: tuple[Line, ...] = ()

    @classmethod
    def of(cls, world: World, nesting: Mapping[int, int | None]) -> "Demands":
        counts = {name: kind.count or (1, None) for name, kind in world.types.items()}
        if world.types[world.root].count is None and not any(world.root in t.contains for t in world.types.values()):
            del counts[world.root]
        linked = tuple(name for name, kind in world.types.items() if kind.next)
        placed = tuple(name for name, kind in world.types.items() if kind.thirds)
        return cls(counts, linked, world.rules, world.constraints, nesting, placed, world.lines)

    def items(self) -> list[tuple[str, object]]:
        return [
            *(("count", name) for name in self.counts),
            *(("next", name) for name in self.linked),
            *(("rule", rule) for rule in self.rules),
            *(("at", name) for name in self.placed),
            *(("line", line) for line in self.lines),
            *[("constraints", None)] * bool(self.constraints.strip()),
            *[("outlines", None)] * bool(self.nesting),
        ]

    def without(self, item: tuple[str, object]) -> "Demands":
        kind, which = item
        if kind == "count":
            return replace(self, counts={name: count for name, count in self.counts.items() if name != which})
        if kind == "next":
            return replace(self, linked=tuple(name for name in self.linked if name != which))
        if kind == "rule":
            return replace(self, rules=tuple(rule for rule in self.rules if rule is not which))
        if kind == "at":
            return replace(self, placed=tuple(name for name in self.placed if name != which))
        if kind == "line":
            return replace(self, lines=tuple(line for line in self.lines if line is not which))
        return replace(self, constraints="") if kind == "constraints" else replace(self, nesting={})

    def least(self, world: World, name: str) -> int:
        drawn = sum(world.outlines[number].type == name for number in self.nesting)
        return max(self.counts.get(name, (0, None))[0], drawn + (name == world.root))
