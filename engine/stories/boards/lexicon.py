"""The everyday words by which the names in a level are understood."""

import re
import tomllib
from functools import cache, lru_cache

from ...templates import FOLDER

ART = FOLDER / "stories" / "art"


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name)


def stems(name: str) -> list[str]:
    """Its words, and each without a final s."""
    return [stem for word in words_in(name) for stem in dict.fromkeys((word, word.removesuffix("s")))]


@cache
def art_file(name: str) -> dict:
    return tomllib.loads((ART / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def lexicon(group: str) -> frozenset[str]:
    return frozenset(art_file("words")[group].split())


def means(name: str, group: str) -> bool:
    return not lexicon(group).isdisjoint(stems(name))


@cache
def looks(kind: str) -> dict[str, str]:
    """The bundled look for each word, among `sets`, `outfits`, `creatures` or `props`."""
    return {word: look for look, words in art_file("words")[kind].items() for word in (look, *words.split())}


def _ends_with(compound: str, word: str) -> bool:
    """With another word before it, so that a grapple is no apple, and a monkey no key."""
    return compound.endswith(word) and len(word) > 2 and len(compound) >= len(word) + (3 if len(word) > 3 else 4)


@lru_cache(4096)
def look_for(kind: str, *names: str) -> str:
    """By the last word that has one, as in "castle kitchen", or else by how a word ends, as in "bigsword".

    A paper clip is no paper, so for a prop only the last word counts.
    """
    known = looks(kind)
    for name in names:
        words = [word for word in words_in(name) if word.isalpha()]
        name = "".join(words[: words.index("of")][-1:] if "of" in words else words[-1:]) if kind == "props" else name
        found = [known[stem] for stem in stems(name) if stem in known]
        found = found or [known[word] for word in known for own in words_in(name) if _ends_with(own, word)]
        found = found or [known[word] for word in known if kind == "sets" and len(word) > 4 and name.startswith(word)]
        if found:
            return found[-1]
    return ""
