"""How bright a CSS colour is."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from tinycss2 import color5

from .tokens import between_commas, solid

_LINK = re.compile(r"url\(\s*[\"']?([^)\"']*)[\"']?\s*\)\s*(.*)", re.IGNORECASE | re.DOTALL)
_NO_COLOUR = ("none", "currentcolor", "context-fill", "context-stroke")
_SYSTEM_COLOURS = {"canvas": "light-dark(white, #121212)", "canvastext": "light-dark(black, white)"}
_LUMA = (0.3, 0.59, 0.11)
_GAMMA = 2.2


class Tone(NamedTuple):
    brightness: float
    """From 0 for black to 1 for white."""
    opacity: float


def is_paint(value: str) -> bool:
    return value.lower() in _NO_COLOUR or link_in(value) is not None or tone_of(value, "black", False) is not None


def link_in(value: str) -> tuple[str, str] | None:
    """What `url(…)` points to, and the fallback that follows it."""
    found = _LINK.fullmatch(value)
    return (found[1].strip(), found[2]) if found else None


def is_dark_scheme(scheme: str) -> bool:
    """A drawing that offers both schemes is read in the light one."""
    return "dark" in scheme and "light" not in scheme


@lru_cache(4096)
def tone_of(value: str, current: str, is_dark: bool) -> Tone | None:
    """None for what is no colour. `current` is the value of `currentColor`."""
    tokens = solid(tinycss2.parse_component_value_list(_SYSTEM_COLOURS.get(value.lower(), value)))
    # SVG 1.1 lets a colour for print follow, as in `#000 icc-color(…)`.
    return _tone(tokens[0], current, is_dark) if tokens else None


def _tone(token: Any, current: str, is_dark: bool) -> Tone | None:
    if token.type == "function" and token.lower_name == "color-mix":
        return _mixed(between_commas(token.arguments)[-2:], current, is_dark)
    if token.type == "function" and token.lower_name == "light-dark":
        choices = between_commas(token.arguments)
        return _tone(choices[is_dark][0], current, is_dark) if list(map(len, choices)) == [1, 1] else None
    try:
        colour = color5.parse_color(token)
    except (ValueError, TypeError):
        return None
    if colour == "currentcolor":
        return tone_of(current, "black", is_dark)
    if colour is None or (brightness := _brightness(colour)) is None:
        return None
    return Tone(min(max(brightness, 0), 1), colour.alpha)


def _brightness(colour: Any) -> float | None:
    if colour.space in ("lab", "lch", "oklab", "oklch"):
        colour = colour.to("xyz-d65" if colour.space.startswith("ok") else "xyz-d50")
    elif colour.space in ("hsl", "hwb"):
        colour = colour.to("srgb")
    channels = [channel or 0 for channel in colour.coordinates]
    if colour.space == "device-cmyk":
        channels = [(1 - ink) * (1 - channels[3]) for ink in channels[:3]]
    if len(channels) != 3:
        return None
    if colour.space.startswith("xyz"):
        return max(channels[1], 0) ** (1 / _GAMMA)
    # The wide RGB spaces differ from sRGB by far less than ink does from paper.
    luma = sum(weight * channel for weight, channel in zip(_LUMA, channels, strict=True))
    return max(luma, 0) ** (1 / _GAMMA) if colour.space == "srgb-linear" else luma


def _mixed(parts: list[list[Any]], current: str, is_dark: bool) -> Tone | None:
    """Each part is a colour, with or without its percentage."""
    tones = []
    shares = []
    for part in parts:
        colours = [token for token in part if token.type != "percentage"]
        tones.append(_tone(colours[0], current, is_dark) if colours else None)
        shares.append(next((token.value / 100 for token in part if token.type == "percentage"), None))
    if len(tones) != 2 or tones[0] is None or tones[1] is None:
        return None
    first = shares[0] if shares[0] is not None else 1 - (0.5 if shares[1] is None else shares[1])
    second = shares[1] if shares[1] is not None else 1 - first
    weights = first * tones[0].opacity, second * tones[1].opacity
    if sum(weights) <= 0:
        return Tone(1, 0)
    brightness = (weights[0] * tones[0].brightness + weights[1] * tones[1].brightness) / sum(weights)
    return Tone(brightness, sum(weights) / max(first + second, 1))
