"""Ready-made kinds of ground, so that a type named `mountain` needs no settings."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_USUAL_EXTENT = 4000


@cache
def landforms() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("landforms.toml").read_text(encoding="utf-8"))


def guess_landform(name: str, water: bool | None, is_root: bool) -> str:
    """The last word that names a landform decides: a `mountain village` is a village."""
    for word in reversed(re.findall(r"[a-z]+", name.lower())):
        for landform, keys in landforms().items():
            named = word in keys["words"] or word.removesuffix("s") in keys["words"]
            if named and water in (None, keys.get("water", False)):
                return landform
    if water:
        return "sea" if is_root else "lake"
    return "land" if is_root else "hill"


def defaults(landform: str, extent: float) -> dict[str, Any]:
    """The landform's keys as a world file would give them."""
    keys = {key: value for key, value in landforms()[landform].items() if key not in ("words", "share")}
    growth = extent / _USUAL_EXTENT
    keys["height"] = [round(growth * value, 3) for value in keys["height"]]
    keys["scale"] = round(growth * keys.get("scale", 700), 3)
    return {"remap": [[0, 0], [1, 1]]} | keys
