"""Ready-made kinds of ground, so that a type named `mountain` needs no settings."""

import dataclasses
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_USUAL_EXTENT = 4000
_MAP_FILLING = {"valley": "land"}
"""A world that is one valley is the land that holds its ranges."""


@dataclass(frozen=True)
class Traits:
    """What a landform does that no setting of a type changes."""

    words: list[str]
    share: float
    """Its usual part of the map."""
    form: str = "hill"
    """How it meets the ground around it: `hill`, `table`, `cliffs`, `flat`, `trough` or `saddle`."""
    stretch: float = 1.0
    """Its length over its width."""
    dissected: float = 1.0
    """How far rivers have worn it into spurs and valleys, from 0 to 1."""
    is_highland: bool = False
    is_perched: bool = False
    """Whether it stands on top of the ground, even on a valley's floor, and is not cut into it."""


@cache
def landforms() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("landforms.toml").read_text(encoding="utf-8"))


@cache
def traits_of(landform: str) -> Traits:
    return Traits(**{key: value for key, value in landforms()[landform].items() if key in _trait_names()})


def named_landform(name: str, water: bool | None, is_root: bool) -> str | None:
    """The last word that names a landform decides: a `mountain village` is a village."""
    words = re.findall(r"[a-z]+", name.lower())
    for last in reversed(range(len(words))):
        # Two words, as in "cliff coast", say more than the second alone.
        for phrase in (" ".join(words[max(last - 1, 0) : last + 1]), words[last]):
            spellings = {phrase, phrase.removesuffix("s"), phrase.removesuffix("es")}
            for landform, keys in landforms().items():
                if spellings & set(keys["words"]) and water in (None, keys.get("water", False)):
                    return _MAP_FILLING.get(landform, landform) if is_root else landform
    return None


def guess_landform(name: str, water: bool | None, is_root: bool) -> str:
    if landform := named_landform(name, water, is_root):
        return landform
    if water:
        return "sea" if is_root else "lake"
    return "land" if is_root else "hill"


def defaults(landform: str, extent: float) -> dict[str, Any]:
    """The landform's keys as a world file would give them."""
    keys = {key: value for key, value in landforms()[landform].items() if key not in _trait_names()}
    growth = extent / _USUAL_EXTENT
    keys["height"] = [round(growth * value, 3) for value in keys["height"]]
    keys["scale"] = round(growth * keys.get("scale", 700), 3)
    return {"remap": [[0, 0], [1, 1]]} | keys


def _trait_names() -> list[str]:
    return [field.name for field in dataclasses.fields(Traits)]
