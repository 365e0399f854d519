"""A tour in a few words. All that was seen is little if little was reached, so they say both."""

import math
from collections.abc import Sequence

from ...words import figure, plural

_MOST_OF_THE_FLOOR = 0.5
"""With less than this reached, the share that was seen is no figure to lead with."""


def walked(lengths: Sequence[float]) -> str:
    """Each guard has a length."""
    span = " to ".join(dict.fromkeys([figure(min(lengths)), figure(max(lengths))]))
    return f"{span} m walked by each of {len(lengths)}" if len(lengths) > 1 else f"{span} m walked"


def seen(coverage: float, reached: float, rooms_missed: int = 0) -> str:
    if reached == 1:
        words = f"{_percent(coverage)} seen"
    elif reached >= _MOST_OF_THE_FLOOR:
        words = f"{_percent(reached)} reached, {_percent(coverage)} seen"
    else:
        share = "all" if coverage == 1 else _percent(coverage)
        words = f"{_percent(reached)} of the floor reached, and {share} of that seen"
    return f"{words}, with {plural(rooms_missed, 'room')} out of reach" if rooms_missed else words


def _percent(share: float) -> str:
    """Rounded down, so that only the whole is 100%."""
    return f"{math.floor(1000 * share) / 10:g}%"
