"""World files: TOML in, a checked `World` out."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

from ..errors import InputError
from ..files import MEGABYTE, check_file, read_text
from ..formats import WORLD_FORMAT
from ..settings import Settings
from .landforms import defaults, guess_landform, landforms
from .settings import Climate, Relief
from .world import MAX_REGIONS, MAX_RULES, MAX_TYPES, RELATIONS, Colour, Outline, RegionRule, RegionType, World

_MOST_POINTS = 32
"""In a remap curve or a colour ramp; Blender's ramps hold no more."""
Group = TypeVar("Group", bound=Settings)


def load_world(path: Path | str) -> World:
    return parse_world(world_text(Path(path)), Path(path).name)


def world_text(path: Path) -> str:
    check_file(path, MEGABYTE)
    return read_text(path)


def parse_world(text: str, source: str = "the world") -> World:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{source} is nested too deeply to be a world.") from None
    return _Reader(text, source).world(WORLD_FORMAT.current(document, source))


class _Reader:
    def __init__(self, text: str, source: str) -> None:
        self._lines, self._source = [re.sub(r"(^|\s)#.*", "", line) for line in text.splitlines()], source
        self._section = 0
        self._types: Collection[str] = ()

    def world(self, document: dict[str, Any]) -> World:
        known = ["format", "root", "regions", "rules", "outlines", "constraints", *Climate.declarations()]
        self._check_keys(document, known)
        regions = document.get("regions")
        if not isinstance(regions, dict) or not regions or "root" not in document:
            raise InputError(f'{self._source} needs root = "NAME", and a [regions.NAME] table for each type.')
        if len(regions) > MAX_TYPES:
            raise InputError(f"{self._source} has {len(regions)} region types, past the limit of {MAX_TYPES}.")
        self._types = regions.keys()
        root, climate = self._type(document["root"]), self._settings(Climate, document)
        constraints = self._typed(document, "constraints", str, "text in quotes", "")
        rules, outlines = (self._typed(document, key, list, f"[[{key}]] tables", []) for key in ("rules", "outlines"))
        if len(rules) > MAX_RULES:
            raise InputError(f"{self._source} has {len(rules)} rules, past the limit of {MAX_RULES}.")
        types = {name: self._region(name, keys, name == root, climate.extent) for name, keys in regions.items()}
        if sum(kind.count[1] for kind in types.values() if kind.count) > MAX_REGIONS:
            raise InputError(f"The counts in {self._source} add up to more than the limit of {MAX_REGIONS:,} regions.")
        return World(
            root,
            types,
            tuple(self._rule(number, keys) for number, keys in enumerate(rules)),
            tuple(self._outline(number, keys) for number, keys in enumerate(outlines)),
            constraints,
            climate,
        )

    def _region(self, name: str, keys: Any, is_root: bool, extent: float) -> RegionType:
        self._enter(rf"regions\s*\.\s*[\"']?{re.escape(name)}[\"']?\s*\]")
        if not name.strip() or not name.isprintable() or len(name.encode()) > 40:
            raise self._fault(name, "a type's name must be from 1 to 40 bytes of printable text")
        self._check_keys(keys, ["count", "contains", "next", "landform", "remap", "colours", *Relief.declarations()])
        water = self._typed(keys, "water", bool, "true or false", None)
        landform = self._choice(keys.get("landform", guess_landform(name, water, is_root)), landforms(), "landform")
        keys = defaults(landform, extent) | keys
        if "size" in keys:
            keys["size"] = self._range(keys, "size", (int, float))
        relief = self._settings(Relief, keys)
        if relief.height[0] > relief.height[1] or (relief.size and relief.size[0] <= 0):
            raise self._fault("height|size", "a height is [low, high], and a size is above 0")
        return RegionType(
            name,
            self._range(keys, "count", (int,)) if "count" in keys else None,
            self._type_list(keys, "contains"),
            self._type_list(keys, "next"),
            landform,
            relief,
            tuple((at, self._share(value, "remap")) for at, value in self._points(keys, "remap", 2)),
            tuple((at, self._colour(value)) for at, value in self._points(keys, "colours", 1)),
        )

    def _rule(self, number: int, keys: Any) -> RegionRule:
        self._enter(r"\[\[\s*rules\s*\]\]", number)
        self._check_keys(keys, ["name", "each", "min", "max", *RELATIONS])
        relations = [relation for relation in RELATIONS if relation in keys]
        if "each" not in keys or len(relations) != 1 or not {"min", "max"} & set(keys):
            raise self._fault("", "a rule needs `each`, one of `has`, `next` and `beside`, and `min` or `max`")
        least, most = (self._typed(keys, key, int, "a whole number", None) for key in ("min", "max"))
        if not all(0 <= limit <= MAX_REGIONS for limit in (least or 0, most or 0)):
            raise self._fault("min|max", f"min and max must be from 0 to {MAX_REGIONS}")
        name = self._typed(keys, "name", str, "text in quotes", f"Rule {number + 1}")
        return RegionRule(
            name, self._type(keys["each"]), relations[0], self._type(keys[relations[0]]), least or 0, most
        )

    def _outline(self, number: int, keys: Any) -> Outline:
        self._enter(r"\[\[\s*outlines\s*\]\]", number)
        self._check_keys(keys, ["type", "points"])
        try:
            points = tuple((float(x), float(y)) for x, y in keys["points"])
        except (KeyError, TypeError, ValueError, OverflowError):
            points = ()
        if "type" not in keys or len(points) < 3 or not all(abs(part) < 1e7 for point in points for part in point):
            raise self._fault("", "an outline needs a `type`, and three or more `points` as [x, y] in metres")
        return Outline(self._type(keys["type"]), points)

    def _settings(self, group: type[Group], keys: dict[str, Any]) -> Group:
        for name, declared in group.declarations().items():
            if name not in keys:
                continue
            if isinstance(keys[name], bool) != (declared.kind is bool):
                raise self._fault(name, f"{name} must {'' if declared.kind is bool else 'not '}be true or false")
            if declared.kind is str and not isinstance(keys[name], str):
                raise self._fault(name, f"{name} must be text in quotes")
            try:
                dataclasses.replace(declared, label=name).checked(keys[name])
            except InputError as error:
                raise self._fault(name, str(error).rstrip(".")) from None
        return group.among(keys)

    def _range(self, keys: dict[str, Any], key: str, kinds: tuple[type, ...]) -> tuple[Any, Any]:
        pair = keys[key] if isinstance(keys[key], list) else [keys[key]] * 2
        if len(pair) != 2 or any(type(part) not in kinds for part in pair) or not 0 <= pair[0] <= pair[1]:
            noun = "number" if float in kinds else "whole number"
            raise self._fault(key, f"{key} must be a {noun} from 0 up, or a range such as [1, 3]")
        return pair[0], pair[1]

    def _points(self, keys: dict[str, Any], key: str, fewest: int) -> list[tuple[float, Any]]:
        listed = self._typed(keys, key, list, "a list of [position, value]", [])
        if not fewest <= len(listed) <= _MOST_POINTS or any(not isinstance(p, list) or len(p) != 2 for p in listed):
            raise self._fault(key, f"{key} must have from {fewest} to {_MOST_POINTS} pairs of [position, value]")
        positions = [self._share(position, key) for position, _ in listed]
        if positions != sorted(positions):
            raise self._fault(key, f"the positions in {key} must rise from 0 toward 1")
        return [(position, value) for position, (_, value) in zip(positions, listed, strict=True)]

    def _share(self, value: Any, key: str) -> float:
        if type(value) not in (int, float) or not 0 <= value <= 1:
            raise self._fault(key, f"the numbers in {key} must be from 0 to 1")
        return float(value)

    def _colour(self, value: Any) -> Colour:
        if not isinstance(value, str) or not re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value):
            raise self._fault("colours", 'a colour is written "#rrggbb", or "#rrggbbaa" to let its parent show')
        red, green, blue, opacity = (byte / 255 for byte in bytes.fromhex(value[1:].ljust(8, "f")))
        return red, green, blue, opacity

    def _type_list(self, keys: dict[str, Any], key: str) -> tuple[str, ...]:
        names = keys.get(key, [])
        return tuple(dict.fromkeys(map(self._type, names if isinstance(names, list) else [names])))

    def _type(self, name: Any) -> str:
        return self._choice(name, self._types, "region type")

    def _choice(self, value: Any, known: Collection[str], noun: str) -> str:
        if isinstance(value, str) and value in known:
            return value
        close = difflib.get_close_matches(str(value).lower(), list(known), 1, 0.5)
        advice = f'did you mean "{close[0]}"?' if close else f"use one of {', '.join(known)}"
        raise self._fault(re.escape(str(value)), f'there is no {noun} "{str(value)[:60]}"; {advice}')

    def _check_keys(self, table: Any, known: list[str]) -> None:
        if not isinstance(table, dict):
            raise self._fault("", f"expected a table with keys such as {known[0]} and {known[1]}")
        for key in table:
            self._choice(key, known, "key")

    def _typed(self, keys: dict[str, Any], key: str, kind: type, noun: str, default: Any) -> Any:
        if key in keys and type(keys[key]) is not kind:
            raise self._fault(key, f"{key} must be {noun}")
        return keys.get(key, default)

    def _enter(self, heading: str, occurrence: int = 0) -> None:
        """Note where the table being read begins; tomllib keeps no line numbers."""
        found = [index for index, line in enumerate(self._lines) if re.search(heading, line)]
        self._section = found[occurrence] if occurrence < len(found) else 0

    def _fault(self, word: str, message: str) -> InputError:
        """The error for the first line of the present table that has this word, outside a rule's name."""
        pattern = re.compile(rf"(?<![\w-])({word})(?![\w-])")
        later = ((index, self._lines[index]) for index in range(self._section, len(self._lines)) if word)
        found = (index for index, line in later if pattern.search(line) and not re.match(r"\s*name\s*=", line))
        return InputError(
            f"Line {next(found, self._section) + 1} of {self._source}: {message}{'.' * (message[-1] != '?')}"
        )
