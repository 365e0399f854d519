"""Fonts that between them have every letter of a storyboard, and text set in them."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont
from PIL import ImageDraw, ImageFont

from ...errors import InputError
from .bidi import LEFT_TO_RIGHT, RIGHT_TO_LEFT, as_seen, direction_mark, has_right_to_left

_OWN = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
REGULAR, BOLD = _OWN / "DejaVuSans.ttf", _OWN / "DejaVuSans-Bold.ttf"


def one_line(text: str) -> str:
    return " ".join("".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text).split())


@lru_cache(512)
def _letters(path: Path) -> frozenset[int]:
    """Nothing, for a font without outlines or a file that is no font."""
    try:
        with TTFont(path, lazy=True, fontNumber=0) as font:
            return frozenset(font.getBestCmap() or ()) if "glyf" in font or "CFF " in font else frozenset()
    except Exception:
        return frozenset()


@lru_cache(64)
def _face(path: Path, size: int, is_in_order: bool) -> ImageFont.FreeTypeFont:
    """Text that is in order already must not be turned round again."""
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC if is_in_order else None)


class Fonts:
    """The board's font if it has one, then the bundled one, then Blender's and the system's as they are needed."""

    def __init__(self, texts: Iterable[str], own: str = "", folder: str = "") -> None:
        if own and not _letters(Path(own)):
            raise InputError(f"{Path(own).name} is not a font with outlines; choose a .ttf or .otf file.")
        self.regular, self.bold = (Path(own), Path(own)) if own else (REGULAR, BOLD)
        missing = {ord(letter) for text in texts for letter in one_line(text) if unicodedata.category(letter)[0] != "C"}
        # Shaping is slow. The scripts from Hebrew to Georgian need it, and Khmer.
        self.need_shaping = any(0x0590 <= code < 0x1100 or 0x1780 <= code < 0x1800 for code in missing)
        missing -= _letters(self.regular) & _letters(self.bold)
        self.fallbacks: list[Path] = []
        for path in _candidates(folder) if missing else ():
            if missing & _letters(path):
                self.fallbacks.append(path)
                missing -= _letters(path)
            if not missing:
                break
        self.missing = "".join(map(chr, sorted(missing)))

    def is_own(self, text: str) -> bool:
        return all(ord(letter) in _letters(path) for letter in text for path in (self.regular, self.bold))

    def width(self, text: str, size: int, bold: bool = False) -> float:
        return sum(face.getlength(run) for face, run in self._runs(text, size, bold))

    def write(
        self, pen: ImageDraw.ImageDraw, at: tuple[float, float], text: str, size: int, fill: str, bold: bool = False
    ) -> None:
        """`at` is the left end of the baseline."""
        x, y = at
        for face, run in self._runs(text, size, bold):
            pen.text((x, y), run, fill, face, anchor="ls")
            x += face.getlength(run)

    def wrapped(self, text: str, size: int, width: float) -> list[str]:
        """Breaks at spaces, and inside a word that is too long, as in scripts that have no spaces."""
        lines = [""]
        for word in re.findall(r" ?[^ ]+", one_line(text)):
            for part in [word] if self.width(word, size) <= width else word:
                if lines[-1] and self.width(lines[-1] + part, size) > width:
                    lines.append(part.lstrip())
                else:
                    lines[-1] += part
        return [direction_mark(text) + line for line in lines] if has_right_to_left(text) else lines

    def _runs(self, text: str, size: int, bold: bool) -> Iterator[tuple[ImageFont.FreeTypeFont, str]]:
        paths = [self.bold if bold else self.regular, *self.fallbacks]

        def path_for(letter: str) -> Path:
            return next((path for path in paths if ord(letter) in _letters(path)), paths[0])

        text = one_line(f"|{text}|")[1:-1]
        is_reordered = has_right_to_left(text) or text.startswith((LEFT_TO_RIGHT, RIGHT_TO_LEFT))
        runs = itertools.groupby(as_seen(text) if is_reordered else text, path_for)
        return ((_face(path, size, is_reordered), "".join(run)) for path, run in runs)


def _candidates(folder: str) -> Iterator[Path]:
    from matplotlib.font_manager import findSystemFonts

    yield REGULAR
    # Blender's last-resort font has a placeholder for every letter.
    yield from sorted(path for path in Path(folder).glob("Noto*") if folder)
    yield from sorted(Path(name) for name in findSystemFonts() if "lastresort" not in name.lower())
