"""From a plan to rooms and doors, and from those to a level."""

import json

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.plans.convex import convex_parts
from support.data import shared
from support.exports import baked, check_with_recast, gltf_of, valid_level
from support.tile_checker import Drawn

MUSEUM_ROOMS = {
    "entrance": (29, 7),
    "shop": (19, 8),
    "cafe": (40, 8),
    "sculpture": (10, 21),
    "paintings": (42, 25),
    "maps": (10, 32),
    "coins": (18, 32),
    "vault": (29, 34),
    "library": (45, 33),
    "store": (10, 10),
    "rotunda": (29, 21),
}
MUSEUM_DOORS = (
    "entrance-rotunda rotunda-vault sculpture-rotunda paintings-rotunda shop-entrance cafe-entrance cafe-paintings "
    "shop-sculpture store-sculpture maps-sculpture maps-coins coins-vault vault-library library-paintings"
)
FLAT_ROOMS = {
    "living": (600, 250),
    "bedroom": (380, 420),
    "closet": (600, 440),
    "bath": (760, 440),
    "balcony": (160, 200),
}


def run(folder, command, source, *options):
    assert main([command, str(source), "--out", str(folder), "--no-preview", *map(str, options)]) == 0
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))


def doors_by_name(result, places):
    """Each room must hold exactly one of the places."""
    names = {None: "outside"}
    for room in result["rooms"]:
        (names[room["id"]],) = (
            name for name, at in places.items() if shapely.geometry.shape(room["polygon"]).contains(shapely.Point(at))
        )
    assert len(result["rooms"]) == len(places)
    return sorted(sorted(names[room] for room in door["rooms"]) for door in result["doors"])


def pairs(text):
    return sorted(sorted(pair.split("-")) for pair in text.split())


def edit_plan(folder, change):
    document = json.loads((folder / "plan.json").read_text(encoding="utf-8"))
    change(document)
    (folder / "plan.json").write_text(json.dumps(document), encoding="utf-8")
    return folder / "plan.json"


@pytest.fixture
def three_rooms(tmp_path):
    """In a row, each 4 m wide. The middle wall has a door with two jambs, and the other a door in its corner."""
    rooms = [shapely.box(x, 0, x + 4, 5) for x in (0, 4.2, 8.4)]
    floor = shapely.union_all([*rooms, shapely.box(3, 2, 5, 3), shapely.box(8, 0, 9, 1)])
    (tmp_path / "row.geojson").write_text(shapely.to_geojson(floor))
    assert len(run(tmp_path / "map", "map", tmp_path / "row.geojson")["rooms"]) == 3
    return tmp_path / "map"


def test_the_museum_has_the_rooms_and_doors_that_a_person_counts(tmp_path):
    result = run(tmp_path, "map", "museum", "--scale", 0.04)
    assert doors_by_name(result, MUSEUM_ROOMS) == pairs(MUSEUM_DOORS) and not result["windows"]
    assert sum(shapely.geometry.shape(room["polygon"]).area for room in result["rooms"]) == pytest.approx(
        result["area"], 1e-4
    )


def test_so_has_an_estate_agents_flat(tmp_path):
    result = run(tmp_path, "map", shared("plans/flat1.png"))
    assert doors_by_name(result, FLAT_ROOMS) == pairs(
        "living-bedroom living-closet living-bath living-balcony living-outside"
    )
    assert len(result["windows"]) == 7 and all(50 < door["width"] < 72 for door in result["doors"])


def test_a_grid_of_rooms_is_split_at_its_doors(tmp_path):
    rows = [["." if x % 6 and y % 6 else "@" for x in range(19)] for y in range(13)]
    for x, y in ((6, 2), (12, 5), (3, 6), (17, 6), (6, 9)):
        rows[y][x] = "."
    (tmp_path / "a.map").write_text("type octile\nheight 13\nwidth 19\nmap\n" + "\n".join(map("".join, rows)) + "\n")
    result = run(tmp_path / "out", "map", tmp_path / "a.map")
    assert (len(result["rooms"]), [round(door["width"], 2) for door in result["doors"]]) == (6, [1] * 5)


def test_an_svg_has_its_front_door_and_named_windows(tmp_path):
    walls = "M40 100H0V0H200V100H60M100 0V40M100 60V100"
    (tmp_path / "a.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 -20 240 140"><path d="{walls}" fill="none" '
        'stroke="#000" stroke-width="4"/><rect class="window" x="130" y="-2" width="30" height="4" fill="#248"/></svg>'
    )
    result = run(tmp_path / "out", "map", tmp_path / "a.svg")
    assert len(result["rooms"]) == 2 and len(result["windows"]) == 1
    assert sorted(None in door["rooms"] for door in result["doors"]) == [False, True]


