import csv
import io
import itertools
import math
import re
import tarfile

import networkx as nx
import numpy as np
import pytest
from scipy import ndimage

from levelsmith.engine.commands.cli import main
from levelsmith.engine.grids.analyses import genre, mean_of, pairings
from levelsmith.engine.grids.astar import AStar
from levelsmith.engine.grids.fields import choke_points
from levelsmith.engine.grids.generators import generate
from levelsmith.engine.grids.grid import Grid, grid_bytes, read_grid
from levelsmith.engine.grids.metrics import measure
from levelsmith.engine.grids.published import PUBLISHED, likeness
from levelsmith.engine.grids.result import Metrics
from levelsmith.engine.grids.scenarios import read_scenario
from levelsmith.engine.grids.settings import GeneratorSettings
from levelsmith.engine.grids.subgoals import SubgoalGraph
from levelsmith.engine.results import read_result
from support.data import GRIDS, shared
from support.levels import house, write_level


def moves(free):
    """The rules again, written plainly."""
    graph = nx.Graph()
    graph.add_nodes_from((x, y) for y, x in np.argwhere(free).tolist())
    for (x, y), (across, down) in itertools.product(list(graph), ((1, 0), (0, 1), (1, 1), (1, -1))):
        if all(cell in graph for cell in ((x + across, y), (x, y + down), (x + across, y + down))):
            graph.add_edge((x, y), (x + across, y + down), weight=math.hypot(across, down))
    return graph


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))))


def grid_command(*arguments):
    return main(["grid", *map(str, arguments)])


@pytest.mark.parametrize("name", GRIDS)
def test_published_lengths(name):
    grid, scenario = read_grid(shared(f"grids/{name}.map")), read_scenario(shared(f"grids/{name}.map.scen"))
    some = slice(None, None, len(scenario.lengths) // 60)
    assert SubgoalGraph(grid).lengths(scenario.starts[some], scenario.goals[some]) == pytest.approx(
        scenario.lengths[some], abs=0.01
    )


@pytest.mark.parametrize("seed", range(40))
def test_both_searches_agree_with_networkx(seed):
    chance = np.random.default_rng(seed)
    free = (
        (chance.random(chance.integers(1, 12, 2)) >= chance.choice([0, 0.05, 0.2, 0.4]))
        .repeat(1 + seed % 3, 0)
        .repeat(1 + seed % 2, 1)
    )
    grid, graph, cells = Grid.of(free), moves(free), np.argwhere(np.ones(free.shape[::-1]))
    starts, goals = np.repeat(cells[chance.integers(len(cells), size=6)], len(cells), axis=0), np.tile(cells, (6, 1))
    known = {
        start: nx.single_source_dijkstra_path_length(graph, start)
        for start in set(map(tuple, starts.tolist()))
        if start in graph
    }
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))
    expected = [known.get(start, {}).get(goal, math.inf) for start, goal in pairs]
    assert SubgoalGraph(grid).lengths(starts, goals).tolist() == pytest.approx(expected)
    for pair, length in list(zip(pairs, expected, strict=True))[::17]:
        found = AStar(grid).search(*pair)
        assert found.length == pytest.approx(length)
        assert not found.path or nx.path_weight(graph, found.path, "weight") == pytest.approx(length)


def test_a_star_goes_straight_across_an_empty_map():
    assert AStar(Grid.of(np.ones((50, 50), bool))).search((0, 0), (49, 20)).expanded == 49


