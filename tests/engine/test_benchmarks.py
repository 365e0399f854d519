"""A benchmark fails on a new miss, or on a known one that has grown."""

import pytest

from support.data import ROOT


@pytest.mark.parametrize(
    ("measure", "seconds", "is_sound", "verdict"),
    [
        ("other", 9, True, "met"),
        ("other", 11, True, "MISSED"),
        ("known", 9, True, "met"),
        ("known", 14, True, "known miss"),
        ("known", 16, True, "MISSED"),
        ("known", 9, False, "MISSED"),
    ],
)
def test_only_a_new_miss_fails(measure, seconds, is_sound, verdict, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from known_misses import verdict_of
    from measuring import limited

    assert verdict_of(limited(measure, "", "10 s", seconds, 10, is_sound), {"known": ("a cause", 1.5)}) == verdict


def test_each_known_miss_is_a_row_of_the_page_and_has_a_cause(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from known_misses import known_misses

    page, known = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8"), known_misses()
    assert known and all(f"| {measure} |" in page and cause for measure, (cause, _) in known.items())