def test_the_artist_corrects_names_and_locks_a_plan(three_rooms, tmp_path):
    def change(plan):
        plan["rooms"][0] |= {"name": "Porch", "label": "start, key"}
        plan["rooms"][2] |= {"name": "Vault", "label": "goal"}
        plan["openings"] = [one | {"label": "lock"} if one["ends"][0][0] > 6 else one for one in plan["openings"]]
        # Roughly placed: a door through a solid wall, a front door, a window, and one that is nowhere.
        plan["openings"] += [{"ends": [[4.1, 3.8], [4.1, 4.8]]}, {"ends": [[1, -0.05], [2.2, -0.05]]}]
        plan["openings"] += [{"kind": "window", "ends": [[9, 5.1], [11, 5.1]]}, {"ends": [[30, 0], [31, 0]]}]

    result = run(tmp_path / "level", "level", edit_plan(three_rooms, change), "--export")
    design = api.open_result(tmp_path / "level" / "dungeon").layout.design
    assert [room.name for room in design.rooms] == ["Porch", "2", "Vault"] and len(design.doors) == 3
    assert any("is in no wall" in note for note in result["notes"])
    assert "Vault" in (tmp_path / "level/story" / "board.toml").read_text(encoding="utf-8")
    shut, opened = baked(tmp_path / "level" / "export", "drawn", [], ["door_2_3"])
    assert "room_2_spot" in shut and "room_3_spot" in opened - shut


def test_deleting_a_door_joins_its_rooms_and_keeps_their_labels(three_rooms, tmp_path):
    def change(plan):
        plan["rooms"][0]["label"], plan["rooms"][1]["label"] = "s", "k"
        plan["openings"] = [one for one in plan["openings"] if one["ends"][0][0] > 6]

    design = api.build_dungeon(edit_plan(three_rooms, change)).layout.design
    assert [room.label for room in design.rooms] == ["s, k", ""]


def test_a_blockout_is_a_building(tmp_path):
    run(tmp_path, "dungeon", shared("plans/flat1.png"), "--scale", 0.0143, "--export")
    drawn, level = Drawn(tmp_path / "export"), valid_level(tmp_path / "export")
    triangles = np.concatenate([drawn.parts[name] for name in drawn.structure if name.startswith("wall_")])

    def is_wall(x, y, z):
        """By how many level faces are above it."""
        level_faces = triangles[(np.ptp(triangles[..., 2], axis=1) < 1e-4) & (triangles[:, 0, 2] > z)]
        return bool(shapely.contains_xy(shapely.polygons(level_faces[..., :2]), 0.0143 * x, 0.0143 * y).sum() % 2)

    heights = 0.4, 1.5, 2.5
    bedroom_door, front_door, window, wall = (461.3, 311), (1053.3, 322), (365.3, 63), (458.3, 63)
    assert (
        [is_wall(*bedroom_door, z) for z in heights]
        == [is_wall(*front_door, z) for z in heights]
        == [False, False, True]
    )
    assert [is_wall(*window, z) for z in heights] == [True, False, True] and all(is_wall(*wall, z) for z in heights)
    assert drawn.flickering() == []
    assert sum(name.startswith(("floor_", "ceiling_")) for name in drawn.parts) == 10
    meshes = [mesh for mesh in gltf_of(tmp_path / "export")["meshes"] if mesh["name"].startswith(("wall", "floor"))]
    assert all(
        "TEXCOORD_0" in mesh["primitives"][0]["attributes"] for mesh in meshes if "collision" not in mesh["name"]
    )
    (reached,) = baked(tmp_path / "export", "drawn", [])
    assert {marker["name"] for marker in level["markers"] if marker["kind"] == "room"} <= reached


@pytest.mark.parametrize("kit", ["crypt", "greybox"])
def test_the_museum_takes_locks_and_is_proved_told_and_exported(kit, tmp_path):
    result = run(tmp_path, "level", "museum", "--kit", kit, "--locks", 2, "--export")
    assert "11 rooms, 14 passages" in result["summary"] and (tmp_path / "story" / "plan.txt").stat().st_size
    assert len(check_with_recast(tmp_path / "export", "drawn")) > 1
    drawn = Drawn(tmp_path / "export")
    eyes = [
        np.array(marker["position"]) + 1.5 * np.eye(3)[2] for marker in api.open_result(tmp_path).to_json()["pieces"]
    ]
    assert drawn.escapes(eyes) == [] and drawn.flickering() == []


@pytest.mark.parametrize("plan", ["flat1.png", "flat5.png", "autolab.png", "hospital_section.png", "home.svg"])
def test_tiles_keep_a_plans_rooms_and_doors(plan, tmp_path):
    traced = run(tmp_path / "map", "map", shared(f"plans/{plan}"))
    built = run(tmp_path / "tiles", "dungeon", tmp_path / "map" / "plan.json", "--kit", "greybox")
    inner = sorted(sorted(door["rooms"]) for door in traced["doors"] if None not in door["rooms"])
    assert sorted(sorted(edge["nodes"]) for edge in built["edges"]) == inner
    assert sum(len(one["places"]) for one in built["tiles"] if one["role"] == "doorway") >= len(inner)
    assert all(corner % 4 == 0 for one in built["placements"] for corner in np.array(one["matrix"])[:2, 3])
    assert "blocked" not in str(run(tmp_path / "walk", "locks", tmp_path / "tiles")["note_details"])