@pytest.mark.parametrize("search", ["fast", "astar"])
def test_problems_without_a_path_are_reported_and_stop_nothing(search, tmp_path):
    (tmp_path / "a b.map").write_bytes(b"\xef\xbb\xbftype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.SW.\r\nG.T.\r\n\r\n")
    ends = ("0 0 1 1", "0 0 3 0", "2 0 0 0", "0 0 2 1", "0 0 9 0", "-1 0 0 0", "3 1 3 1")
    (tmp_path / "a.scen").write_text("version 1.0\n" + "".join(f"0 my maps/a b.map 4 2 {end} 1.41\n" for end in ends))
    assert grid_command("solve", tmp_path / "a b.map", tmp_path / "a.scen", "--search", search, "--out", tmp_path) == 0
    assert [(row["length"], row["status"]) for row in rows_of(tmp_path / "paths.csv")] == [
        ("1.41421356", "ok"),
        ("", "unreachable"),
        ("", "start blocked"),
        ("", "goal blocked"),
        ("", "goal off the map"),
        ("", "start off the map"),
        ("0.00000000", "ok"),
    ]


def test_the_ten_unreachable_problems_stay_empty(tmp_path):
    assert grid_command("solve", shared("grids/lak203d.map"), "--out", tmp_path, "--no-preview") == 0
    assert [row["length"] for row in rows_of(tmp_path / "paths.csv")].count("") == 10 and read_result(tmp_path)[
        "differing"
    ] == 0


def test_a_map_is_written_as_it_was_published():
    path = shared("grids/den312d.map")
    assert grid_bytes(read_grid(path)) == path.read_bytes()


def test_rooms_have_doors_but_never_on_corners():
    free = generate("rooms", GeneratorSettings(room=8, width=509, height=300)).passable
    doors = free[8::8, :504].reshape(37, -1, 8).sum(axis=2)
    assert not free[::8, ::8].any() and doors.max() == 1 and doors.mean() == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("corridor", [1, 3, 32])
def test_a_maze_is_one_tree_of_corridors(corridor):
    free = generate("maze", GeneratorSettings(corridor=corridor, width=200, height=131)).passable
    # A loop would leave a wall that touches neither another nor the edge.
    assert ndimage.label(free)[1] == 1 and ndimage.label(np.pad(~free, 1, constant_values=True))[1] == 1
    assert free[1 : corridor + 1, 1 : corridor + 1].all() and not free[:: corridor + 1, :: corridor + 1].any()


def test_a_random_map_is_blocked_exactly_and_keeps_one_area():
    grid = generate("random", GeneratorSettings(blocked=35, width=100, height=60), 3)
    assert (
        (grid.cells == ord("@")).sum() == 2100
        and (grid.cells == ord("T")).any()
        and ndimage.label(grid.passable)[1] == 1
    )


