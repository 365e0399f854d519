"""One step as a scene: who does what to whom, where, under which template, and in what words."""

import dataclasses
from dataclasses import dataclass
from functools import cache

from ...errors import InputError
from ...json_files import suggestion
from ...words import listed, sentence
from ..pddl.model import Fact, literals_in
from ..pddl.syntax import folded
from ..timing.facts import is_the_clocks
from .lexicon import art_file, lexicon, look_for, words_in
from .model import Board, PanelTemplate, matches
from .remarks import remarks_on
from .roles import Roles
from .tableau import Tableau
from .tables import record
from .wording import Wording, third_person, verb_of

_JOINED = {"pickup": "pick up", "putdown": "put down", "goto": "go to", "talkto": "talk to", "lookat": "look at"}
_TOOLS = {"key", "sword", "axe", "hammer", "spear", "bow", "pistol", "picks"}


@cache
def bundled_templates() -> dict[str, PanelTemplate]:
    return {name: record(PanelTemplate, table, "templates.toml", name) for name, table in art_file("templates").items()}


@dataclass(frozen=True)
class Scene:
    names: dict[str, str]
    """The object for each of the action's parameters, and for actor, other, item, second, place and origin."""
    template: str = "still"
    caption: str = ""
    heading: str = ""
    says: str = ""
    is_travel: bool = False
    remarks: tuple[str, ...] = ()
    """What else happens in that turn. The caption ends with these."""


