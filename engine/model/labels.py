"""What the words of a label mean, after the Zelda dungeons of the Video Game Level Corpus.

Labels are parsed here, once, when a design is made. All other code reads the fields that come of them.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

TREASURE = "treasure"
ROOM_WORDS = {
    "start": "s",
    "goal": "t",
    "boss": "b",
    "enemy": "e",
    "puzzle": "p",
    "key": "k",
    "boss key": "K",
    "item": "I",
    "switch": "S",
    TREASURE: TREASURE,
}
LOCK_WORDS = {
    "lock": "k",
    "boss lock": "K",
    "item lock": "I",
    "switch lock": "S",
    "bombable": "b",
    "secret": "b",
    "shutter": "l",
}
"""What may be written in place of the corpus's letters."""
WINDOW = "s"
"""On a passage, in the corpus: the next room can be seen, but not entered."""

KeyKind = Literal["key", "boss-key", "item", "switch"]
Foe = Literal["boss", "enemy", ""]
_KINDS: dict[str, KeyKind] = {"k": "key", "K": "boss-key", "I": "item", "S": "switch"}
_NOUNS = {"key": "small key", "boss-key": "boss key", "item": "item", "switch": "switch"}
_KEY = re.compile(r"k|[KIS]\d{0,6}")
_KEY_WORDS = {word: letter for word, letter in ROOM_WORDS.items() if letter in _KINDS}
_ROLES = {"s": "start", "t": "goal", "b": "boss"}


class Key(str):
    """A small key, boss key, item or switch. As text it is its label, such as `k` or `S3`."""

    @property
    def kind(self) -> KeyKind:
        return _KINDS[self[0]]

    @property
    def number(self) -> str:
        """What tells it from others of its kind; empty if nothing does."""
        return self[1:]

    @property
    def noun(self) -> str:
        """Such as `switch 3`."""
        return f"{_NOUNS[self.kind]} {self.number}".strip()

    @property
    def definite(self) -> str:
        """Such as `the boss key`, but `switch 3`."""
        return self.noun if self.number else f"the {self.noun}"


SMALL_KEY = Key("k")


@dataclass(frozen=True, kw_only=True)
class Lock:
    """What it takes to go one way through a door. With the defaults, nothing."""

    is_locked: bool = False
    """It takes a small key, which opens the door for good."""
    needs: frozenset[Key] = frozenset()
    """The boss keys, items and switches that it takes. None is used up."""
    is_walled: bool = False
    """It must be bombed, and there are always enough bombs."""
    is_shuttered: bool = False
    """It opens once the room that it leads out of is cleared."""
    opened_by: str = ""
    """In a story, the item or the kind of item that unlocks it."""
    lever: int | None = None
    """In a story, the room of a lever that opens it."""

    @property
    def keys(self) -> list[Key]:
        """All that it takes, with the small key first."""
        small = [SMALL_KEY] if self.is_locked else []
        return small + sorted(self.needs)


@dataclass(frozen=True)
class RoomLabel:
    is_start: bool
    is_goal: bool
    things: tuple[Key, ...]
    foe: Foe
    roles: frozenset[str]
    unknown: list[str]


@dataclass(frozen=True)
class DoorLabel:
    lock: Lock | None
    """None for a window."""
    word_count: int
    unknown: list[str]


def label_text(typed: object) -> str:
    """On one line. Each item of a list, and each line, is a word of its own, as if commas stood between them."""
    if typed is None:
        return ""
    joined = ",".join(map(str, typed)) if isinstance(typed, list) else str(typed)
    lines: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in joined.splitlines())):
        if lines and _runs_on(lines[-1], line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return ", ".join(lines)


def _runs_on(line: str, following: str) -> bool:
    """Whether a comma is already there, or the break is in the middle of a phrase such as `boss key`."""
    phrase = f"{line.rpartition(',')[2]} {following.partition(',')[0]}".strip().lower()
    return line.endswith(",") or following.startswith(",") or phrase in ROOM_WORDS | LOCK_WORDS


def parse_room_label(label: str) -> RoomLabel:
    typed = _words(label)
    words = letters_in(label, is_door=False)
    foe: Foe = "boss" if "b" in words else "enemy" if "e" in words else ""
    return RoomLabel(
        is_start="s" in words,
        is_goal="t" in words,
        things=tuple(Key(word) for word in words if _KEY.fullmatch(word)),
        foe=foe,
        roles=frozenset(_ROLES.get(word, word.lower()) for word in typed),
        unknown=[word for word in words if word not in ROOM_WORDS.values() and not _KEY.fullmatch(word)],
    )


def parse_door_label(label: str) -> DoorLabel:
    words = letters_in(label, is_door=True)
    keys = frozenset(Key(word) for word in words if _KEY.fullmatch(word))
    lock = Lock(
        is_locked=SMALL_KEY in keys, needs=keys - {SMALL_KEY}, is_walled="b" in words, is_shuttered="l" in words
    )
    unknown = sorted(set(words) - keys - {"b", "l", WINDOW})
    return DoorLabel(None if WINDOW in words else lock, len(words), unknown)


def _words(label: str) -> list[str]:
    return [word.strip() for word in label.split(",") if word.strip()]


def letters_in(label: str, is_door: bool) -> list[str]:
    """Each word as the corpus's letter, or as it was typed if it has none."""
    known = LOCK_WORDS | _KEY_WORDS if is_door else ROOM_WORDS
    return [known.get(word.lower(), word) for word in _words(label)]


def relabelled(label: str, is_door: bool, without: Collection[str] = (), plus: Collection[str] = ()) -> str:
    """With these letters taken out and put in. The other words stay as they were typed."""
    pairs = zip(_words(label), letters_in(label, is_door), strict=True)
    return ", ".join([*(word for word, letter in pairs if letter not in without), *plus])
