"""Random heists, and the rules of a turn as the interface states them, with none of the engine's code."""

import itertools
import math
import random
from collections import deque

import tomlkit


def random_heist(seed, rooms, guards, has_deadline=None):
    rng = random.Random(seed)
    names = [f"Room {number}" if number % 3 else f"king's hall {number}" for number in range(rooms)]
    pairs = {(rng.randrange(max(number - 3, 0), number), number) for number in range(1, rooms)}
    pairs |= {tuple(sorted(rng.sample(range(rooms), 2))) for _ in range(rooms // 3)}
    doors = [{"from": names[first], "to": names[second]} for first, second in sorted(pairs)]
    items = [{"name": "gem", "in": names[-1]}, {"name": "map", "in": rng.choice(names)}]
    disguises = [f"coat {number}" for number in range(rng.randint(0, 2))]
    items += [{"name": name, "in": rng.choice(names), "disguise": True} for name in disguises]
    if rng.random() < 0.5:
        rng.choice(doors)["key"] = "card"
        items.append({"name": "card", "in": rng.choice(names)})
    characters = []
    for number in range(guards):
        walk = [rng.randrange(1, rooms)]
        for _ in range(rng.randint(0, 3)):
            walk.append(rng.choice([walk[-1], *(sum(pair) - walk[-1] for pair in sorted(pairs) if walk[-1] in pair)]))
        patrol = [names[room] for room in walk + walk[-2:0:-1]]
        fooled_by = [name for name in disguises if rng.random() < 0.6]
        characters.append({"name": f"guard {number}", "role": "guard", "patrol": patrol, "fooled_by": fooled_by})
    objectives = [{"do": "get", "what": "gem"}, {"do": "get", "what": "map"}, {"do": "reach", "what": names[0]}]
    heist = {"rooms": [{"name": name} for name in names], "doors": doors, "items": items, "characters": characters}
    heist["objectives"] = objectives[: rng.randint(1, 3)]
    if rng.random() < 0.5 if has_deadline is None else has_deadline:
        heist["deadline"] = rng.randint(rooms // 2, 2 * rooms + 4)
    return heist


def write_heist(heist, path):
    path.write_text(tomlkit.dumps(heist), encoding="utf-8")
    return path


def catcher(heist, turn, room_before, room, wears):
    for guard in heist["characters"]:
        before, now = (guard["patrol"][time % len(guard["patrol"])] for time in (turn - 1, turn))
        if wears not in guard["fooled_by"] and (now == room or (before, now) == (room, room_before)):
            return guard["name"]
    return None


def faults_in(heist, timeline):
    """Every capture, leap through a wall, and turn too many."""
    doors = {frozenset((door["from"], door["to"])) for door in heist["doors"]}
    faults = [f"{len(timeline) - 1} turns"] * (len(timeline) - 1 > heist.get("deadline", math.inf))
    for turn, (before, now) in enumerate(itertools.pairwise(timeline), 1):
        rooms = before["room"], now["room"]
        if rooms[0] != rooms[1] and (frozenset(rooms) not in doors or before["wears"] != now["wears"]):
            faults.append(f"a leap on turn {turn}")
        if guard := catcher(heist, turn, *rooms, now["wears"]):
            faults.append(f"{guard} on turn {turn}")
    return faults


def fewest_turns(heist):
    """By trying everything. None if it cannot be won."""
    period = math.lcm(*(len(guard["patrol"]) for guard in heist["characters"]))
    start = heist["rooms"][0]["name"], frozenset(), None, False
    seen, waiting = {(start, 0)}, deque([(start, 0)])
    while waiting:
        state, turn = waiting.popleft()
        room, held, _, _ = state
        if all(one["what"] in (held if one["do"] == "get" else [room]) for one in heist["objectives"]):
            return turn
        for following in _moves(heist, state) if turn < heist.get("deadline", math.inf) else ():
            key = following, (turn + 1) % period
            if key not in seen and not catcher(heist, turn + 1, room, following[0], following[2]):
                seen.add(key)
                waiting.append((following, turn + 1))
    return None


def _moves(heist, state):
    room, held, wears, is_unlocked = state
    yield state
    for door in (door for door in heist["doors"] if room in (door["from"], door["to"])):
        if "key" not in door or is_unlocked:
            yield door["to" if room == door["from"] else "from"], held, wears, is_unlocked
        elif door["key"] in held:
            yield room, held, wears, True
    for item in heist["items"]:
        if item["name"] not in held and item["in"] == room:
            yield room, held | {item["name"]}, wears, is_unlocked
        elif item["name"] in held and item.get("disguise"):
            yield room, held, item["name"], is_unlocked
