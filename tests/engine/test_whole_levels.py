import itertools
import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

from levelsmith.engine.commands.cli import main
from levelsmith.engine.results import read_result
from levelsmith.engine.templates import resolve
from support.data import shared
from support.player import Player

HOSTILE = '<script>alert(1)</script> {who} ("é") $x$'


def run(*arguments):
    return main(list(map(str, arguments)))


def rooms_walked(dungeon, tour, kit):
    """The rooms that the path passes through, found from the modules' own boxes."""
    hulls = {module["name"]: module["hulls"] for module in json.loads(kit.read_text())["modules"]}
    path = np.array(tour["path"])
    points = np.concatenate(
        [np.linspace(a, b, 2 + int(4 * np.linalg.norm(b - a))) for a, b in itertools.pairwise(path)]
    )
    owners = np.full(len(points), None)
    for item in (item for item in dungeon["placements"] if item["node"] is not None):
        for hull in hulls[item["module"]]:
            corners = np.array(hull) @ np.array(item["matrix"])[:3, :3].T + np.array(item["matrix"])[:3, 3]
            inside = shapely.contains_xy(shapely.MultiPoint(corners[:, :2]).convex_hull.buffer(-0.3), *points.T[:2])
            owners[inside & (np.abs(points[:, 2] - corners[:, 2].min()) < 1.5)] = item["node"]
    return [room for room, _ in itertools.groupby(owner for owner in owners if owner is not None)], points


def check_tour(dungeon, tour, kit=None):
    """Every door on the way is open to a player who took only what the path came to."""
    rooms, points = rooms_walked(dungeon, tour, kit or resolve("crypt"))
    Player(dungeon["graph"]).after(rooms)
    assert set(rooms) | set(tour["locked_rooms"]) == {item["node"] for item in dungeon["placements"]} - {None}
    assert set(rooms).isdisjoint(tour["locked_rooms"])
    keys = [
        one for one in tour["pieces"] if one["kind"] in ("key", "boss-key", "item", "switch") and one["room"] in rooms
    ]
    assert keys and KDTree(points).query([key["position"] for key in keys])[0].max() < 0.3
    spare = np.cumsum([(1 if event["does"] == "take" else -1) * (event["label"] == "k") for event in tour["events"]])
    assert spare.min() >= 0
    return rooms


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.links = set(), [], []
        self.scripts = 0
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.scripts += tag == "script"
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, text):
        self.text.append(text)


def test_zelda_goes_through_the_chain(tmp_path):
    assert run("level", shared("level-graphs/LoZ_1.dot"), "--kit", "crypt", "--out", tmp_path, "--no-preview") == 0
    level, dungeon, tour, story, grid = (
        read_result(tmp_path / name) for name in (".", "dungeon", "tour", "story", "grid")
    )
    assert len(set(check_tour(dungeon, tour))) == 19 and tour["coverage"] == 1 and not level["locked_doors"]
    steps = (tmp_path / "story/plan.txt").read_text().splitlines()
    assert (
        story["verdict"] == "solved" and not story["notes"] and not story["warnings"] and story["steps"] == len(steps)
    )
    assert sum(step.startswith("(go ") for step in steps) == len(level["solution"]) - 1 == 10
    assert grid["mean"]["states"] * grid["cell_size"] ** 2 == pytest.approx(tour["area"], rel=0.35)
    kinds = [piece["kind"] for piece in level["pieces"]]
    assert (kinds.count("key"), kinds.count("key-lock"), kinds.count("boss")) == (6, 6, 1)
    assert not any("unfinished" in path.read_text() for path in tmp_path.rglob("*.json"))
    # Each part is an input again.
    assert (
        run("story", tmp_path / "story/board.toml", "--search=optimal", "--out", tmp_path / "again", "--no-preview")
        == 0
    )
    assert read_result(tmp_path / "again")["steps"] <= len(steps)


def test_a_tour_says_what_stays_locked_and_heeds_one_way_doors(tmp_path):
    labels = {"a": "s,k", "b": "", "c": "", "d": "K", "e": "t", "f": ""}
    edges = [["a", "b", {"label": "k"}], ["a", "f", {"label": "k"}], ["b", "c", {"one_way": True}], ["c", "d"]]
    edges += [["d", "b", {"one_way": True}], ["b", "e", {"label": "K"}]]
    (tmp_path / "g.json").write_text(
        json.dumps({"nodes": [{"id": k, "label": v} for k, v in labels.items()], "edges": edges})
    )
    assert run("dungeon", tmp_path / "g.json", "--out", tmp_path / "d", "--no-preview") == 0
    assert run("tour", tmp_path / "d", "--out", tmp_path / "t", "--no-preview") == 0
    tour = read_result(tmp_path / "t")
    assert check_tour(read_result(tmp_path / "d"), tour) == list("abcdbe")
    assert tour["locked_rooms"] == ["f"] and tour["locked_doors"] == [{"nodes": ["a", "f"], "needs": "small key"}]
    assert "room f stays locked" in tour["notes"][0] and tour["unreached"]


