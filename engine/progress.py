"""How long work reports where it is."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share of the work that is done, from 0 to 1, and a few words on the present step."""


def silent(share: float, step: str) -> None:
    """The progress callback for callers that do not watch."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A callback for a sub-task that fills `start` to `end` of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
