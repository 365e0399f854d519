"""The names of an export's nodes. An engine keeps its overrides by name, so each depends only on its own source."""

import re
import zlib
from collections.abc import Callable

_GODOT_SUFFIX = re.compile(
    r"[-_](col|convcol|colonly|convcolonly|navmesh|occ|occonly|noimp|rigid|vehicle|wheel|alpha|vcol)([\d\s_]*)$",
    re.IGNORECASE,
)
_LONGEST_IN_FBX = 48
"""In bytes. Blender cuts a name at 63, and a hull's has more around it."""


def godot_name(name: str) -> str:
    """Godot would make a wheel of `cart_wheel`, so that becomes `cartWheel`."""
    name = re.sub(r'[.:@/"%$\\\x00-\x1f]', "_", name).strip()
    return _GODOT_SUFFIX.sub(lambda found: found[1].capitalize() + found[2], name)


def fbx_name(name: str) -> str:
    """Unreal and Unity act on some prefixes and suffixes, and FBX parts a name at a colon."""
    name = re.sub(r"\W", "_", name)
    name = re.sub(r"^(UCX|UBX|USP|UCP|SOCKET)_|_(LOD\d+)$", lambda found: found[1] or found[2], name, flags=re.I)
    if len(name.encode()) <= _LONGEST_IN_FBX:
        return name
    start = name.encode()[: _LONGEST_IN_FBX - 9].decode(errors="ignore")
    return f"{start}_{zlib.crc32(name.encode()):08x}"


CLEANERS: dict[str, Callable[[str], str]] = {"gltf": str, "godot": godot_name, "unreal": fbx_name, "unity": fbx_name}


class Namer:
    """Gives each name once. Letter case makes no difference, as in file names on Windows."""

    def __init__(self, engine: str) -> None:
        self.clean = CLEANERS[engine]
        self._last_numbers: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        name = plain = self.clean(wanted) or "unnamed"
        while name.lower() in self._last_numbers:
            self._last_numbers[plain.lower()] += 1
            name = f"{plain}_{self._last_numbers[plain.lower()]}"
        self._last_numbers[name.lower()] = 1
        return name
