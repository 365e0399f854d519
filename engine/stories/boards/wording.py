"""Names, facts and steps in plain English. The board's words come first."""

import re
from collections.abc import Mapping, Sequence

from ...words import listed, sentence
from ..pddl.world import Claim
from .lexicon import lexicon, look_for, words_in
from .model import Board
from .roles import NOBODY, Roles

_IRREGULAR = {"have": "has", "be": "is"}


def third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return _IRREGULAR.get(verb) or verb + ("es" if verb.endswith(("s", "x", "sh", "ch", "o")) else "s")


def verb_of(word: str) -> str:
    """The plain form of a verb that the lexicon has, or nothing."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"))
    return next((form for form in forms if form in lexicon("verbs")), "")


class Wording:
    def __init__(self, board: Board, roles: Roles) -> None:
        self._board, self._roles = board, roles

    def label(self, name: str) -> str:
        """As it stands in the middle of a sentence."""
        if name in self._board.cast and self._board.cast[name].label:
            return self._board.cast[name].label
        words = words_in(name) or [name]
        text = re.sub(r"\b([a-z]) (?=\d)", lambda found: found[1].upper(), " ".join(words))
        text = re.sub(r"^[b-z](?= )", lambda found: found[0].upper(), text)
        if (
            any(word.isdecimal() for word in words)
            or len(words[-1]) < 3
            or not name.isascii()
            or words[0] in ("the", "my")
        ):
            return text.title() if len(text) < 3 or self._roles.kind(name) == "character" else text
        is_common = (
            name == NOBODY
            or words[-1] in lexicon("character")
            or look_for("outfits", words[-1])
            or look_for("creatures", words[-1])
        )
        return text.title() if self._roles.kind(name) == "character" and not is_common else f"the {text}"

    def typed(self, name: str) -> str:
        return (name in self._board.cast and self._board.cast[name].name) or name

    def tag(self, name: str) -> str:
        member = self._board.cast.get(name)
        if member and member.name and member.kind == "place" and member.label.endswith(member.name):
            return member.label if member.name.isdecimal() else member.name
        return sentence(self.label(name).removeprefix("the "))

    def filled(self, text: str, names: Mapping[str, str]) -> str:
        """`{who}` becomes the label of that name. Any other braces stay as they are."""
        return re.sub(
            r"\{\??([^{}]+)\}",
            lambda found: self.label(names[found[1].lower()]) if names.get(found[1].lower()) else found[0],
            text,
        )

    def claim(self, claim: Claim) -> str:
        fact, holds = claim
        if forms := self._board.words.get(fact[0]):
            text = self.filled(forms[0 if holds else -1], {str(number): name for number, name in enumerate(fact)})
            return text if holds or len(forms) > 1 else f"it is not so that {text}"
        for meaning, form in (
            ("at", "{0} is {2}in {1}"),
            ("holds", "{0} has {1}" if holds else "{0} does not have {1}"),
        ):
            for pattern in self._roles.patterns[meaning]:
                if found := pattern.read(fact, self._roles.hero):
                    return form.format(*map(self.label, found), "" if holds else "not ")
        return self._plain(words_in(fact[0]) or ["the same as"], [self.label(name) for name in fact[1:]], holds)

    def literal(self, claim: Claim) -> str:
        """In words where the fact's meaning is known, and else just as the level has it."""
        fact, holds = claim
        patterns = (*self._roles.patterns["at"], *self._roles.patterns["holds"])
        if fact[0] in self._board.words or any(one.read(fact, self._roles.hero) for one in patterns):
            return self.claim(claim)
        names = ", ".join(self.label(name).removeprefix("the ") for name in fact[1:])
        return "not " * (not holds) + (" ".join(words_in(fact[0])) or fact[0]) + f" ({names})" * bool(names)

    def _plain(self, words: list[str], labels: Sequence[str], holds: bool) -> str:
        negation = "" if holds else "not "
        if not labels:
            return negation + " ".join(words)
        if words[0] in ("has", "can", "knows", "did") or verb_of(words[0]) not in ("", words[0]):
            first = words[0] if holds else "cannot" if words[0] == "can" else f"does not {verb_of(words[0]) or 'have'}"
            middle = [first, *words[1:]]
        else:
            middle = [f"is {negation}".strip(), *(words[1:] if words[0] == "is" else words)]
        return " ".join([labels[0], *middle, listed(labels[1:])]).strip()
