"""The text of a label that Graphviz or yEd holds as HTML."""

import html
import re

_BREAK = re.compile(r"<\s*/?\s*(?:br|td|tr|hr|vr|p|div|li)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def text_of_markup(markup: str) -> str:
    """With a line for each line or cell. In HTML, the source's own line breaks are only spaces."""
    lines = _BREAK.sub("\n", " ".join(markup.split()))
    return html.unescape(_TAG.sub("", lines))
