"""Which of a rig's clips shows a pose, by the clips' names."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...json_files import suggestion
from .lexicon import art_file

_ENDINGS = ("", "s", "ing", "ed")
_MIDDLE = 0.5


class ClipMatch(NamedTuple):
    clip: str
    share: float
    """How far through it the pose is."""


def clip_for(pose: str, clips: Sequence[str], chosen: str = "") -> ClipMatch | None:
    """None if neither the pose nor any near to it has one. `chosen` may end with a share, as in `Cheer@0.3`."""
    table = art_file("clips")
    if chosen:
        name, at = (
            found.groups() if (found := re.fullmatch(r"(.+)@(0?\.\d+|[01](?:\.0*)?)", chosen)) else (chosen, None)
        )
        if name not in clips:
            raise InputError(f'The rig has no clip "{name[:80]}" for the pose {pose}; {suggestion(name, clips)}')
        return ClipMatch(name, float(at or table.get(pose, {}).get("at", _MIDDLE)))
    while pose in table:
        for wanted in table[pose]["names"]:
            if found_clips := [clip for clip in clips if _has_words(clip, wanted.split())]:
                # The plainest name is the usual form: Walking_A, not Walking_Backwards.
                return ClipMatch(min(found_clips, key=_plainness), table[pose]["at"])
        pose = table[pose].get("like", "")
    return None


def clips_in(path: Path) -> list[str]:
    """Of a glTF file."""
    from ...meshes.gltf.container import Container

    animations = Container(path).document.get("animations", [])
    return [str(one.get("name") or f"Anim_{number}") for number, one in enumerate(animations)]


def name_words(name: str) -> list[str]:
    """Of a clip or a bone. It is split at humps too: PickUp is pick and up."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def _plainness(clip: str) -> tuple[int, str]:
    return sum(len(word) > 1 for word in name_words(clip)), clip


def _has_words(clip: str, wanted: list[str]) -> bool:
    own = set(name_words(clip))
    # Running doubles its n, and dying is no help.
    return all(own & {stem + ending for stem in (word, word + word[-1]) for ending in _ENDINGS} for word in wanted)
