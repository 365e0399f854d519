"""How each kind of piece looks: in diagrams, in the scene and in the storyboard."""

from typing import NamedTuple

from ..model.labels import Key


class Look(NamedTuple):
    title: str
    colour: str
    model: str
    """One of the stories' props or outfits."""


LOOKS = {
    "start": Look("Start", "#1a9c4a", "ranger"),
    "goal": Look("Goal", "#0f9fb5", "gem"),
    "key": Look("Small key", "#d99a00", "key"),
    "boss-key": Look("Boss key", "#8e44c9", "boss-key"),
    "item": Look("Item", "#d6478a", "bow"),
    "switch": Look("Switch", "#3565c9", "lever"),
    "enemy": Look("Enemy", "#7b8492", "bandit"),
    "boss": Look("Boss", "#b3261e", "troll"),
    "key-lock": Look("Small-key lock", "#d99a00", "gate"),
    "boss-key-lock": Look("Boss-key lock", "#8e44c9", "gate"),
    "item-lock": Look("Item lock", "#d6478a", "gate"),
    "switch-lock": Look("Switch lock", "#3565c9", "gate"),
    "wall": Look("Bombable wall", "#8a5a18", "cracked-wall"),
    "shutter": Look("Shutter", "#7b8492", ""),
    "one-way": Look("One way", "#22272e", "arrow"),
}
TREASURE_COLOUR = "#a8780a"
_NUMBERED = ("#e8590c", "#0ca678", "#e03131", "#1098ad", "#74a800", "#c2255c", "#6741d9", "#1c7ed6", "#946037")
_FIRST_NUMBERED = {"item": 0, "switch": 3, "boss-key": 6}
"""Each kind begins elsewhere among the colours, so that the first few locks of a level all differ."""


def colour_of(key: Key) -> str:
    """Also of its locks."""
    if not key.number:
        return LOOKS[key.kind].colour
    return _NUMBERED[(_FIRST_NUMBERED[key.kind] + int(key.number) - 1) % len(_NUMBERED)]


def colour_of_mark(kind: str, label: str) -> str:
    is_keyed = kind.removesuffix("-lock") in ("key", "boss-key", "item", "switch") and label[:1] in tuple("kKIS")
    return colour_of(Key(label)) if is_keyed else LOOKS[kind].colour
