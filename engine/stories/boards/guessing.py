"""What an action of someone else's level means, as far as its name, its arguments and its effects agree.

A wrong picture is worse than a plain one. So whatever is in doubt gets a neutral stage and a literal caption.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ...words import listed, sentence
from ..pddl.model import Fact
from .lexicon import lexicon, look_for, words_in
from .model import PanelTemplate
from .roles import Roles
from .tableau import Tableau
from .wording import Wording, third_person, verb_of

NEUTRAL = "neutral"
_JOINED = {"pickup": "pick up", "putdown": "put down", "goto": "go to", "talkto": "talk to", "lookat": "look at"}
_TOOLS = {"key", "sword", "axe", "hammer", "spear", "bow", "pistol", "picks"}
_MOST_CHANGES = 3


class Phrases(NamedTuple):
    caption: str
    heading: str
    is_sure: bool = True


class StepGuess:
    """About one step. `parts` has its likeliest actor, other, item, place and origin."""

    def __init__(
        self, roles: Roles, wording: Wording, step: Fact, parts: Mapping[str, str], before: Tableau, after: Tableau
    ) -> None:
        self._roles = roles
        self._label = wording.label
        self._wording = wording
        self._step = step
        self._parts = parts
        self._before = before
        self._after = after
        self._actor, self._item = parts["actor"], parts["item"]
        self._changed = before.world.facts ^ after.world.facts
        self.travellers = [
            name
            for name, within in after.within.items()
            if before.within.get(name, within) != within
            and "place" == roles.kind(within) == roles.kind(before.within[name])
        ]
        self.is_conveyed = self._actor not in self.travellers and self._item in self.travellers
        words = " ".join(_JOINED.get(word, word) for word in words_in(step[0])).split() or [step[0]]
        subject = self._item if self.is_conveyed else self._actor
        self._words = words[1:] if len(words) > 1 and words[0] in words_in(subject) else words
        self._verb = verb_of(self._words[0])

    def phrases(self, is_actor_given: bool) -> Phrases:
        """The step as a sentence, and as an order."""
        label, parts = self._label, self._parts
        if self.is_conveyed or (self._actor in self.travellers and self._is_a_journey()):
            subject = self._item if self.is_conveyed else self._actor
            verb = self._verb if self._verb in lexicon("travel") else "go"
            origin, place = (now.place_of(subject) for now in (self._before, self._after))
            company = [name for name in self.travellers if name != subject and self._roles.kind(name) == "character"]
            route = f"from {label(origin)} to {label(place)}" + f", with {listed(map(label, company))}" * bool(company)
            return Phrases(sentence(f"{label(subject)} {third_person(verb)} {route}."), f"Reach {label(place)}")
        rest = self._objects() if self._verb and (is_actor_given or self._is_actor_sure()) else None
        if rest is not None:
            doing = f"{label(parts['actor'])} {third_person(self._verb)} {rest}".strip()
            return Phrases(sentence(f"{doing}."), sentence(f"{self._verb} {rest}".strip()))
        order, names = sentence(" ".join(self._words)), [name for name in self._step[1:] if not self._is_figure(name)]
        return Phrases(f"{order}{': ' * bool(names)}{', '.join(map(label, dict.fromkeys(names)))}.", order, False)

    def template(self, templates: Mapping[str, PanelTemplate]) -> str:
        """For a step whose phrases are sure."""
        actor, item, before, after = self._actor, self._item, self._before, self._after
        if self.is_conveyed:
            return "convey"
        if actor in self.travellers and self._is_a_journey():
            return "run" if self._verb in templates["run"].verbs.split() else "walk"
        if after.disguise.get(actor) not in (None, before.disguise.get(actor)):
            return "disguise"
        if not self._are_together():
            return NEUTRAL
        was, now = before.within.get(item), after.within.get(item)
        other = self._parts["other"]
        if item and other and {was, now} == {actor, other} and self._verb not in ("steal", "rob", "loot"):
            return "receive" if now == actor else "give"
        fits = {
            "take": bool(item)
            and not other
            and self._verb in lexicon("taking") | lexicon("finding")
            and now in (actor, None),
            "put": bool(item) and not other and now != actor,
            **dict.fromkeys(("give", "receive", "walk", "run", "disguise"), False),
        }
        for name, template in templates.items():
            if self._verb in template.verbs.split() and fits.get(name, True) and self._has_all_for(template):
                return name
        return NEUTRAL

    def place(self) -> str:
        """For a neutral stage: where all who are named are known to be; or else nowhere."""
        now, kind = self._after, self._roles.kind
        named = [name for name in self._step[1:] if kind(name) == "character"] or [self._actor]
        places = {now.place_of(name) for name in named}
        given = {name for name in self._step[1:] if kind(name) == "place"}
        return places.pop() if len(places) == 1 and (not given or places <= given) else ""

    def outcome(self) -> str:
        """What the step has changed."""
        known = self._after.world.facts
        made = sorted(fact for fact in self._changed if fact in known)
        # What is somewhere new is no longer where it was, which goes without saying.
        moved = {fact for name in self._after.within for fact in self._before.whereabouts(name)}
        ended = sorted(fact for fact in self._changed if fact not in known and fact not in moved)
        texts = [self._wording.literal((fact, fact in known)) for fact in [*made, *ended]]
        more = [f"and {len(texts) - _MOST_CHANGES} more"] * (len(texts) > _MOST_CHANGES)
        return f"Now: {'; '.join([*texts[:_MOST_CHANGES], *more])}." if texts else ""

    def _is_a_journey(self) -> bool:
        """Not something else that is done, on which the actor is moved too."""
        others = [name for name in self.travellers if name != self._actor]
        return not self._verb or self._verb in lexicon("travel") | lexicon("moving") or not others

    def _is_actor_sure(self) -> bool:
        """PDDL's custom is that whoever acts comes first. In `rescue-prince prince dragon`, nobody does."""
        people = [name for name in self._step[1:] if self._roles.kind(name) == "character"]
        if self._actor not in self._step[1:]:
            return not people or self._actor == self._roles.hero
        is_taker = bool(self._item) and self._after.within.get(self._item) == self._actor
        is_first = self._step[1] == self._actor or (is_taker and self._verb in lexicon("taking"))
        return is_first and people[0] == self._actor and people.count(self._actor) == 1

    def _objects(self) -> str | None:
        """What follows the verb; None if that is in doubt. A noun that only names a kind gives way to its object."""
        label, kind, verb = self._label, self._roles.kind, self._verb
        here = {self._before.place_of(self._actor), self._parts["place"]}
        names = dict.fromkeys(self._step[1:])
        things = [name for name in names if name != self._actor and name not in here and not self._is_figure(name)]
        particles = [word for word in self._words[1:] if word in lexicon("particles")]
        nouns = [word for word in self._words[1:] if word not in particles]
        if not things:
            return " ".join(self._words[1:])
        general = lexicon("item") | lexicon("character")
        if len(things) > 2 or any(kind(name) in ("other", "place") for name in things):
            return None
        if not all(noun in general or any(self._is_called(name, noun) for name in things) for noun in nouns):
            return None
        if len(things) == 1:
            if verb in ("unlock", "lock") and self._is_tool(things[0]):
                return f"a door with {label(things[0])}"
            is_odd = (verb in lexicon("intransitive") and not particles) or particles not in ([], self._words[1:2])
            # In call-off-wedding or tell-about, the argument may not be what the particle is about.
            return None if is_odd or (particles and nouns) else " ".join([*particles, label(things[0])])
        return self._two_objects(things, particles)

    def _two_objects(self, things: list[str], particles: list[str]) -> str | None:
        label, verb = self._label, self._verb
        for first, second in (things, things[::-1]):
            was, now = self._before.within.get(first), self._after.within.get(first)
            pairs = [fact in self._after.world.facts for fact in self._changed if fact[1:] == (first, second)]
            if verb in lexicon("giving") and now == second != was:
                return f"{label(first)} to {label(second)}"
            if verb in lexicon("taking") and (was == second != now or pairs == [False]):
                return " ".join([*particles, f"{label(first)} from {label(second)}"])
            if verb in lexicon("placing") and (now == second != was or pairs == [True]):
                return f"{label(first)} {'into' if verb == 'load' else 'on'} {label(second)}"
            is_target = self._roles.kind(first) == "character" or look_for("props", first) == "door"
            if verb in lexicon("using") and is_target and self._is_tool(second) and not particles:
                return f"{label(first)} with {label(second)}"
        return None

    def _are_together(self) -> bool:
        people = [name for name in (self._actor, self._parts["other"]) if name]
        return len({self._before.place_of(name) for name in people} - {""}) <= 1

    def _has_all_for(self, template: PanelTemplate) -> bool:
        """All whom it shows, and nobody whom it would leave out. A door or a lever must be spoken of."""
        shown = {role for slot in template.actors for role in (slot.who, slot.holds)}
        said = [self._step[0], *self._step[1:], *(own for name in self._step[1:] for own in self._roles.classes(name))]
        is_said = not template.needs or any(word in text for word in template.needs.split() for text in said)
        has_item = bool(self._item) or "other" in shown or "item" not in shown or "actor" not in shown
        return is_said and has_item and ("other" in shown) == bool(self._parts["other"])

    def _is_called(self, name: str, noun: str) -> bool:
        return any(word.endswith(noun) for text in (name, *self._roles.classes(name)) for word in words_in(text))

    def _is_tool(self, name: str) -> bool:
        return self._roles.kind(name) == "item" and look_for("props", name, *self._roles.classes(name)) in _TOOLS

    def _is_figure(self, name: str) -> bool:
        """A count or a compass point, which adds nothing to a caption."""
        return self._roles.kind(name) == "other" and any(own in lexicon("figures") for own in self._roles.classes(name))
