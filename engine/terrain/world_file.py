"""World files: TOML in, a checked `World` out."""

import dataclasses
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import MEGABYTE, check_file, read_text
from ..formats import WORLD_FORMAT
from ..notes import Note
from .landforms import defaults, guess_landform, landforms, named_landform
from .settings import Climate, GroundSource, LineShape, Placing, Relief
from .table_reading import TableReader
from .world import (
    AMOUNT_KEYS,
    GRAPH_RELATIONS,
    LINE_KINDS,
    MAX_LINES,
    MAX_REGIONS,
    MAX_RULES,
    MAX_TYPES,
    RELATIONS,
    SIDES,
    Colour,
    Line,
    Outline,
    Points,
    RegionRule,
    RegionType,
    World,
)

UNKNOWN_NAME = "unknown-landform"
_MOST_POINTS = 32
"""In a remap curve or a colour ramp; Blender's ramps hold no more."""
_FARTHEST = 1e7
_LINE_WORDS = {"river", "stream", "creek", "brook", "road", "path", "trail"}


def load_world(path: Path | str) -> World:
    """With what its painted map and its ground add to it."""
    from .sources.opening import open_world

    return open_world(Path(path))[0]


def world_text(path: Path) -> str:
    check_file(path, MEGABYTE)
    return read_text(path)


