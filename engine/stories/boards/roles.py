"""Which objects are characters, places and items, and which facts say where they are, by the board or inferred."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

from ...errors import InputError
from ..pddl.model import ANY_TYPE, Fact, Level, bound, written
from ..pddl.syntax import folded
from .lexicon import look_for, means, words_in
from .model import Board, Kind, Meanings

NOBODY = "player"
"""The hero of a level that has no object for one."""
VARIABLES = {"at": ("?thing", "?place"), "holds": ("?who", "?thing"), "wears": ("?who", "?as")}


def fact_from(text: str) -> Fact:
    return tuple(folded(text).replace("(", " ").replace(")", " ").split())


@dataclass(frozen=True)
class Pattern:
    """A variable that the fact leaves out stands for the hero."""

    fact: Fact
    variables: tuple[str, ...]

    def read(self, fact: Fact, hero: str) -> tuple[str, ...] | None:
        if len(fact) != len(self.fact) or any(
            own[0] != "?" and own != term for own, term in zip(self.fact, fact, strict=True)
        ):
            return None
        found = dict(zip(self.fact, fact, strict=True))
        return tuple(found.get(variable, hero) for variable in self.variables)

    def write(self, *values: str) -> Fact:
        return bound(self.fact, dict(zip(self.variables, values, strict=True)))


class Roles:
    def __init__(self, level: Level, board: Board, possible: Iterable[Fact]) -> None:
        """`possible` has the facts that may come to hold."""
        self.level, self._board = level, board
        self._seen: dict[tuple[str, int], list[Fact]] = defaultdict(list)
        for fact in sorted({*possible, *level.facts}):
            self._seen[fact[0], len(fact) - 1].append(fact)
        self._classes = {
            name: sorted(kinds - {ANY_TYPE}, key=self._generality) for name, kinds in level.objects.items()
        }
        for fact in sorted(level.facts):
            if len(fact) == 2 and fact[0] not in level.changing and len(words_in(fact[0].removeprefix("is"))) == 1:
                self._classes[fact[1]].append(fact[0])
        self._kinds: dict[str, Kind] = {name: kind for name in level.objects if (kind := self._plain_kind(name))}
        self.patterns = {field.name: list(self._patterns(field.name)) for field in fields(Meanings)}
        self._infer_kinds()
        self.hero = folded(board.hero) or self._likeliest_hero()
        self._kinds[self.hero] = "character"

    def kind(self, name: str) -> Kind:
        """A name that the level did not begin with is taken at its word."""
        return self._kinds.get(name) or (
            "character" if look_for("outfits", name) or look_for("creatures", name) else "item"
        )

    def classes(self, name: str) -> list[str]:
        """Its types and the like, the narrowest first."""
        return self._classes.get(name, [])

    def _generality(self, kind: str) -> tuple[int, str]:
        return -len(self.level.supertypes[kind]), kind

    def _plain_kind(self, name: str) -> Kind | None:
        if name in self._board.cast and self._board.cast[name].kind:
            return self._board.cast[name].kind
        groups: tuple[Kind, ...] = ("character", "place", "other", "item")
        return next((kind for kind in groups if any(means(own, kind) for own in self._classes[name])), None)

    def _share(self, facts: list[Fact], slot: int, kind: Kind) -> float:
        return sum(self._kinds.get(fact[slot]) == kind for fact in facts) / len(facts)

    def _patterns(self, meaning: str) -> Iterator[Pattern]:
        variables, given = VARIABLES.get(meaning, ("?who",)), getattr(self._board.facts, meaning)
        for fact in map(fact_from, given or ()):
            if not fact or fact[0][0] == "?" or variables[-1] not in fact:
                raise InputError(
                    f"The board's facts.{meaning} must be like {written((meaning, *variables))}, not {written(fact)}."
                )
            yield Pattern(fact, variables)
        for (name, count), facts in self._seen.items() if given is None else ():
            if means(name, meaning) and count and (terms := self._inferred(meaning, name, facts)):
                yield Pattern((name, *terms, *(f"?{n}" for n in range(count - len(terms)))), variables)

    def _inferred(self, meaning: str, name: str, facts: list[Fact]) -> tuple[str, ...]:
        count, is_plain = len(facts[0]) - 1, len(words_in(name.removeprefix("is"))) == 1
        if meaning == "at" and count == 1:
            is_single = sum(fact in self.level.facts for fact in facts) == 1 and name in self.level.changing
            return ("?place",) if is_single and "at" in words_in(name) else ()
        if meaning == "at" and count == 2:
            return (
                ("?place", "?thing")
                if self._share(facts, 1, "place") > self._share(facts, 2, "place")
                else ("?thing", "?place")
            )
        if meaning == "holds" and is_plain and count <= 2:
            is_reversed = count == 2 and name.startswith("carry") and not self._share(facts, 1, "character")
            return ("?thing",) if count == 1 or is_reversed else ("?who", "?thing")
        if meaning == "wears":
            return (
                ("?who", "?as")
                if count == 2
                else ("?as",)
                if count == 1 and not self._share(facts, 1, "character")
                else ()
            )
        return ("?who",) if meaning not in VARIABLES and (count == 1 or meaning in ("believes", "wants")) else ()

    def _infer_kinds(self) -> None:
        def pairs(meaning: str) -> list[tuple[Pattern, tuple[str, ...]]]:
            listed = (
                (one, fact) for one in self.patterns[meaning] for fact in self._seen[one.fact[0], len(one.fact) - 1]
            )
            return [(one, found) for one, fact in listed if (found := one.read(fact, ""))]

        located, held = pairs("at"), pairs("holds")
        things = {pair[0] for _, pair in located} | {pair[1] for _, pair in held}
        people = {pair[0] for _, pair in held} | {
            pair[0] for meaning in ("wears", "down", "believes") for _, pair in pairs(meaning)
        }
        places = {pair[1] for one, pair in located if "in" not in words_in(one.fact[0])} - things
        for name in self.level.objects.keys() - self._kinds.keys():
            # Its type says more than its name.
            names = (*self._classes[name], name)
            is_typed_prop = bool(look_for("props", *self._classes[name]))
            if name in places:
                self._kinds[name] = "place"
            elif name in people or (
                not is_typed_prop and (look_for("outfits", *names) or look_for("creatures", *names))
            ):
                self._kinds[name] = "character"
            elif name in things or look_for("props", *names):
                self._kinds[name] = "item"
            else:
                self._kinds[name] = "place" if look_for("sets", *names) else "other"

    def _likeliest_hero(self) -> str:
        people = [name for name in self.level.objects if self._kinds[name] == "character"]
        if any("?thing" not in pattern.fact for pattern in self.patterns["at"]):
            return next((name for name in people if means(name, "hero")), NOBODY)
        return max(
            people, key=lambda name: any(means(own, "hero") for own in (name, *self._classes[name])), default=NOBODY
        )
