"""One step as a scene: who does what to whom, where, under which template, and in what words."""

from dataclasses import dataclass
from functools import cache

from ...errors import InputError
from ...json_files import suggestion
from ...words import sentence
from ..pddl.model import Fact, literals_in
from ..pddl.syntax import folded
from ..timing.facts import is_the_clocks
from .guessing import NEUTRAL, StepGuess
from .lexicon import art_file, words_in
from .model import Board, PanelTemplate, matches
from .remarks import remarks_on
from .roles import Roles
from .tableau import Tableau
from .tables import record
from .wording import Wording, verb_of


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
    outcome: str = ""
    """What has changed, where the picture does not show it."""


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
        guess = StepGuess(self.roles, self.wording, step, parts, before, after)
        phrases = guess.phrases("actor" in given)
        template = (
            cue.template or self._own_template(step) or (guess.template(self.templates) if phrases.is_sure else NEUTRAL)
        )
        if template == NEUTRAL:
            parts |= self._line_up(step, parts, after) | {"place": given.get("place", guess.place())}
        elif not cue.template and "place" not in given and not guess.is_conveyed:
            parts["place"] = after.place_of(parts["actor"]) or guess.place() or self._place_of_things(step, before)

        changed = {fact for fact in before.world.facts ^ after.world.facts if not is_the_clocks(clock, fact)}
        whereabouts = {fact for now in (before, after) for fact, _ in now.facts["at"]}
        is_travel = not set(moved).isdisjoint(guess.travellers) and changed <= whereabouts
        parameters = {name[1:]: value for name, value in binding.items()}
        # In a board's own words, a parameter's name wins over a role's.
        names = parts | parameters | {str(n): name for n, name in enumerate(step)}
        caption, heading, says = (
            sentence(self.wording.filled(text, names)) for text in (cue.caption, cue.heading, cue.says)
        )
        remarks = tuple(remarks_on(step, before.world, after.world, self.wording))
        outcome = guess.outcome() if template == NEUTRAL and not caption else ""
        caption = " ".join([caption or phrases.caption, *remarks])
        return Scene(
            parameters | parts, template, caption, heading or phrases.heading, says, is_travel, remarks, outcome
        )

    def _own_template(self, step: Fact) -> str:
        """One that the board has attached to the action, or to a verb in its name."""
        verbs = set(words_in(step[0])) | set(map(verb_of, words_in(step[0])))
        own = self.board.templates.items()
        by_action = (name for name, one in own if any(matches(pattern, step) for pattern in one.actions))
        return next(by_action, "") or next((name for name, one in own if verbs.intersection(one.verbs.split())), "")

    def _line_up(self, step: Fact, parts: dict[str, str], now: Tableau) -> dict[str, str]:
        """All who are named, and all that is, with no claim about who does what."""
        named = [name for name in dict.fromkeys(step[1:]) if name not in now.disguise.values()]
        people, items = ([name for name in named if self.roles.kind(name) == kind] for kind in ("character", "item"))
        people = people or [parts["actor"]]
        roles = ("actor", "other", "third"), ("item", "second")
        return {
            role: "".join(own[n : n + 1])
            for keys, own in zip(roles, (people, items), strict=True)
            for n, role in enumerate(keys)
        }

    def _place_of_things(self, step: Fact, now: Tableau) -> str:
        """For an actor who is nowhere, as the player of a puzzle is."""
        return next((place for name in step[1:] if (place := now.place_of(name))), "")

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
        is_puzzle = actor not in self.roles.level.objects and not before.place_of(actor)
        items = items or [name for name in step[1:] if kind(name) == "other" and is_puzzle]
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

    def _words(self, name: str) -> set[str]:
        """Of its name, and of what only it is."""
        others = {own for other in self.roles.level.objects if other != name for own in self.roles.classes(other)}
        return {word for text in (name, *set(self.roles.classes(name)) - others) for word in words_in(text)}
