"""The bundled props and sets, from the short descriptions in templates/stories/art. Its props.toml has the grammar."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...errors import InputError
from ..boards.lexicon import art_file
from .solids import Colour, Solid, ball, box, lathe, limb, placed, rotation


def colour_of(name: str) -> Colour:
    """One of the palette's, or #rrggbb."""
    code = art_file("props")["palette"].get(name, name)
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", code):
        raise InputError(f'"{name[:40]}" is no colour; write one such as "#a3303a".')
    red, green, blue = bytes.fromhex(code[1:])
    return red, green, blue


def recipes() -> dict[str, str]:
    return art_file("props")["props"] | art_file("furniture") | art_file("figures")["parts"]


@lru_cache(512)
def prop(name: str, main: str = "oak", trim: str = "walnut") -> tuple[Solid, ...]:
    return tuple(built(recipes()[name], main, trim))


@lru_cache(32)
def scenery(name: str, main: str) -> tuple[Solid, ...]:
    return tuple(built(art_file("sets")[name]["model"], main, "walnut"))


def built(recipe: str, main: str, trim: str) -> Iterator[Solid]:
    inherited = {"main": main, "trim": trim}
    for shape, names, *words in (line.split() for line in recipe.strip().splitlines()):
        options = dict(word.split("=") for word in words if "=" in word)
        turn = rotation(*(float(options.get(axis, 0)) for axis in ("turn", "tilt", "roll"))) * float(
            options.get("size", 1)
        )
        colours = {key: inherited.get(options.get(key, key), options.get(key, key)) for key in inherited}
        cases = itertools.product(*(_values(word) for word in words if "=" not in word))
        for name, numbers in zip(itertools.cycle(names.split("/")), cases):
            if shape == "use":
                yield from placed(prop(name, **colours), numbers, turn)
            else:
                yield from placed(
                    [_solid(shape, colour_of(inherited.get(name, name)), numbers, options)], numbers[:3], turn
                )


def _values(word: str) -> list[float]:
    if ":" in word:
        first, last, count = word.split(":")
        return np.linspace(float(first), float(last), int(count)).tolist()
    return [sign * float(part.lstrip("±")) for part in word.split(",") for sign in ((-1, 1) if "±" in part else (1,))]


def _solid(shape: str, colour: Colour, numbers: tuple[float, ...], options: dict[str, str]) -> Solid:
    sizes, top, sides = numbers[3:], float(options.get("top", 1)), int(options.get("sides", 14))
    if shape == "box":
        return box(colour, sizes[0], sizes[1], sizes[2], top)
    if shape == "cyl":
        return lathe(colour, [(sizes[0], sizes[0], 0), (sizes[0] * top, sizes[0] * top, sizes[1])], sides)
    if shape == "ball":
        x, y, z = sizes if len(sizes) == 3 else sizes * 3
        return ball(colour, x, y, z, sides)
    return limb(colour, np.subtract([numbers[:3], sizes[:3]], numbers[:3]), [sizes[3], sizes[3] * top], min(sides, 10))
