"""Notes on what a graph's author probably meant, and we do not read. No lock may be dropped without a word."""

import re
from collections.abc import Iterator

from ...model.labels import parse_door_label
from ...notes import Note, Subject
from .passages import Attributes

Unknown = dict[str, list[tuple[str, Subject]]]
"""For each word that means nothing to us, the places that have it: in words, and as a note's subject."""

_MEANT = {"oneway": "one_way", "one-way": "one_way", "directed": "one_way", "labels": "label", "label": "label"}
_OF_A_LOCK = re.compile(r"(?<![a-z])(?:lock(?:s|ed)?|keys|requires?|needs?|condition)(?![a-z])")
_READ = ("label", "one_way", "plug", "module", "modules", "tag", "tags", "id", "door")
_MOST_UNKNOWN_WORDS = 8
_MOST_LISTED = 30


def slip_notes(attributes: Attributes) -> Iterator[Note]:
    """For an edge."""
    for key, value in attributes.items():
        if key in _READ or value in (None, "", False):
            continue
        meant = _MEANT.get(key.lower())
        if meant is None and (_OF_A_LOCK.search(key.lower()) or _names_a_key(value)):
            meant = "label"
        if meant:
            yield Note("misspelt-key", f'"{key[:40]}" on a passage is ignored; did you mean "{meant}"?')


def _names_a_key(value: object) -> bool:
    lock = parse_door_label(value).lock if isinstance(value, str) else None
    return lock is not None and bool(lock.keys)


def unknown_notes(unknown: Unknown) -> list[Note]:
    """Those on passages come first, since any of them may be meant as a lock."""
    words = sorted(unknown, key=lambda word: all(subject.kind != "door" for _, subject in unknown[word]))
    notes = []
    for word in words[:_MOST_UNKNOWN_WORDS]:
        places = sorted(unknown[word], key=lambda place: place[1].kind != "door")
        first_place, first = places[0]
        more = f" and {len(places) - 1} more" if len(places) > 1 else ""
        effect = "locks nothing" if first.kind == "door" else "is ignored"
        text = f'The label "{word[:40]}" on {first_place}{more} is unknown, and {effect}.'
        notes.append(Note("unknown-label", text, dict.fromkeys(subject for _, subject in places)))
    if rest := words[_MOST_UNKNOWN_WORDS:]:
        named = ", ".join(f'"{word[:40]}"' for word in rest[:_MOST_LISTED]) + ", …" * (len(rest) > _MOST_LISTED)
        text = f"{len(rest):,} more labels are unknown, and are ignored: {named}."
        notes.append(Note("unknown-label", text, [Subject("label", word) for word in rest]))
    return notes