def test_a_turned_plan_is_squared_to_the_grid(three_rooms, tmp_path):
    floor = shapely.affinity.rotate(shapely.from_geojson((three_rooms / "map.geojson").read_text()), 30)
    (tmp_path / "turned.geojson").write_text(shapely.to_geojson(floor))
    layout = api.build_dungeon(tmp_path / "turned.geojson", "greybox").layout
    assert [len(one.module.hulls) for one in layout.placements] == [1, 1, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda plan: plan.update(floor=[[[0, 0]]]), "three or more"),
        (lambda plan: plan["rooms"][1].update(id="1"), "twice"),
        (lambda plan: plan["openings"][0].update(kind="gate"), "use one of door, window"),
        (lambda plan: plan["openings"][0].update(ends=[[1, 1], [1, 1]]), "two different"),
        (lambda plan: plan.update(format=9), "update Levelsmith"),
    ],
)
def test_a_bad_plan_names_its_fault(three_rooms, tmp_path, capsys, change, cause):
    assert main(["dungeon", str(edit_plan(three_rooms, change)), "--out", str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(5))
def test_convex_parts_tile_an_area(seed):
    points = np.random.default_rng(seed).uniform(0, 10, (12, 2))
    area = shapely.union_all(shapely.buffer(shapely.points(points), 2, quad_segs=1))
    parts = shapely.polygons([shapely.linearrings(part) for part in convex_parts(area)])
    assert shapely.area(parts) == pytest.approx(shapely.area(shapely.convex_hull(parts)))
    assert shapely.area(parts).sum() == pytest.approx(area.area) == pytest.approx(shapely.union_all(parts).area)


def drawn_plan(path, size, walls, doors, circles=()):
    """In metres, at 0.02 m a pixel. A wall is the outline of a box, and a door is a place and a width."""
    image = Image.new("L", [50 * side + 100 for side in size], 255)
    draw = ImageDraw.Draw(image)
    for shape, boxes in ((draw.rectangle, walls), (draw.ellipse, circles)):
        for box in boxes:
            shape((50 * np.add(box, [0.9, 0.9, 1.1, 1.1])).tolist(), outline=0, width=10)
    for x, y, width in doors:
        draw.rectangle([50 * (1 + at + side * width / 2) for side in (-1, 1) for at in (x, y)], 255)
    image.save(path)
    return path


def test_the_outer_wall_of_a_courtyard_house_is_no_frame(tmp_path):
    walls = [(0, 0, 18, 18), (5, 5, 13, 13), (0, 5, 18, 13)]
    doors = [(2.5, 5, 1), (15.5, 5, 1), (2.5, 13, 1), (15.5, 13, 1), (9, 13, 1), (9, 18, 1)]
    result = run(tmp_path / "out", "map", drawn_plan(tmp_path / "a.png", (18, 18), walls, doors), "--scale", 0.02)
    assert (len(result["rooms"]), len(result["doors"])) == (5, 6)


def test_a_round_wall_is_no_thin_line(tmp_path):
    doors = [(2, 7, 1), (12, 7, 1), (7, 4, 1), (7, 14, 1)]
    circles = [(0, 0, 14, 14), (4, 4, 10, 10)]
    plan = drawn_plan(tmp_path / "a.png", (14, 14), [(0, 7, 4, 7), (10, 7, 14, 7)], doors, circles)
    assert len(run(tmp_path / "out", "map", plan, "--scale", 0.02)["rooms"]) == 3


def test_a_garage_with_only_its_own_front_door_is_named_as_left_out(tmp_path, capsys):
    plan = drawn_plan(tmp_path / "a.png", (12, 5), [(0, 0, 12, 5), (4, 0, 8, 5)], [(4, 2.5, 1), (2, 5, 1), (10, 5, 1)])
    run(tmp_path / "out", "map", plan, "--scale", 0.02)
    assert "Left out 1 separate area" in "".join(capsys.readouterr())


def test_the_player_walks_into_a_closet(tmp_path):
    walls = [(0, 0, 8, 6), (0, 0, 1.4, 1.4), (0, 0, 5, 6), (6.6, 4.6, 8, 6)]
    doors = [(0.7, 1.4, 0.7), (5, 3, 1), (7.3, 4.6, 0.7), (3, 6, 1)]
    plan = drawn_plan(tmp_path / "a.png", (8, 6), walls, doors)
    assert "4 rooms, 3 passages" in run(tmp_path / "out", "level", plan, "--scale", 0.02)["summary"]


def test_what_a_plan_cannot_give_is_said(tmp_path):
    rooms = [{"id": "in", "at": [1, 1], "label": "start"}, {"id": "out", "at": [7, 1]}]
    openings = [{"kind": "window", "ends": [[4, 0], [4, 3]], "depth": 0.2}]
    floor = [[[0, 0], [8, 0], [8, 3], [0, 3]]]
    (tmp_path / "plan.json").write_text(json.dumps({"format": 1, "rooms": rooms, "openings": openings, "floor": floor}))
    notes = str(run(tmp_path / "out", "dungeon", tmp_path / "plan.json", "--locks", 1, "--bounds", "2,2,2"))
    assert all(words in notes for words in ("No door leads from the start", "no door to lock", "bounds are ignored"))
