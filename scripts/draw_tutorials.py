"""Make the pictures of the README and the tutorials, from the screenshots of `run.py window tutorials`."""

import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs/images"
# Left, top, right and bottom, in a window of 1600 by 1000.
VIEWPORT = 0, 28, 1322, 900
DRAWING = 50, 85, 830, 670
PLAYED = 120, 85, 1200, 895
SHOWN = ("click", "drawn", "played", "board", "patrol", "land", "world", "standing", "map")
GAP = 12


def draw(folder):
    def screenshot(name, box):
        return Image.open(folder / f"tutorial-{name}.png").convert("RGB").crop(box)

    for name in SHOWN:
        screenshot(name, VIEWPORT).save(IMAGES / f"tutorial-{name}.jpg", quality=82)
    drawn = screenshot("drawn", DRAWING)
    both = Image.new("RGB", (2 * drawn.width + GAP, drawn.height), "white")
    both.paste(drawn)
    both.paste(screenshot("played", PLAYED).resize(drawn.size), (drawn.width + GAP, 0))
    both.save(IMAGES / "drawn-and-played.jpg", quality=85)


if __name__ == "__main__":
    draw(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "build/window")
