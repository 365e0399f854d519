"""The paper's suggestion of fitting shapes first and plugs second, beside solving both at once."""

import itertools
import random
import statistics
import time
from pathlib import Path

import networkx as nx
from measuring import Row

from levelsmith.engine.dungeons.dungeon import build_dungeon
from levelsmith.engine.dungeons.kits.kit_file import parse_kit
from levelsmith.engine.dungeons.settings import DungeonSettings
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.words import plural
from support.kits import from_network, room

_SIDES = ("east", "north", "west", "south")
_GRAPH, _DIRECT = from_network(nx.balanced_tree(2, 3)), DungeonSettings(corridors=0)


def _kit(variants):
    modules = [room(f"room {number}", 12, 12) for number in range(len(variants))]
    for module, plugs in zip(modules, variants, strict=True):
        for connector, plug in zip(module["connectors"], plugs, strict=True):
            connector["plug"] = plug
    return parse_kit({"modules": modules}, Path("kit.json"))


def _plugs_fit(joints, options, chosen=()):
    if len(chosen) == len(_GRAPH.nodes):
        return True
    latest = [joint for joint in joints if max(joint[0], joint[2]) == len(chosen)]
    return any(
        all(trial[a][_SIDES.index(one)] == trial[b][_SIDES.index(two)] for a, one, b, two in latest)
        and _plugs_fit(joints, options, trial)
        for trial in ((*chosen, option) for option in options)
    )


def _in_two_phases(variants, seed):
    turned = {plugs[turn:] + plugs[:turn] for plugs in variants for turn in range(4)}
    shapes = (build_dungeon(_GRAPH, _kit([("any",) * 4]), _DIRECT, 20 * seed + draw) for draw in range(20))
    return any(_plugs_fit(dungeon.joints, sorted(turned)) for dungeon in shapes)


def _at_once(variants, seed):
    try:
        return bool(build_dungeon(_GRAPH, _kit(variants), _DIRECT, seed))
    except NoSolutionError:
        return False


def compare():
    every = list(itertools.product("abcd", repeat=4))
    for count in (1, 4):
        results = []
        for label, solve in (("at once", _at_once), ("in two phases", _in_two_phases)):
            seconds = []
            for seed in range(20):
                start = time.perf_counter()
                if solve(random.Random(seed).sample(every, count), seed):
                    seconds.append(time.perf_counter() - start)
            results.append(f"{label}, {len(seconds)} solve, median {1000 * statistics.median(seconds or [0]):.0f} ms")
        yield Row(f"20 kits of one shape with {plural(count, 'set')} of plugs", "; ".join(results), "", True)
