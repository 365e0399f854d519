"""Wording that messages share."""

from collections.abc import Iterable

_MOST_NAMED = 4
_LONGEST_NAME = 60


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float) -> str:
    """A measurement to about three digits, never in scientific notation unless it is minute."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Iterable[str]) -> str:
    *others, last = list(items) or [""]
    return f"{', '.join(others)} and {last}" if others else last


def quoted(names: Iterable[str], form: str = '"{}"') -> str:
    """The first few of the artist's names, and how many more there are."""
    names = [form.format(name[:_LONGEST_NAME]) for name in names]
    more = [f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
    return listed(names[:_MOST_NAMED] + more)
