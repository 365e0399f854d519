"""Markers as the extras of a glTF node, or the custom properties of a Blender object."""

import dataclasses
import math
import re
import typing
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..arrays import Floats
from ..model.design import Door
from ..model.labels import Key, Lock, parse_door_label, parse_room_label
from ..model.layout import DOOR_TAG
from ..model.markers import DOOR_KINDS, LOCK_KINDS, Kind, Marker
from ..model.transforms import heading_of
from ..notes import Note
from .assembly import UNLOCKED, Actor, Locks, Part

KINDS: tuple[Kind, ...] = typing.get_args(Kind)
KEY_KINDS: tuple[Kind, ...] = ("key", "boss-key", "item", "switch")
CARRYING_KINDS: tuple[Kind, ...] = (*KEY_KINDS, *DOOR_KINDS, "start", "goal", "pickup", "enemy", "boss", "hazard")
"""The meshes under such a marker are its model. Those under any other are part of the level."""
LINK_END = "link-end"
"""The label of the socket that a link leads to."""
MODULE_KEY = "module"
"""The node that has it is one asset with all its children."""
_LETTERS = {"key": "k", "boss-key": "K", "item": "I", "switch": "S"}
_PLAIN_LABELS = {lock: _LETTERS[key] for key, lock in LOCK_KINDS.items()} | {"wall": "b", "shutter": "l"}
"""What a door of each kind takes, if its label does not say."""
OUR_KEYS = frozenset(
    "kind label label_back room to two_way one_way side turn width height hinge opened_by closed solid "
    f"{MODULE_KEY} edge node name title floor from".split()
)
"""What we read or write. Any other key is the artist's."""
_KEYS_OF_ANY_MARKER = frozenset(("kind", "label", "room", "turn", "tag", "solid", MODULE_KEY))
_KINDS_BY_LETTERS = {kind.replace("-", ""): kind for kind in KINDS}


def kind_of(extras: Mapping[str, Any]) -> Kind | None:
    """Letter case and a missing hyphen are forgiven, since these are typed by hand."""
    if "kind" in extras and (kind := _KINDS_BY_LETTERS.get(re.sub(r"[-_\s]", "", str(extras["kind"]).lower()))):
        return kind
    return "door" if extras.get("tag") == DOOR_TAG else None


def is_on(value: Any) -> bool:
    """A switch may be stored as a boolean, a number or a word."""
    return str(value).strip().lower() not in ("none", "false", "0", "0.0", "no", "off", "")


def key_of(marker: Marker) -> Key:
    """What a key, boss key, item or switch gives."""
    named = (key for key in parse_room_label(marker.label).things if key.kind == marker.kind)
    return next(named, Key(_LETTERS[marker.kind]))


def actor_of(name: str, kind: Kind, extras: Mapping[str, Any], matrix: Floats, model: tuple[Part, ...]) -> Actor:
    x, y, z = (matrix[:3, 3].round(4) + 0.0).tolist()
    room = extras.get("room")
    side = extras.get("side")
    turn = _number(extras.get("turn"))
    marker = Marker(
        kind=kind,
        name=name,
        label=_label_of(kind, str(extras.get("label", ""))),
        room=room if isinstance(room, str | int) and room != "" else None,
        position=(x, y, z),
        heading=round((heading_of(matrix) - (turn or 0)) % 360, 2),
        width=_number(extras.get("width")),
        height=_number(extras.get("height")),
        side=side if side in ("front", "back") else None,
        to=str(extras["to"]) if "to" in extras and kind == "link" else None,
        two_way=is_on(extras.get("two_way")) if kind == "link" else None,
    )
    is_one_way = is_on(extras.get("one_way"))
    # The labels on a kit's door in a dungeon only say what the graph had there.
    has_labels = "kind" in extras
    locks = locks_of(marker, extras.get("label_back"), is_one_way) if has_labels else UNLOCKED
    knows_heading = turn is not None or marker.width is not None or kind == "one-way"
    return Actor(marker, model, locks, knows_heading, artists_keys(extras, kind))


def artists_keys(extras: Mapping[str, Any], kind: Kind | None = None) -> dict[str, Any]:
    """On an enemy, say, `height` and `name` mean nothing to us."""
    ours = OUR_KEYS if kind in (None, *DOOR_KINDS, "link", "room") else _KEYS_OF_ANY_MARKER
    return {key: value for key, value in extras.items() if key not in ours}


def door_name(door: Door, noun: str = "door") -> str:
    return f"{noun}_{door.id}".replace("/", "_").replace("'", "_twin")


def about_labels(actors: Iterable[Actor]) -> Iterator[Note]:
    if odd := next((actor.marker for actor in actors if not _is_label_understood(actor.marker)), None):
        text = (
            f'The label "{odd.label[:40]}" of "{odd.name[:60]}" is ignored, so any such key opens any such lock. '
            "To pair them, make both an item and an item-lock, with a label such as I1."
        )
        yield Note("unknown-label", text)


def _is_label_understood(marker: Marker) -> bool:
    """Whether the label of a key or a lock says which of its kind it is."""
    if not marker.label.strip():
        return True
    if marker.kind in KEY_KINDS:
        return any(key.kind == marker.kind for key in parse_room_label(marker.label).things)
    return marker.kind not in LOCK_KINDS.values() or not parse_door_label(marker.label).unknown


def locks_of(marker: Marker, label_back: Any = None, is_one_way: bool = False) -> Locks:
    if marker.kind not in (*DOOR_KINDS, "link"):
        return UNLOCKED
    labels = marker.label, marker.label if label_back is None else str(label_back)
    forth, back = (parse_door_label(label).lock for label in labels)
    if marker.kind in _PLAIN_LABELS and not any(_is_of_kind(lock, marker.kind) for lock in (forth, back)):
        plain = parse_door_label(_PLAIN_LABELS[marker.kind]).lock
        forth, back = both(forth, plain), both(back, plain)
    if marker.side == "front":
        back = Lock()
    if marker.side == "back":
        forth = Lock()
    if is_one_way or marker.kind == "one-way" or (marker.kind == "link" and not marker.two_way):
        back = None
    return forth, back


def both(first: Lock | None, second: Lock | None) -> Lock | None:
    """What it takes to pass two locks in one doorway."""
    if first is None or second is None:
        return None
    return dataclasses.replace(
        first,
        is_locked=first.is_locked or second.is_locked,
        needs=first.needs | second.needs,
        is_walled=first.is_walled or second.is_walled,
        is_shuttered=first.is_shuttered or second.is_shuttered,
    )


def label_of(lock: Lock) -> str:
    """As a graph would have it."""
    words: list[str] = [*lock.keys]
    if lock.is_walled:
        words.append("b")
    if lock.is_shuttered:
        words.append("l")
    return ",".join(words)


def _label_of(kind: Kind, typed: str) -> str:
    """On a switch or its lock, `2` is short for `S2`."""
    letter = _LETTERS.get(kind.removesuffix("-lock"), "k")
    return letter + typed.strip() if letter != "k" and typed.strip().isdecimal() else typed


def _is_of_kind(lock: Lock | None, kind: Kind) -> bool:
    return lock is not None and any(LOCK_KINDS[key.kind] == kind for key in lock.keys)


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None
