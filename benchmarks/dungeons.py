"""Dungeons: every public graph, kits of random sizes, and growth with size beside the paper's algorithm."""

import json
import random
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import networkx as nx
from measuring import DATA, Row, command, limited

from levelsmith.engine.colours import BLUE, ORANGE
from levelsmith.engine.dungeons.dungeon import build_dungeon
from levelsmith.engine.dungeons.graphs.generating import random_graph
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.dungeons.kits.kit_file import parse_kit
from levelsmith.engine.dungeons.result import DungeonResult
from levelsmith.engine.dungeons.settings import DungeonSettings, RandomGraphSettings
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.figures import new_axes, new_figure, save
from levelsmith.engine.memory import tune_memory
from levelsmith.engine.templates import resolve
from support.data import GRAPHS, ROOT
from support.dungeon_checker import faults
from support.kits import checked, corridors, from_network, random_kit, room, tangle

CRYPT = json.loads(resolve("crypt").read_text(encoding="utf-8"))
_MEDIANS = {"edgar-17.json": 0.15, "edgar-41.json": 0.25, "LoZ_9.dot": 3, "LA_7.dot": 3}
_SQUARES = {"modules": [room("hall", 12, 12), *corridors(4, 4, 2, 8, 3)]}
_SIZES = (6, 12, 25, 50, 100, 250, 500, 1000)


def _seconds(graph, kit, seed, check=True, **settings):
    """None if there is no solution. A wrong one is an error."""
    start = time.perf_counter()
    try:
        dungeon = build_dungeon(graph, parse_kit(kit, Path("kit.json")), DungeonSettings(**settings), seed)
    except NoSolutionError:
        return None
    seconds = time.perf_counter() - start
    if check:
        checked(DungeonResult.of(dungeon).to_json(), kit, graph)
    return seconds


def public():
    # As in the command line and the worker.
    tune_memory()
    graphs = {name: load_graph(DATA / "level-graphs" / name) for name in GRAPHS}
    with ProcessPoolExecutor() as pool:
        runs = [pool.submit(_seconds, graph, CRYPT, seed) for graph in graphs.values() for seed in range(100)]
        done = [run.result() for run in runs if run.result()]
    result = f"{len(done):,} of {len(runs):,} pass the checker; slowest {max(done):.1f} s"
    yield Row(f"{len(graphs)} public graphs, 100 seeds each", result, "all", len(done) == len(runs))
    for name, limit in _MEDIANS.items():
        median = statistics.median(_seconds(graphs[name], CRYPT, seed, check=False) for seed in range(31))
        yield limited(f"`{Path(name).stem}`, median", f"{median:.2f} s", f"{limit} s", median, limit)


def random_kits():
    shapes = {
        "planar": lambda seed: random_graph(RandomGraphSettings(rooms=70, loops=25), seed),
        "tangled": lambda seed: from_network(tangle(70, 25, seed)),
    }
    with ProcessPoolExecutor() as pool:
        for name, graph in shapes.items():
            kits = [(seed, random_kit(seed, ("cells", "halves", "free")[seed % 3])) for seed in range(100, 160)]
            runs = [pool.submit(_seconds, graph(seed), kit, seed) for seed, kit in kits]
            done = [run.result() for run in runs if run.result()]
            result = f"{len(done)} solve; median {statistics.median(done):.1f} s, slowest {max(done):.0f} s"
            measure = f"70 rooms, 25 loops, {name}, {len(runs)} random kits"
            yield limited(measure, result, "all in 30 s", max(done), 30, len(done) == len(runs))


def large():
    seconds, megabytes, result = command("dungeon", "random", "--rooms", 1000)
    nodes = [item["node"] for item in result["placements"] if item["node"] is not None]
    sound = not faults(result, CRYPT, nodes, [edge[:2] for edge in result["graph"]["edges"]])
    measure = f"`dungeon`, {len(nodes):,} rooms, {len(result['edges']) - len(nodes) + 1} loops"
    yield limited(
        measure, f"{seconds:.0f} s, {megabytes:,.0f} MB", "30 s, 2 GB", seconds, 30, sound and megabytes <= 2048
    )


def _maze(rooms, loops, seed):
    """Part of a square grid, so that rooms can also join directly."""
    chance, side = random.Random(seed), round(rooms**0.5 + 0.5)
    grid = nx.grid_2d_graph(side, side)
    grid = nx.Graph(grid.subgraph(list(grid)[:rooms]))
    nx.set_edge_attributes(grid, {edge: chance.random() for edge in grid.edges}, "weight")
    maze = nx.minimum_spanning_tree(grid)
    maze.add_edges_from(chance.sample([edge for edge in grid.edges if edge not in maze.edges], loops))
    return from_network(maze)


def growth():
    page = new_figure((9, 5), "Time against size", "Mazes of square rooms; the median of three, while most runs solve")
    axes = new_axes(page, 0.9, 0.6, 7.7, 3.4)
    for method, label, colour in (("best", "Levelsmith", BLUE), ("paper", "The paper's algorithm", ORANGE)):
        for share, kind, line in ((0, "no loops", "--"), (6, "a loop to six rooms", "-")):
            medians = {}
            for size in _SIZES:
                graphs = [_maze(size, share and size // share, seed) for seed in range(3)]
                runs = [_seconds(g, _SQUARES, seed, method=method, iterations=500_000) for seed, g in enumerate(graphs)]
                if runs.count(None) > 1:
                    break
                medians[size] = statistics.median(run or float("inf") for run in runs)
            axes.loglog(list(medians), list(medians.values()), line, marker="o", color=colour, label=f"{label}, {kind}")
            reached = max(medians, default=0)
            result = f"reaches {reached:,} rooms, in {medians[reached]:.2f} s" if medians else "solves none"
            yield Row(f"{label}, {kind}", result, "1,000" * (method == "best"), method != "best" or reached == 1000)
    axes.set(xlabel="Rooms", ylabel="Seconds", xticks=_SIZES, xticklabels=_SIZES)
    axes.legend(frameon=False)
    save(page, ROOT / "docs/images/dungeon-growth.png")