class Casting:
    def __init__(self, board: Board, roles: Roles) -> None:
        self.board, self.roles, self.wording = board, roles, Wording(board, roles)
        self.templates = board.templates | {
            name: one for name, one in bundled_templates().items() if name not in board.templates
        }
        for pattern, cue in board.actions.items():
            if cue.template and cue.template not in self.templates:
                raise InputError(
                    f'actions."{pattern}" has the unknown template "{cue.template}"; '
                    f"{suggestion(cue.template, self.templates)}"
                )

    def still(self, now: Tableau) -> Scene:
        """A moment at which nothing is done."""
        return Scene({"actor": self.roles.hero, "place": now.place_of(self.roles.hero)})

    def scene(self, step: Fact, before: Tableau, after: Tableau) -> Scene:
        cue, binding = self.board.cue(step), self.roles.level.actions[step[0]].binding(step)
        clock = before.world.level.clock
        moved = [name for name, within in after.within.items() if before.within.get(name) != within]
        moved = [name for name in moved if not is_the_clocks(clock, ("at", name))]
        given = {role: name for role in ("actor", "other", "item", "place") if (name := folded(getattr(cue, role)))}
        given = {role: "" if name == "-" else binding.get(name, name) for role, name in given.items()}
        parts = self._parts(step, moved, before, after, given)
        travelled = [
            name
            for name in moved
            if "place" == self.roles.kind(after.within[name]) == self.roles.kind(before.within.get(name, name))
        ]
        changed = {fact for fact in before.world.facts ^ after.world.facts if not is_the_clocks(clock, fact)}
        is_travel = bool(travelled) and changed <= {fact for now in (before, after) for fact, _ in now.facts["at"]}
        scene = Scene({name[1:]: value for name, value in binding.items()} | parts, is_travel=is_travel)
        scene = dataclasses.replace(
            scene, template=cue.template or self._template(step, parts, travelled, before, after)
        )
        doing, order = self._phrases(step, scene, bool(travelled) and parts["actor"] in travelled)
        # In a board's own words, a parameter's name wins over a role's.
        names = (
            parts | {name[1:]: value for name, value in binding.items()} | {str(n): name for n, name in enumerate(step)}
        )
        caption, heading, says = (
            sentence(self.wording.filled(text, names)) for text in (cue.caption, cue.heading, cue.says)
        )
        remarks = tuple(remarks_on(step, before.world, after.world, self.wording))
        caption = " ".join([caption or doing, *remarks])
        return dataclasses.replace(scene, caption=caption, heading=heading or order, says=says, remarks=remarks)

    def _parts(
        self, step: Fact, moved: list[str], before: Tableau, after: Tableau, given: dict[str, str]
    ) -> dict[str, str]:
        action, kind = self.roles.level.actions[step[0]], self.roles.kind
        facts = [effect.literal.fact for effect in action.effects] + [
            one.fact for one in literals_in(action.precondition)
        ]
        constants = [name for fact in facts for name in fact[1:] if name[0] != "?"]
        named = list(dict.fromkeys([*step[1:], *constants]))
        people = [name for name in named if kind(name) == "character"]
        # In follow-dragon, the dragon is not the one who follows.
        has_rivals = len(people) > 1
        people.sort(key=lambda name: has_rivals and not self._words(name).isdisjoint(words_in(step[0])[1:]))
        is_by_hero = self.roles.hero in constants or self.roles.hero not in self.roles.level.objects
        is_by_hero &= not people or self.roles.hero in people or bool(before.place_of(self.roles.hero))
        actor = given.get("actor", self.roles.hero if is_by_hero or not people else people[0])
        items = sorted((name for name in named if kind(name) == "item"), key=lambda name: name not in moved)
        items = items or [name for name in step[1:] if kind(name) == "other" and not before.place_of(actor)]
        mover = (
            actor
            if before.place_of(actor)
            else next((name for name in named if after.place_of(name) or before.place_of(name)), "")
        )
        places = [name for name in named if kind(name) == "place"]
        place = after.place_of(mover) or before.place_of(mover) or next(iter(places), "")
        parts = {"actor": actor, "other": next((name for name in people if name != actor), ""), "place": place}
        parts |= {"item": next(iter(items), ""), "origin": before.place_of(mover)} | given
        return parts | {"second": next((name for name in items if name != parts["item"]), "")}

    def _template(
        self, step: Fact, parts: dict[str, str], travelled: list[str], before: Tableau, after: Tableau
    ) -> str:
        for name, template in self.templates.items():
            if any(matches(pattern, step) for pattern in template.actions):
                return name
        actor, item = parts["actor"], parts["item"]
        if travelled and actor not in travelled and item in travelled:
            return "convey"
        for verb in filter(None, map(verb_of, words_in(step[0]))):
            for name, template in self.templates.items():
                # An "other" who is missing would leave the actor striking at air.
                is_cast = bool(parts["other"]) or all(slot.who != "other" for slot in template.actors)
                if verb in template.verbs.split() and is_cast:
                    return name
        if actor in travelled:
            return "walk"
        if after.disguise.get(actor) != before.disguise.get(actor):
            return "disguise"
        if item and after.within.get(item) != before.within.get(item):
            gains = after.within.get(item) == actor
            return ("receive" if gains else "give") if parts["other"] else "take" if gains else "put"
        return "talk" if parts["other"] else "work" if item else "ponder"

    def _phrases(self, step: Fact, scene: Scene, is_journey: bool) -> tuple[str, str]:
        """The step as a sentence, and as an order."""
        label, parts, kind = self.wording.label, scene.names, self.roles.kind
        subject = parts["item"] if scene.template == "convey" else parts["actor"]
        words = " ".join(_JOINED.get(word, word) for word in words_in(step[0])).split() or [step[0]]
        words = words[1:] if len(words) > 1 and words[0] in words_in(subject) else words
        verb = verb_of(words[0])
        arguments = [name for name in dict.fromkeys(step[1:]) if name != subject]
        if scene.template == "convey" or (is_journey and parts["origin"] != parts["place"]):
            verb = verb if verb in lexicon("travel") else "go"
            route = f"from {label(parts['origin'])} to {label(parts['place'])}"
            extras = listed(label(name) for name in arguments if kind(name) == "character")
            route += f", with {extras}" * bool(extras)
            return sentence(f"{label(subject)} {third_person(verb)} {route}."), f"Reach {label(parts['place'])}"
        things = [name for name in arguments if kind(name) in ("character", "item")]
        things = things or [name for name in arguments if name != parts["place"] and not self._is_figure(name)]
        if not verb:
            order = sentence(" ".join(words))
            return f"{order}{': ' * bool(step[1:])}{listed(map(label, dict.fromkeys(step[1:])))}.", order
        rest = self._objects(verb, words[1:], things, parts["item"])
        return sentence(f"{label(subject)} {third_person(verb)} {rest}".strip() + "."), sentence(
            f"{verb} {rest}".strip()
        )

    def _objects(self, verb: str, words: list[str], things: list[str], item: str) -> str:
        """What follows the verb. A word that only names an argument's kind, as in take-item, gives way to it."""
        label, kind = self.wording.label, self.roles.kind
        particles = [word for word in words if word in lexicon("particles")]
        nouns = [word for word in words if word not in particles]
        general = lexicon("item") | lexicon("character") | lexicon("place")

        def is_named(name: str, nouns: list[str]) -> bool:
            own = [word for text in (name, *self.roles.classes(name)) for word in words_in(text)]
            return any(word.endswith(noun) for word in own for noun in nouns)

        is_generic = all(noun in general or any(is_named(name, [noun]) for name in things) for noun in nouns)
        if not things or not is_generic:
            return " ".join(words) + f", with {listed(map(label, things))}" * bool(things)
        is_passing = verb in lexicon("giving") | lexicon("taking") | lexicon("placing")

        def rank(name: str) -> tuple[bool, ...]:
            is_tool = not is_passing and look_for("props", name, *self.roles.classes(name)) in _TOOLS
            return (
                name != item if is_passing and item else not is_named(name, nouns),
                is_tool,
                (kind(name) == "character") == is_passing,
            )

        first, *others = sorted(things, key=rank)
        if verb in ("unlock", "lock") and rank(first)[:2] == (True, True):
            return f"a door with {label(first)}"
        joint = (
            "to"
            if verb in lexicon("giving")
            else "from"
            if verb in lexicon("taking")
            else "on"
            if verb in lexicon("placing")
            else "with"
        )
        return " ".join([*particles, label(first), *([joint, listed(map(label, others))] if others else [])])

    def _words(self, name: str) -> set[str]:
        """Of its name, and of what only it is."""
        others = {own for other in self.roles.level.objects if other != name for own in self.roles.classes(other)}
        return {word for text in (name, *set(self.roles.classes(name)) - others) for word in words_in(text)}

    def _is_figure(self, name: str) -> bool:
        """A count or a compass point, which adds nothing to a caption."""
        return self.roles.kind(name) == "other" and any(own in lexicon("other") for own in self.roles.classes(name))
