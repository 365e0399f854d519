"""Who and what is where, at one moment."""

from collections import defaultdict

from ..pddl.model import Fact
from ..pddl.world import WorldState
from .roles import Roles


class Tableau:
    """`within` has the place, character or container that directly holds each thing."""

    def __init__(self, roles: Roles, world: WorldState) -> None:
        self.roles, self.world = roles, world
        self.facts: dict[str, list[tuple[Fact, tuple[str, ...]]]] = {meaning: [] for meaning in roles.patterns}
        by_predicate = defaultdict(list)
        for meaning, patterns in roles.patterns.items():
            for pattern in patterns:
                by_predicate[pattern.fact[0]].append((meaning, pattern))
        for fact in sorted(fact for fact in world.known if fact[0] in by_predicate):
            for meaning, pattern in by_predicate[fact[0]]:
                if found := pattern.read(fact, roles.hero):
                    self.facts[meaning].append((fact, found))
        self.within = {pair[0]: pair[1] for _, pair in self.facts["at"]}
        self.within |= {pair[1]: pair[0] for _, pair in self.facts["holds"] if roles.kind(pair[1]) != "character"}
        self.disguise = {pair[0]: pair[1] for _, pair in self.facts["wears"]}
        self.down, self.hidden = ({found[0] for _, found in self.facts[meaning]} for meaning in ("down", "hidden"))

    def place_of(self, name: str) -> str:
        for _ in range(8):
            name = self.within.get(name, "")
            if not name or self.roles.kind(name) == "place":
                return name
        return ""

    def contents(self, holder: str) -> list[str]:
        return [name for name, within in self.within.items() if within == holder]

    def about(self, who: str, meaning: str) -> list[Fact]:
        return [fact for fact, found in self.facts[meaning] if found[0] == who]

    def whereabouts(self, thing: str) -> list[Fact]:
        """The facts that put it where it is."""
        return self.about(thing, "at") + [fact for fact, pair in self.facts["holds"] if pair[1] == thing]
