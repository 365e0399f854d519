"""What each room is for, and what it then gets. The words are in templates/kits/purposes.toml."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from ...errors import InputError
from ...model.design import Design
from ...templates import FOLDER

PLAIN_PURPOSE = "room"
_DAMAGED = {"broken", "damaged", "destroyed", "ruined"}
_WISH = re.compile(r"(?:(\d{1,3})\s+)?([^\W\d].*)")


class Wish(NamedTuple):
    things: tuple[str, ...]
    """The first that the kit has is taken. Each is a thing, or any word of a piece's name."""
    number: int
    is_showpiece: bool


@dataclass(frozen=True)
class Purpose:
    name: str
    names: frozenset[str]
    """The words of a room's name that choose it."""
    gets: tuple[str, ...]
    size: str = ""
    shapes: tuple[str, ...] = ()
    floor: str = ""
    """A word of the floors that it prefers."""

    @property
    def wishes(self) -> list[Wish]:
        return [wish_of(text, place == 0, self.name) for place, text in enumerate(self.gets)]


def words_in(name: str) -> list[str]:
    """`DoorDouble_Walls2` has door, double, walls and wall: a plural also counts as its singular."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return [form for word in words for form in ((word, word[:-1]) if word.endswith("s") and len(word) > 3 else (word,))]


def wish_of(text: str, is_first: bool, purpose: str) -> Wish:
    found = _WISH.fullmatch(text.strip().lower())
    if not found:
        raise InputError(f'The purpose "{purpose}" cannot get "{text[:40]}"; write a thing, such as "bed" or "4 bed".')
    things = tuple(thing.strip() for thing in found[2].split(" or "))
    return Wish(things, int(found[1] or 1), is_first and found[1] == "1")


def purposes_with(changes: Mapping[str, Sequence[str]]) -> dict[str, Purpose]:
    """The bundled ones, with the artist's lists in place of theirs. A new name is a new purpose, and comes first."""
    known = {
        name: Purpose(
            name,
            frozenset([name, *keys.get("names", "").split()]),
            tuple(keys["gets"]),
            keys.get("size", ""),
            tuple(keys.get("shapes", ())),
            keys.get("floor", ""),
        )
        for name, keys in _table()["purposes"].items()
    }
    new = {name: Purpose(name, frozenset([name]), ()) for name in changes if name not in known}
    return {name: replace(one, gets=tuple(changes.get(name, one.gets))) for name, one in (new | known).items()}


def purpose_of(design: Design, number: int, purposes: Mapping[str, Purpose]) -> Purpose:
    room = design.rooms[number]
    # In `guard kitchen`, the last word says what it is.
    for word in (room.purpose, *reversed(words_in(room.name)), *sorted(room.roles - {"start", "goal", "boss"})):
        if word != PLAIN_PURPOSE and (found := next((one for one in purposes.values() if word in one.names), None)):
            return _with_showpiece(found, purposes, room.foe == "boss", room.is_goal)
    labels = {
        "boss": room.foe == "boss",
        "vault": room.is_goal,
        "entrance": number == design.start,
        "guardroom": room.foe,
    }
    return purposes[next((name for name, holds in labels.items() if holds), PLAIN_PURPOSE)]


def _with_showpiece(purpose: Purpose, purposes: Mapping[str, Purpose], has_boss: bool, is_goal: bool) -> Purpose:
    """A goal in a library still has its chest, and a boss there its space."""
    if not (has_boss or is_goal) or any(wish.is_showpiece for wish in purpose.wishes):
        return purpose
    model = purposes["boss" if has_boss else "vault"]
    return replace(purpose, gets=(*model.gets[:1], *purpose.gets), size=model.size if has_boss else purpose.size)


def thing_of(name: str) -> str:
    """What a piece of this name is, by the first of its words that says; or nothing."""
    things = [_things_by_word()[word] for word in words_in(name) if word in _things_by_word()]
    # Nobody sits at a broken table.
    return "rubble" if _DAMAGED.intersection(words_in(name)) else next(iter(things), "")


def way_of_standing(thing: str) -> str:
    return str(_table()["things"].get(thing, {}).get("stands", "anywhere"))


@cache
def _things_by_word() -> dict[str, str]:
    return {word: thing for thing, keys in _table()["things"].items() for word in keys["words"].split()}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "kits" / "purposes.toml").read_text(encoding="utf-8"))