def parse_world(text: str, source: str = "the world", extent: float | None = None) -> World:
    """No other file is read. `extent` serves if the text gives none."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{source} is nested too deeply to be a world.") from None
    return _Reader(text, source).world(WORLD_FORMAT.current(document, source), extent)


class _Reader(TableReader):
    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source)
        self._types: Collection[str] = ()
        self._notes: list[Note] = []

    def world(self, document: dict[str, Any], extent: float | None) -> World:
        known = ["format", "root", "regions", "rules", "outlines", "lines", "ground", "constraints"]
        self.check_keys(document, [*known, *Climate.declarations()])
        regions = document.get("regions")
        if not isinstance(regions, dict) or not regions or "root" not in document:
            raise InputError(f'{self._source} needs root = "NAME", and a [regions.NAME] table for each type.')
        if len(regions) > MAX_TYPES:
            raise InputError(f"{self._source} has {len(regions)} region types, past the limit of {MAX_TYPES}.")
        self._types = regions.keys()
        root = self._type(document["root"])
        climate = self.settings(Climate, document)
        if extent is not None and "extent" not in document:
            climate = dataclasses.replace(climate, extent=extent)
        constraints = self.typed(document, "constraints", str, "text in quotes", "")
        rules = self._tables(document, "rules", MAX_RULES)
        outlines = self._tables(document, "outlines", MAX_REGIONS)
        lines = self._tables(document, "lines", MAX_LINES)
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
            lines=tuple(self._line(number, keys) for number, keys in enumerate(lines)),
            ground=self._ground(document["ground"]) if "ground" in document else None,
            notes=tuple(self._notes),
            is_cropped="ground" in document and "extent" not in document,
            has_own_grade="road_grade" in document,
        )

    def _tables(self, document: dict[str, Any], key: str, limit: int) -> list[Any]:
        tables = self.typed(document, key, list, f"[[{key}]] tables", [])
        if len(tables) > limit:
            raise InputError(f"{self._source} has {len(tables)} {key}, past the limit of {limit}.")
        return tables

    def _region(self, name: str, keys: Any, is_root: bool, extent: float) -> RegionType:
        self.enter(rf"regions\s*\.\s*[\"']?{re.escape(name)}[\"']?\s*[\].=]")
        if not name.strip() or not name.isprintable() or len(name.encode()) > 40:
            raise self.fault(name, "a type's name must be from 1 to 40 bytes of printable text")
        known = ["count", "contains", "next", "landform", "remap", "colours"]
        self.check_keys(keys, [*known, *Relief.declarations(), *Placing.declarations()])
        landform = self._landform(name, keys, is_root)
        placing = self.settings(Placing, keys)
        if not re.fullmatch(r"(#[0-9a-fA-F]{6})?", placing.paint):
            raise self.fault("paint", 'paint is a colour, written "#rrggbb"')
        keys = defaults(landform, extent) | keys
        if "size" in keys:
            keys["size"] = self.bounds(keys, "size", (int, float))
        relief = self.settings(Relief, keys)
        if relief.height[0] > relief.height[1] or (relief.size and relief.size[0] <= 0):
            raise self.fault("height|size", "a height is [low, high], and a size is above 0")
        return RegionType(
            name,
            self.bounds(keys, "count", (int,)) if "count" in keys else None,
            self._type_list(keys, "contains"),
            self._type_list(keys, "next"),
            landform,
            relief,
            tuple((at, self._share(value, "remap")) for at, value in self._points(keys, "remap", 2)),
            tuple((at, self._colour(value)) for at, value in self._points(keys, "colours", 1)),
            placing,
        )

    def _landform(self, name: str, keys: dict[str, Any], is_root: bool) -> str:
        if "landform" in keys:
            return self.choice(re.sub(r"[-_]", " ", str(keys["landform"])), landforms(), "landform")
        water = self.typed(keys, "water", bool, "true or false", None)
        landform = guess_landform(name, water, is_root)
        if named_landform(name, water, is_root) is None:
            is_line = _LINE_WORDS & {word.removesuffix("s") for word in re.findall(r"[a-z]+", name.lower())}
            advice = "A river or a road is a line, not a region" if is_line else "Choose its landform to change that"
            self._notes.append(
                Note(UNKNOWN_NAME, f'"{name}" names no landform, so it is made as {landform}. {advice}.')
            )
        return landform

    def _rule(self, number: int, keys: Any) -> RegionRule:
        self.enter(r"\[\[\s*rules\s*\]\]", number)
        self.check_keys(keys, ["name", "each", "min", "max", "distance", "by", *RELATIONS])
        relations = [relation for relation in RELATIONS if relation in keys]
        if "each" not in keys or len(relations) != 1:
            raise self.fault("", f"a rule needs `each`, and exactly one of {', '.join(RELATIONS)}")
        (relation,) = relations
        each, other = self._type(keys["each"]), self._type(keys[relation])
        least, most = self._limits(keys, relation)
        usual_name = f"Rule {number + 1}" if relation in GRAPH_RELATIONS else place_rule_name(each, relation, other)
        name = self.typed(keys, "name", str, "text in quotes", usual_name)
        return RegionRule(name, each, relation, other, least, most, self._amount(keys, relation))

    def _limits(self, keys: dict[str, Any], relation: str) -> tuple[int, int | None]:
        least, most = (self.typed(keys, key, int, "a whole number", None) for key in ("min", "max"))
        if not all(0 <= limit <= MAX_REGIONS for limit in (least or 0, most or 0)):
            raise self.fault("min|max", f"min and max must be from 0 to {MAX_REGIONS}")
        is_counted = least is not None or most is not None
        if relation == "far" and is_counted:
            raise self.fault("min|max", "`far` is from all of them, and takes no min or max; count with `near`")
        if relation in GRAPH_RELATIONS and not is_counted:
            raise self.fault("", f"a rule with `{relation}` needs `min` or `max`")
        if relation == "far":
            return 0, 0
        return (least or 0, most) if is_counted else (1, None)

    def _amount(self, keys: dict[str, Any], relation: str) -> float:
        key = AMOUNT_KEYS.get(relation)
        if stray := {"distance", "by"}.intersection(keys) - {key}:
            raise self.fault(min(stray), f"a rule with `{relation}` takes no `{min(stray)}`")
        if key is None:
            return 0.0
        amount: Any = keys.get(key, 0 if key == "by" else None)
        if type(amount) not in (int, float) or not 0 <= amount < _FARTHEST:
            raise self.fault(key, f"a rule with `{relation}` needs `{key}`, in metres from 0 up")
        return float(amount)

    def _outline(self, number: int, keys: Any) -> Outline:
        self.enter(r"\[\[\s*outlines\s*\]\]", number)
        self.check_keys(keys, ["type", "points", "exact"])
        points = _drawn_points(keys.get("points"))
        if "type" not in keys or len(points) < 3:
            raise self.fault("", "an outline needs a `type`, and three or more `points` as [x, y] in metres")
        return Outline(self._type(keys["type"]), points, self.typed(keys, "exact", bool, "true or false", False))

    def _line(self, number: int, keys: Any) -> Line:
        self.enter(r"\[\[\s*lines\s*\]\]", number)
        self.check_keys(keys, ["name", "kind", "from", "through", "to", "points", *LineShape.declarations()])
        if "kind" not in keys:
            raise self.fault("", f"a line needs a `kind`: one of {', '.join(LINE_KINDS)}")
        kind = self.choice(keys["kind"], LINE_KINDS, "kind of line")
        places = [*self._types, *SIDES]
        start, end = (self.choice(keys[key], places, "type or side") if key in keys else None for key in ("from", "to"))
        passed = keys.get("through", [])
        through = tuple(map(self._type, passed if isinstance(passed, list) else [passed]))
        points = _drawn_points(keys.get("points"))
        if "points" in keys and len(set(points)) < 2:
            raise self.fault("points", "a line's `points` are two or more different [x, y] in metres")
        if points and through:
            raise self.fault("through", "a drawn line runs through its `points`, and takes no `through`")
        if not points and (start is None or end is None):
            raise self.fault("", "a line needs `from` and `to`, or `points`")
        if start == end and start in SIDES and start not in self._types and not (through or points):
            raise self.fault("to", f"a line from the {start} to the {start} needs a `through`")
        name = self.typed(keys, "name", str, "text in quotes", line_name(kind, start, end, number))
        return Line(name, kind, start, through, end, points, self.settings(LineShape, keys))

    def _ground(self, keys: Any) -> GroundSource:
        self.enter(r"^\s*\[?\s*ground\b")
        self.check_keys(keys, list(GroundSource.declarations()))
        ground = self.settings(GroundSource, keys)
        if not ground.file:
            raise self.fault("", "the ground needs a `file` of heights")
        if ground.high is not None and ground.high <= (ground.low or 0):
            raise self.fault("high", "the ground's `high` must be above its `low`")
        return ground

    def _points(self, keys: dict[str, Any], key: str, fewest: int) -> list[tuple[float, Any]]:
        listed = self.typed(keys, key, list, "a list of [position, value]", [])
        if not fewest <= len(listed) <= _MOST_POINTS or any(not isinstance(p, list) or len(p) != 2 for p in listed):
            raise self.fault(key, f"{key} must have from {fewest} to {_MOST_POINTS} pairs of [position, value]")
        positions = [self._share(position, key) for position, _ in listed]
        if positions != sorted(positions):
            raise self.fault(key, f"the positions in {key} must rise from 0 toward 1")
        return [(position, value) for position, (_, value) in zip(positions, listed, strict=True)]

    def _share(self, value: Any, key: str) -> float:
        if type(value) not in (int, float) or not 0 <= value <= 1:
            raise self.fault(key, f"the numbers in {key} must be from 0 to 1")
        return float(value)

    def _colour(self, value: Any) -> Colour:
        if not isinstance(value, str) or not re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value):
            raise self.fault("colours", 'a colour is written "#rrggbb", or "#rrggbbaa" to let its parent show')
        red, green, blue, opacity = (byte / 255 for byte in bytes.fromhex(value[1:].ljust(8, "f")))
        return red, green, blue, opacity

    def _type_list(self, keys: dict[str, Any], key: str) -> tuple[str, ...]:
        names = keys.get(key, [])
        return tuple(dict.fromkeys(map(self._type, names if isinstance(names, list) else [names])))

    def _type(self, name: Any) -> str:
        return self.choice(name, self._types, "region type")


def place_rule_name(each: str, relation: str, other: str) -> str:
    wording = {"far": "far from"}.get(relation, relation.replace("_", " "))
    return f"{each} {wording} {other}"


def line_name(kind: str, start: str | None, end: str | None, number: int) -> str:
    return f"{kind} from {start} to {end}" if start and end else f"drawn {kind} {number + 1}"


def _drawn_points(listed: Any) -> Points:
    """Empty unless all are pairs of numbers."""
    try:
        points = tuple((float(x), float(y)) for x, y in listed)
    except (TypeError, ValueError, OverflowError):
        return ()
    return points if all(abs(part) < _FARTHEST for point in points for part in point) else ()
