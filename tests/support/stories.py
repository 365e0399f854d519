"""Levels for the tests of storyboards."""

import csv
import json
import random
from pathlib import Path

from levelsmith.engine.commands.cli import main

from .data import DATA

EXPECTED = DATA / "pddl" / "expected.tsv"
PROBLEMS = (
    list(csv.DictReader(EXPECTED.read_text(encoding="utf-8").splitlines(), delimiter="\t")) if EXPECTED.exists() else []
)

DOMAIN = """(define (domain keep) (:requirements :adl) (:types room key)
(:predicates (at ?r - room) (door ?a ?b - room) (locked ?r - room) (lies ?k - key ?r - room) (has ?k - key))
(:action go :parameters (?a ?b - room)
  :precondition (and (at ?a) (door ?a ?b) (not (locked ?b))) :effect (and (not (at ?a)) (at ?b)))
(:action take :parameters (?k - key ?r - room)
  :precondition (and (at ?r) (lies ?k ?r)) :effect (and (not (lies ?k ?r)) (has ?k)))
(:action unlock :parameters (?k - key ?a ?b - room)
  :precondition (and (at ?a) (door ?a ?b) (has ?k)) :effect (not (locked ?b))))
"""
PROBLEM = """(define (problem raid) (:domain keep) (:objects yard hall vault - room key - key)
(:init (at yard) (door yard hall) (door hall vault) (locked vault) (lies key hall))
(:goal (at vault)))
"""
ROOMS = """rooms = [{ name = "gate" }, { name = "hall" }]
doors = [{ from = "gate", to = "hall", key = "gold key" }]
items = [{ name = "gold key", in = "gate" }, { name = "crown", in = "hall" }]
objectives = [{ do = "get", what = "crown" }]
"""


def is_story(row):
    return row["domain"].startswith(("game", "quest", "story"))


def files_of(row):
    return DATA / "pddl" / row["domain"] / "domain.pddl", DATA / "pddl" / row["domain"] / row["problem"]


def written(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def told(*arguments, out="out", pictures=False):
    """The result of a run that must succeed."""
    looks = ["--look", "flat", "--width", "320"] if pictures else ["--no-preview"]
    assert main(["story", *map(str, arguments), "--out", out, *looks]) == 0
    return json.loads(Path(out, "result.json").read_text(encoding="utf-8"))


def random_level(seed):
    """A small level with every kind of condition and effect, and costs that may be zero or fractions."""
    chance = random.Random(seed)

    def atom(names, derived=True):
        name = chance.choice(["p", "q", "r", "f", "g", *"d" * derived])
        return f"({name})" if name in "fg" else f"({name} {chance.choice(names)})"

    def literal(names, derived=True):
        return chance.choice(["{}", "{}", "(not {})"]).format(atom(names, derived))

    def condition(names, depth, derived=True):
        kind = chance.choice(["and", "or", "imply", "forall", "exists", "not", "", "", ""]) if depth else ""
        if kind in ("forall", "exists"):
            return (
                f"({kind} (?v - {chance.choice(['thing', 'small'])}) {condition([*names, '?v'], depth - 1, derived)})"
            )
        parts = " ".join(condition(names, depth - 1, derived) for _ in range(bool(kind) + (kind not in ("", "not"))))
        return f"({kind} {parts})" if kind else literal(names, derived)

    def effect(names):
        kind = chance.choice(["when", "forall", "", "", ""])
        inner = [*names, "?w"] if kind == "forall" else names
        guarded = f"(when {condition(inner, 1)} {literal(inner, False)})"
        return f"(forall (?w - thing) {guarded})" if kind == "forall" else guarded if kind else literal(names, False)

    actions = "".join(
        f"(:action act{number} :parameters (?x - thing) :precondition {condition(['?x', 'a'], 2)} :effect (and "
        f"{' '.join(effect(['?x', '?x', 'a']) for _ in range(3))} (increase (total-cost) "
        f"{chance.choice([0, 1, 1, 2.5, 7])})))"
        for number in range(6)
    )
    domain = (
        "(define (domain d) (:types thing - object small - thing) (:constants a - thing) "
        "(:predicates (p ?x) (q ?x) (r ?x) (d ?x) (f) (g)) (:functions (total-cost))"
        f"(:derived (d ?x - thing) {condition(['?x'], 2, False)}) {actions})"
    )
    start = " ".join(atom("abc", False) for _ in range(3))
    goal = " ".join(condition(list("abc"), 1) for _ in range(4))
    return (
        domain,
        f"(define (problem p) (:domain d) (:objects b c - small) (:init {start}) (:goal (and {goal})) "
        "(:metric minimize (total-cost)))",
    )
