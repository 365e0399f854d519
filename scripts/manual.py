"""The manual as web pages for the zip, which the panels' help buttons open. It needs no network."""

import html
import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
WIDEST_PICTURE = 1000
PICTURE_QUALITY = 60
"""At these, all the pictures take under 2 MB of the zip."""
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ font: 17px/1.55 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em; }}
img {{ max-width: 100%; border-radius: 6px; }}
table {{ border-collapse: collapse; }}
td, th {{ border-bottom: 1px solid #8885; padding: .35em .6em; text-align: left; vertical-align: top; }}
pre {{ overflow-x: auto; background: #8882; padding: .8em; }}
code {{ font-size: .9em; }}
</style>
<nav><a href="{home}">Levelsmith</a></nav>
{body}
</html>
"""
BUILT_SUFFIXES = {".md": ".html", ".jpg": ".webp", ".png": ".webp"}


def write_manual(folder):
    """With the same folders as its sources, so that their links hold."""
    (folder / "docs" / "images").mkdir(parents=True)
    for source in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        name = source.relative_to(ROOT).with_suffix(".html")
        (folder / name).write_text(_page(source, "../" * (len(name.parts) - 1) + "README.html"), encoding="utf-8")
    for source in (ROOT / "docs" / "images").iterdir():
        with Image.open(source) as picture:
            picture.thumbnail((WIDEST_PICTURE, 4 * WIDEST_PICTURE))
            picture.save(folder / source.relative_to(ROOT).with_suffix(".webp"), quality=PICTURE_QUALITY)


def _page(source, home):
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(source.read_text(encoding="utf-8"))
    for token, inner in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w\- ]", "", inner.content.lower()).replace(" ", "-"))
        for child in inner.children or ():
            for key in child.attrs.keys() & {"href", "src"}:
                child.attrs[key] = _built_address(child.attrs[key])
    body = markdown.renderer.render(tokens, markdown.options, {})
    return PAGE.format(title=html.escape(tokens[1].content), home=home, body=body)


def _built_address(address):
    path, mark, anchor = address.partition("#")
    suffix = Path(path).suffix
    if "://" in path or suffix not in BUILT_SUFFIXES:
        return address
    return path.removesuffix(suffix) + BUILT_SUFFIXES[suffix] + mark + anchor
