"""Lists of CSS tokens, as tinycss2 gives them."""

from collections.abc import Sequence
from typing import Any


def between_commas(tokens: Sequence[Any]) -> list[list[Any]]:
    parts: list[list[Any]] = [[]]
    for token in solid(tokens):
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def solid(tokens: Sequence[Any]) -> list[Any]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]
