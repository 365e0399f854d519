"""The words under each panel."""

from PIL import Image, ImageDraw

from ...colours import INK, MUTED, PAPER, RED
from ..result import StoryResult
from .lettering import Fonts


class Captions:
    """The strip under each picture. All are as tall as the longest caption needs."""

    def __init__(self, result: StoryResult, width: int, fonts: Fonts) -> None:
        self._fonts, self._width, self._letter = fonts, width, round(width / 40)
        self._numbers = [one.numbers for one in result.shown]
        widest = max(fonts.width(numbers, self._letter, bold=True) for numbers in self._numbers)
        self._indent = max(3.2 * self._letter, widest + 1.3 * self._letter)
        self._lines = []
        for picture in result.shown:
            texts = [(f"What if: {change}.", RED) for change in result.panels[picture.first - 1].changes]
            texts += [(picture.caption, INK), (result.panels[picture.last - 1].outcome or "", MUTED)]
            room = width - self._indent - 1.2 * self._letter
            self._lines.append(
                [(line, fill) for text, fill in texts if text for line in fonts.wrapped(text, self._letter, room)]
            )
        self.height = 2 * round(self._letter * (1.3 * max(2, *map(len, self._lines)) + 0.9) / 2)

    def under(self, picture: Image.Image, index: int) -> Image.Image:
        panel, letter = Image.new("RGB", (picture.width, picture.height + self.height), PAPER), self._letter
        panel.paste(picture)
        pen, base = ImageDraw.Draw(panel), picture.height + 1.45 * letter
        self._fonts.write(pen, (0.6 * letter, base), self._numbers[index], letter, MUTED, bold=True)
        for number, (line, fill) in enumerate(self._lines[index]):
            self._fonts.write(pen, (self._indent, base + 1.3 * letter * number), line, letter, fill)
        return panel