def test_a_generated_scenario_has_full_buckets_and_true_lengths(tmp_path):
    assert grid_command("generate", "rooms", "--width=40", "--height=30", "--room=6", "--out", tmp_path) == 0
    assert grid_command("scenarios", tmp_path / "grid.map", "--out", tmp_path) == 0
    rows = [line.split("\t") for line in (tmp_path / "grid.map.scen").read_text().splitlines()[1:]]
    graph = moves(read_grid(tmp_path / "grid.map").passable)
    assert len(rows) > 100 and [int(row[0]) for row in rows] == [number // 10 for number in range(len(rows))]
    for bucket, name, width, height, x0, y0, x1, y1, length in rows[::3]:
        assert (name, width, height, int(bucket)) == ("grid.map", "40", "30", float(length) // 4)
        assert nx.dijkstra_path_length(graph, (int(x0), int(y0)), (int(x1), int(y1))) == pytest.approx(float(length))


def test_editing_crops_simplifies_and_scales(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 3\nwidth 6\nmap\n@....S\n@.T.@@\n@...@@\n")
    assert (
        grid_command("edit", tmp_path / "a.map", "--crop=1,0,5,3", "--simplify=1", "--size=10,3", "--out", tmp_path)
        == 0
    )
    assert (tmp_path / "grid.map").read_text().split()[-3:] == ["........SS", "......@@@@", "......@@@@"]


def test_a_plan_made_from_a_grid_converts_back_to_it(tmp_path):
    source = read_grid(shared("grids/den312d.map")).largest_area().passable
    assert grid_command("convert", shared("grids/den312d.map"), "--spacing=1", "--out", tmp_path) == 0
    assert np.array_equal(read_grid(tmp_path / "grid.map").passable, source[ndimage.find_objects(source * 1)[0]])


def test_a_storey_keeps_its_thin_walls_and_its_doors(tmp_path, capsys):
    level = write_level(house(), tmp_path / "house.glb")
    assert grid_command("convert", level, "--storey=3", "--spacing=0.2", "--out", tmp_path, "--no-preview") == 0
    grid, (left, top) = read_grid(tmp_path / "grid.map"), read_result(tmp_path)["top_left"]
    south, north = ((int((1 - left) / 0.2), int((top - y) / 0.2)) for y in (4, 6))
    # Upstairs, a wall of no thickness runs 10 m from the west.
    assert 0.2 * AStar(grid).search(south, north).length == pytest.approx(19.5, abs=1.5)
    assert (
        grid_command("convert", level, "--storey=30", "--out", tmp_path) == 2
        and "no floor near" in capsys.readouterr().err
    )


def test_terrain_is_blocked_by_water_and_slope(tmp_path):
    assert main(["terrain", "archipelago", "--size=129", "--out", str(tmp_path / "land"), "--no-preview"]) == 0
    states = []
    for slope in (10, 60):
        assert grid_command("convert", tmp_path / "land", f"--slope={slope}", "--out", tmp_path, "--no-preview") == 0
        assert np.array_equal(read_grid(tmp_path / "grid.map").cells == ord("W"), np.load(tmp_path / "land/water.npy"))
        states.append(read_result(tmp_path)["states"])
    assert 0 < states[0] < states[1]


@pytest.mark.thorough
def test_the_baldurs_gate_set_measures_as_published(tmp_path):
    with tarfile.open(shared("grids/bgmaps.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    ours, theirs = mean_of([measure(read_grid(path)) for path in sorted(tmp_path.rglob("*.map"))]), PUBLISHED["BG"]
    assert ours.states == theirs.states and ours.max_path == pytest.approx(theirs.max_path, rel=0.1)
    assert ours.dimension == pytest.approx(theirs.dimension, abs=0.1)
    assert (ours.transit_10, ours.transit_40) == pytest.approx((theirs.transit_10, theirs.transit_40), rel=0.25)


def test_our_table_is_the_published_one():
    rows = rows_of(shared("grids/published-metrics.csv"))
    assert {
        row.pop("set"): Metrics(*(float(value) if value else None for value in row.values())) for row in rows
    } == PUBLISHED
    assert all(likeness(metrics).nearest == name for name, metrics in PUBLISHED.items())


def test_k_means_pairs_what_the_paper_does():
    together = {(first, second): share for first, second, share in pairings(PUBLISHED, 0)}
    assert together["BG512", "WCIII512"] > 0.5 and together["Mazes-2", "Mazes-4"] > 0.8


def test_the_genres_are_told_apart_on_maps_with_long_paths():
    leans = [genre([measure(read_grid(shared(f"grids/{name}.map")))]) for name in ("brc202d", "battleground", "arena")]
    assert leans[0].lean < 0.4 and leans[1].lean > 0.6 and leans[2] is None


def test_what_is_undefined_stays_empty(tmp_path):
    shapes = {"=wall": np.zeros((2, 2), bool), "dot": np.ones((1, 1), bool), "line": np.ones((1, 600), bool)}
    for name, free in shapes.items():
        (tmp_path / f"{name}.map").write_bytes(grid_bytes(Grid.of(free)))
    assert grid_command("metrics", tmp_path, shared("grids/arena.map"), "--out", tmp_path) == 0
    assert re.search(r"role-playing level.*searches 8[56]% of it", read_result(tmp_path)["notes"][-1])
    wall, dot, line, arena = (list(row.values()) for row in rows_of(tmp_path / "metrics.csv"))
    assert (
        wall == ["'=wall.map", "0", *[""] * 6] and dot == ["dot.map", "1", "0.0", *[""] * 5] and arena[5:] == [""] * 3
    )
    assert [float(value) for value in line[1:]] == pytest.approx([600, 599, 0, 1.9, 1.5, 1, 509.5], abs=2, rel=0)


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["generate", "cave"], 2, "one of rooms, maze, random"),
        (["generate", "maze", "--width=5000"], 2, "Width must be"),
        (["solve", "a.map"], 2, "no file a.map.scen"),
        (["solve", "a.map", "a.map"], 2, "Line 1 of a.map is not a problem"),
        (["scenarios", "a.map"], 3, "No bucket"),
        (["edit", "a.map", "--crop=1,0,2,1"], 2, "within the map's 2 × 1"),
    ],
)
def test_refusals(arguments, status, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    assert grid_command(*arguments) == status and complaint in capsys.readouterr().err


def test_a_grid_with_too_many_corners_is_refused_a_tour_until_it_is_simplified(tmp_path, capsys):
    path = shared("grids/random512-10-0.map")
    assert main(["tour", str(path), "--out", str(tmp_path)]) == 2 and "grid edit --crop" in capsys.readouterr().err
    assert grid_command("edit", path, "--crop=0,0,100,100", "--simplify=3", "--out", tmp_path, "--no-preview") == 0
    assert main(["tour", str(tmp_path / "grid.map"), "--out", str(tmp_path), "--no-preview"]) == 0


def test_the_one_door_is_the_choke_point(tmp_path):
    free = np.ones((40, 81), bool)
    free[:, 40], free[7, 40] = False, True
    assert np.abs(np.argwhere(choke_points(Grid.of(free)) == 1) - [7, 40]).max() <= 4
    (tmp_path / "a.map").write_bytes(grid_bytes(Grid.of(free)))
    assert grid_command("path", tmp_path / "a.map", "--start=0,39", "--goal=80,39", "--out", tmp_path) == 0
    result = read_result(tmp_path)
    assert result["length"] == pytest.approx(nx.path_weight(moves(free), list(map(tuple, result["path"])), "weight"))
    assert result["length"] == pytest.approx(nx.dijkstra_path_length(moves(free), (0, 39), (80, 39)))


def test_the_study_scales_and_clusters(tmp_path):
    for blocked in (0, 10, 25):
        free = np.zeros((60, 60), bool)
        free[: 6 + blocked // 2, :30] = generate(
            "random", GeneratorSettings(width=30, height=6 + blocked // 2, blocked=blocked)
        ).passable
        (tmp_path / f"{blocked}.map").write_bytes(grid_bytes(Grid.of(free)))
    assert grid_command("study", tmp_path, "--out", tmp_path, "--no-preview") == 0
    result = read_result(tmp_path)
    assert result["scaled_mean"]["states"] == pytest.approx(result["mean"]["states"] * (512 / 60) ** 2, rel=0.03)
    assert len(rows_of(tmp_path / "scaled.csv")) == 3 and result["dimension_line"]["correlation"] > 0.5
    assert ["BG", "Yours"] in [pair[:2] for pair in result["pairings"]]


def test_scaling_down_keeps_thin_walls_and_says_what_it_cut_off(tmp_path):
    free = np.ones((8, 8), bool)
    free[:7, 4] = False
    (tmp_path / "a.map").write_bytes(grid_bytes(Grid.of(free)))
    assert grid_command("edit", tmp_path / "a.map", "--size=4,4", "--out", tmp_path, "--no-preview") == 0
    assert not read_grid(tmp_path / "grid.map").passable[:, 2].any() and "2 areas" in read_result(tmp_path)["notes"][0]


def test_a_path_with_one_end_runs_to_the_far_end_of_its_own_area(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 9\nmap\n.....@...\n")
    assert grid_command("path", tmp_path / "a.map", "--start=8,0", "--out", tmp_path, "--no-preview") == 0
    assert read_result(tmp_path)["path"] == [[8, 0], [7, 0], [6, 0]]


def test_a_small_maze_is_still_a_maze():
    assert likeness(measure(generate("maze", GeneratorSettings(width=64, height=64, corridor=1)))).nearest == "Mazes-1"
