"""Random briefs that can be met: each rule is read off an arrangement that is drawn first, and that no one is told."""

import itertools
import math
import random

import tomlkit

EXTENT = 4000
SIDES = {"north": 1j, "south": -1j, "east": 1, "west": -1}
# A usual radius in metres, and a height that orders them.
TYPES = {
    "range": (600, 300),
    "mountain": (400, 280),
    "plateau": (450, 150),
    "hill": (350, 100),
    "crag": (160, 130),
    "castle": (80, 90),
    "forest": (330, 50),
    "village": (120, 30),
    "town": (120, 40),
    "marsh": (280, 20),
    "lake": (200, 10),
    "canyon": (330, 25),
    "valley": (450, 25),
    "pass": (130, 110),
}


def brief(seed):
    rng = random.Random(seed)
    names = [
        "lake",
        "village",
        *rng.sample([name for name in TYPES if name not in ("lake", "village")], rng.randint(2, 5)),
    ]
    coast = rng.choice([None, *SIDES])
    regions = {name: {"count": rng.choice([1, 1, 1, 2]) if TYPES[name][0] < 420 else 1} for name in names}
    places = _arranged(rng, regions, SIDES.get(coast, 0))
    for name in rng.sample(names, 2):
        thirds = {_third(place) for place in places[name]}
        if len(thirds) == 1 and None not in thirds:
            regions[name]["at"] = thirds.pop()
    rules = [rule for pair in itertools.permutations(names, 2) for rule in _true_rules(rng, places, *pair)]
    # Touching is rare among all pairs, and common in briefs.
    rng.shuffle(rules)
    by_kind = {(tuple(rule)[1], "max" in rule): rule for rule in rules}
    rules = rng.sample(list(by_kind.values()), min(len(by_kind), rng.randint(3, 6)))
    if coast:
        regions["sea"] = {"count": 1, "edge": coast}
    world = {"root": "land", "regions": {"land": {"contains": list(regions)}} | regions, "rules": rules}
    return tomlkit.dumps(world | {"lines": _lines(rng, names, coast)})


def _arranged(rng, regions, coast):
    """Discs that do not overlap. Some are pushed up against another."""
    discs, places = [], {name: [] for name in regions}
    for name in sorted(regions, key=lambda name: -TYPES[name][0]):
        radius = TYPES[name][0]
        while len(places[name]) < regions[name]["count"]:
            place = complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) * (EXTENT / 2 - radius - 100)
            if discs and rng.random() < 0.4:
                other, other_radius = rng.choice(discs)
                place = other + (place - other) / abs(place - other) * (radius + other_radius + 1)
            is_inside = max(abs(place.real), abs(place.imag)) + radius < EXTENT / 2 - 80
            is_ashore = (place * complex(coast).conjugate()).real + radius < EXTENT / 2 - 700
            if is_inside and is_ashore and all(abs(place - other) >= radius + size for other, size in discs):
                discs.append((place, radius))
                places[name].append(place)
    return places


def _third(place):
    if max(abs(place.real), abs(place.imag)) < EXTENT / 6 - 100:
        return "middle"
    return next(
        (side for side, way in SIDES.items() if (place * complex(way).conjugate()).real > EXTENT / 6 + 100), None
    )


def _true_rules(rng, places, each, other):
    gaps = [min(abs(a - b) for b in places[other]) - TYPES[each][0] - TYPES[other][0] for a in places[each]]
    if max(gaps) < 5:
        yield {"each": each, "touches": other}
    elif max(gaps) < 900:
        yield {"each": each, "near": other, "distance": math.ceil(max(gaps) / 50) * 50 + 50}
    if min(gaps) > 500:
        yield {"each": each, "near": other, "distance": int(min(gaps) * 0.7), "max": 0}
    for side, way in SIDES.items():
        if all(any(((a - b) * complex(way).conjugate()).real > 300 for b in places[other]) for a in places[each]):
            yield {"each": each, f"{side}_of": other}
    if (rise := TYPES[each][1] - TYPES[other][1]) > 15:
        yield {"each": each, "above": other, "by": rng.randint(10, rise)}
    if each in ("castle", "crag", "village", "town") and other not in ("canyon", "valley") and max(gaps) < 1500:
        yield {"each": each, "sees": other}


def _lines(rng, names, coast):
    inland = [side for side in SIDES if side != coast]
    highlands = [name for name in names if name in ("range", "mountain", "hill", "plateau")]
    lines = [
        {
            "kind": "river",
            "from": rng.choice(inland + highlands),
            "to": rng.choice(["lake", "sea" if coast else "lake"]),
        }
    ]
    ends = [name for name in names if name in ("castle", "town")]
    road = {"kind": "road", "from": "village", "to": rng.choice(ends or inland)}
    lines.append(road | {"through": "pass"} if "pass" in names else road)
    if rng.random() < 0.3:
        start, end = rng.choice([("west", "east"), ("north", "south")])
        lines.append({"kind": rng.choice(["valley", "ridge", "cliff"]), "from": start, "to": end})
    return rng.sample(lines, rng.randint(1, len(lines)))