def test_a_kit_without_geometry_and_hostile_names(tmp_path):
    kit = json.loads(resolve("crypt").read_text())
    modules = [
        {key: value for key, value in module.items() if key not in ("geometry", "sockets")} for module in kit["modules"]
    ]
    (tmp_path / "kit.json").write_text(json.dumps({"modules": modules}))
    nodes = [{"id": HOSTILE, "label": f"s,{HOSTILE}"}, {"id": "=1+1", "label": "k,e"}, {"id": "end", "label": "t"}]
    graph = {"nodes": nodes, "edges": [[HOSTILE, "=1+1"], [HOSTILE, "end", {"label": "k"}]]}
    (tmp_path / "a&b.json").write_text(json.dumps(graph))
    out = tmp_path / "out"
    assert run("level", tmp_path / "a&b.json", "--kit", tmp_path / "kit.json", "--width=320", "--out", out) == 0
    assert check_tour(read_result(out / "dungeon"), read_result(out / "tour"), tmp_path / "kit.json")[-1] == "end"
    page = Page(out / "report.html")
    # Its only script is its own.
    assert page.scripts == 1
    assert {"svg", "img", "table"} <= page.tags and "a&b" in page.text
    assert any(f"enters {HOSTILE}." in text for text in page.text)
    assert (
        all(re.match("#|data:", link) for link in page.links)
        and "script" not in (out / "story/problem.pddl").read_text()
    )
    assert len(list((out / "story/panels").iterdir())) == sum(link.startswith("data:") for link in page.links) == 7


WORLD = """
root = "sea"
regions.sea = { water = true, contains = ["continent", "island"] }
regions.continent = { count = 1, contains = ["city", "mountain"] }
regions.island = { count = 1, contains = ["village"] }
regions.city = { count = 3, next = ["city"] }
regions.village = { count = 1 }
regions.mountain = { count = 1, dungeon = "cave.json" }
"""


def test_a_terrain_has_a_dungeon_a_road_camera_and_a_story(tmp_path):
    (tmp_path / "world.toml").write_text(WORLD)
    (tmp_path / "cave.json").write_text('{"nodes": [1, {"id": 2, "label": "s"}, 3], "edges": [[1, 2], [2, 3]]}')
    assert run("terrain", tmp_path / "world.toml", "--size=129", "--road-camera", "--out", tmp_path / "t") == 0
    result, height = read_result(tmp_path / "t"), np.load(tmp_path / "t/height.npy")
    (entrance,), regions, cell = result["entrances"], result["regions"], result["cell_size"]

    def cells(points):
        return ((np.array(points)[:, 1::-1] * (-1, 1) + result["extent"] / 2) / cell).round().astype(int)

    assert regions[np.load(tmp_path / "t/regions.npy")[tuple(cells([entrance["position"]])[0])]]["type"] == "mountain"
    rooms = read_result(tmp_path / "t" / entrance["folder"])["placements"]
    places = np.array([room["matrix"] for room in rooms])[:, :3, 3] + entrance["offset"]
    assert places[entrance["stairs"]["room"], :2] == pytest.approx(entrance["position"][:2], abs=3)
    assert (places[:, 2] + 4 < height[tuple(cells(places).T)]).all()

    keys = np.array(result["journey"]["keys"])
    walked, towns = cells(keys[:, 1:3]), [one["cell"] for one in regions if one["type"] in ("city", "village")]
    assert {regions[stop]["type"] for stop in result["journey"]["stops"]} == {"city", "village"}
    assert KDTree(walked).query(towns)[0].max() <= 1.5 and len(result["journey"]["flights"]) >= 1
    assert (keys[:, 3] > height[tuple(walked.T)] + 5).all() and (np.diff(keys[:, 0]) > 0).all()
    flown = sum(
        np.linalg.norm(np.subtract(regions[a]["cell"], regions[b]["cell"])) for a, b in result["journey"]["flights"]
    )
    is_off_road = KDTree(np.concatenate([road["path"] for road in result["roads"]])).query(walked)[0] > 2
    assert np.linalg.norm(np.diff(keys[:, 1:3], axis=0), axis=1)[is_off_road[1:]].sum() <= flown * cell

    assert run("story", tmp_path / "t/quest.toml", "--out", tmp_path / "s", "--no-preview") == 0
    assert "dungeon-of-mountain" in (tmp_path / "s/plan.txt").read_text()
