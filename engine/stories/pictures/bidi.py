"""Text that runs from right to left. Pillow sets it only where the system has FriBiDi, so it is put in order here."""

import unicodedata

LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\u200e", "\u200f"
_MIRRORED = dict(zip("()[]{}<>«»", ")(][}{><»«", strict=True))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def direction_mark(text: str) -> str:
    """That of most of its words, so that an English caption may begin with a Hebrew name."""
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    return RIGHT_TO_LEFT if 2 * sum(map(has_right_to_left, words)) > len(words) else LEFT_TO_RIGHT


def as_seen(line: str) -> str:
    """From left to right, with Arabic letters in their joined forms. A line may begin with its paragraph's mark."""
    import arabic_reshaper
    from fpdf.bidi import BidiParagraph

    marked = line if line.startswith((LEFT_TO_RIGHT, RIGHT_TO_LEFT)) else direction_mark(line) + line
    letters = BidiParagraph(arabic_reshaper.reshape(marked)).reorder_resolved_levels()
    seen = (
        _MIRRORED.get(one.character, one.character) if one.embedding_level % 2 else one.character for one in letters
    )
    return "".join(letter for letter in seen if letter not in (LEFT_TO_RIGHT, RIGHT_TO_LEFT))
