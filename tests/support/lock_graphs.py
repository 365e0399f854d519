"""Small graphs with locks, as JSON."""

import random
from pathlib import Path

from levelsmith.engine.dungeons.graphs.reading import parse_graph


def locks_of(document):
    return parse_graph(document, Path("graph"))


def line(rooms, *edges):
    """Rooms are numbered by their place. An edge is two of them and a label, which ends in > if it is one-way."""
    return {
        "nodes": [{"id": number, "label": label} for number, label in enumerate(rooms.split("|"))],
        "edges": [[a, b, {"label": label.rstrip(">"), "one_way": label.endswith(">")}] for a, b, label in edges],
    }


def tangle(seed):
    chance = random.Random(seed)
    count = chance.randint(3, 9)
    rooms = ["s", *chance.choices(["", "k", "k", "k,k", "K,e", "I", "S1", "S2,k", "b", "e"], k=count - 2), "t"]
    pairs = {(chance.randrange(room), room) for room in range(1, count)}
    pairs |= {tuple(sorted(chance.sample(range(count), 2))) for _ in range(3)}
    labels, edges = ["", "", "", "", "k", "k", "k", "K", "I", "S1", "S1,S2", "k,K", "b", "l"], []
    for pair in sorted(pairs):
        (tail, head), label, kind = chance.sample(pair, 2), chance.choice(labels), chance.random()
        edges.append((tail, head, label + ">" * (kind < 0.3)))
        edges += [(head, tail, chance.choice([*labels, "s"]) + ">")] * (kind < 0.15)
    return line("|".join(rooms), *edges)
