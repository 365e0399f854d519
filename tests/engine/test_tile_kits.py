"""From a folder of pieces to a kit of tiles, or of rooms."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from levelsmith import api
from levelsmith.engine.commands.cli import main
from levelsmith.engine.dungeons.kits.kit_file import read_kit
from levelsmith.engine.dungeons.kits.loading import load_kit
from levelsmith.engine.dungeons.tiles.fitting.tile_set import fitted
from levelsmith.engine.errors import InputError
from levelsmith.engine.model.tile_kit import Fit
from levelsmith.engine.templates import resolve
from support.data import shared
from support.tile_kits import TILE_KITS, block, cube_pieces, house_pieces, joined, pierced, room_piece, write_pieces

HOUSE_ROLES = ["wall", "floor", "doorway", "window", "stairs", "pillar", "floor prop", "wall prop"]


@pytest.fixture
def house(tmp_path):
    return write_pieces(tmp_path / "house", house_pieces())


def uses(kit):
    return {tile.name: tile.use for tile in kit.tiles.tiles}


def edit(path, name=None, /, **changes):
    document = json.loads(path.read_text(encoding="utf-8"))
    (next(tile for tile in document["tiles"] if tile["name"] == name) if name else document).update(changes)
    path.write_text(json.dumps(document), encoding="utf-8")


@pytest.mark.parametrize(
    ("folder", "roles", "left_out"),
    [
        (
            "kaykit-dungeon",
            {
                "wall": "wall",
                "wall_doorway": "doorway",
                "wall_window_open": "window",
                "wall_corner": "corner",
                "pillar": "pillar",
                "stairs_narrow": "stairs",
                "floor_tile_small": "floor",
                "banner_red": "wall prop",
                "bed_frame": "floor prop",
                "table_long": "floor prop",
                "torch_mounted": "light",
            },
            ["floor_tile_big_spikes", "floor_tile_big_grate_open", "barrier", "wall_sloped", "key"],
        ),
        (
            "quaternius-sci-fi",
            {"Wall_1": "wall", "DoorSingle_Wall_SideB": "doorway", "Door_Single": "door", "RoofTile_Plate": "ceiling"},
            ["FloorTile_Side", "DoorSingleLong_Wall_SideA"],
        ),
        (
            "quaternius-dungeon",
            {"ModularStoneWall": "wall", "Entrance2": "doorway", "ModularFloor": "floor", "Torch_wall": "light"},
            ["WallRocks", "ModularColumn_top"],
        ),
        ("kenney-mini-arena", {"wall": "wall", "wall-gate": "doorway", "column": "pillar"}, ["character-soldier"]),
    ],
)
def test_real_kits_are_sorted(folder, roles, left_out):
    found = uses(load_kit(shared(f"kits/{folder}"))[0])
    assert {name: found[name].role for name in roles} == roles
    assert all(found[name].weight for name in roles) and not any(found[name].weight for name in left_out)


def test_shape_alone_finds_the_structure_of_a_real_kit(tmp_path):
    files = sorted(shared("kits/kaykit-dungeon").glob("*.glb"))
    for number, file in enumerate(files):
        shutil.copyfile(file, tmp_path / f"SM_{number}.glb")
    found = uses(load_kit(tmp_path)[0])
    roles = {file.name.split(".")[0]: found[f"SM_{number}"].role for number, file in enumerate(files)}
    wanted = {"wall": "wall", "wall_doorway": "doorway", "floor_tile_large": "floor", "stairs": "stairs"}
    wanted |= {"pillar": "pillar", "banner_red": "wall prop", "barrel_large": "floor prop", "wall_corner": "corner"}
    assert {name: roles[name] for name in wanted} == wanted


@pytest.mark.parametrize("name", [name for name in TILE_KITS if name.startswith("house")])
def test_pivots_units_axes_and_names_do_not_matter(name, tmp_path):
    pieces, habits = TILE_KITS[name]
    kit, _ = load_kit(write_pieces(tmp_path, pieces(), **habits))
    names = list(pieces()) if habits.get("is_named", True) else [f"SM_{number:03}" for number in range(8)]
    assert [uses(kit)[one].role for one in names] == HOUSE_ROLES
    tiles = fitted(kit.tiles, Fit())
    assert tiles.grid == pytest.approx((3, 3)) and tiles.doorways.width == pytest.approx(1.2, abs=0.06)
    assert len(tiles.doorways.doors) == 1 and tiles.stairs.prop.components


def test_the_scale_lets_the_player_through_and_up():
    kit = load_kit(shared("kits/kaykit-dungeon"))[0].tiles
    person, giant = fitted(kit, Fit()), fitted(kit, Fit(radius=0.9, headroom=4, step_height=1))
    assert 0.5 * person.scale < 0.45 and person.doorways.height > 1.8 and person.stairs.prop.name == "stairs_narrow"
    assert giant.doorways.height > 4 and giant.doorways.width > 1.8


def test_what_a_kit_lacks_is_named(tmp_path):
    kit, _ = load_kit(write_pieces(tmp_path, TILE_KITS["sheets"][0]()))
    (note,) = (note for note in fitted(kit.tiles, Fit()).notes if note.code == "made-plainly")
    assert all(word in note for word in ("doorway", "stairs", "ceiling"))


def test_a_download_is_read_as_it_was_bought(house, tmp_path):
    shutil.copytree(house, tmp_path / "pack" / "Models" / "GLB format")
    (tmp_path / "pack" / "Models" / "OBJ format").mkdir()
    (tmp_path / "pack" / "Models" / "OBJ format" / "other.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert uses(load_kit(tmp_path / "pack")[0]) == uses(load_kit(house)[0])


def test_corrections_survive_reading_the_folder_again(house, tmp_path):
    out = tmp_path / "kit"
    assert main(["kit", str(house), "--out", str(out)]) == 0
    with Image.open(out / "preview.png") as sheet:
        assert sheet.height > 800 and np.ptp(np.asarray(sheet)) > 200
    edit(out / "kit.json", "Crate", turn=90, weight=3)
    edit(out / "kit.json", "Painting", role="unused")
    edit(out / "kit.json", purposes={"barracks": ["9 crate"]})
    write_pieces(house, {"Barrel": block((0, 0.6), (0, 0.6), (0, 1))})
    assert main(["kit", str(house), "--out", str(out), "--no-preview"]) == 0

    kit = api.load_kit(out)
    assert (uses(kit)["Crate"].turn, uses(kit)["Crate"].weight, uses(kit)["Painting"].role) == (90, 3, "unused")
    assert "Barrel" in uses(kit) and kit.tiles.purposes == {"barracks": ("9 crate",)}
    assert not list(out.glob("*.new.*")) and "Painting" not in [
        one.name for one in api.build_dungeon("stronghold", kit).layout.used_props
    ]


def test_a_kit_file_among_its_pieces_corrects_them(house, tmp_path):
    main(["kit", str(house), "--out", str(tmp_path / "kit"), "--no-preview"])
    edit(tmp_path / "kit" / "kit.json", "Crate", weight=0)
    shutil.copyfile(tmp_path / "kit" / "kit.json", house / "kit.json")
    assert uses(load_kit(house)[0])["Crate"].weight == 0


def test_a_correction_that_cannot_work_is_explained(house, tmp_path, capsys):
    main(["kit", str(house), "--out", str(tmp_path), "--no-preview"])
    edit(tmp_path / "kit.json", "Crate", role="doorway")
    notes = api.build_dungeon("stronghold", tmp_path / "kit.json").notes
    assert any(note.code == "tile-refused" and "Crate" in note and "no way through" in note for note in notes)
    edit(tmp_path / "kit.json", "Wall", weight=0)
    assert main(["dungeon", "stronghold", "--kit", str(tmp_path / "kit.json"), "--out", str(tmp_path / "d")]) == 2
    assert "no wall in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("Wall", {"role": "wal"}, 'did you mean "wall"'),
        ("Wall", {"turn": 45}, "0, 90, 180 or 270"),
        ("Wall", {"name": "Floor"}, "twice"),
        (None, {"scale": -1}, '"scale" must be'),
        (None, {"purposes": {"hall": ["4"]}}, "write a thing"),
        (None, {"tiles": 3}, "list of objects"),
    ],
)
def test_a_bad_kit_file_names_its_fault(house, tmp_path, name, changes, cause):
    main(["kit", str(house), "--out", str(tmp_path), "--no-preview"])
    edit(tmp_path / "kit.json", name, **changes)
    with pytest.raises(InputError, match=cause):
        read_kit(tmp_path / "kit.json")


def test_the_bundled_file_is_what_its_folder_gives():
    assert uses(read_kit(resolve("greybox"))) == uses(load_kit(resolve("greybox").with_suffix(""))[0])


@pytest.mark.parametrize("folder", ["crypt", "outpost"])
def test_whole_rooms_are_not_taken_for_tiles(folder):
    assert load_kit(resolve(folder).with_suffix(""))[0].tiles is None


def test_a_solid_prop_is_no_room(tmp_path):
    shutil.copytree(shared("kits/kenney-modular-dungeon"), tmp_path, dirs_exist_ok=True)
    rooms = {module.name for module in load_kit(tmp_path)[0].modules}
    for pattern in ("pillar*", "rubble*", "table_long*", "box_stacked*"):
        for file in shared("kits/kaykit-dungeon").glob(pattern):
            shutil.copy(file, tmp_path)
    assert {module.name for module in load_kit(tmp_path)[0].modules} == rooms


@pytest.mark.parametrize("habit", [{"straddles": True}, {"has_doors": True}, {"straddles": True, "has_doors": True}])
@pytest.mark.parametrize("is_named", [True, False])
def test_rooms_with_doors_or_walls_astride_their_edge_have_connectors(tmp_path, habit, is_named):
    pieces = {"hall": room_piece(12, range(4), **habit), "cell": room_piece(8, [0, 2], **habit)}
    pieces["pillar"] = joined(block((-1, 1), (-1, 1), (0, 0.4)), block((-0.4, 0.4), (-0.4, 0.4), (0.4, 4)))
    kit, _ = load_kit(write_pieces(tmp_path / "rooms", pieces, is_named=is_named))
    places = sorted(
        sorted(np.round(one.position, 2).tolist() for one in room.connectors) for room in kit.of_role("room")
    )
    assert places == [[[-6, 0, 0], [0, -6, 0], [0, 6, 0], [6, 0, 0]], [[0, -4, 0], [0, 4, 0]]]

    (tmp_path / "graph.dot").write_text("graph { a [label=s]; c [label=t]; a -- b -- c }")
    for command in (
        ["kit", str(tmp_path / "rooms")],
        ["level", str(tmp_path / "graph.dot"), "--kit", str(tmp_path / "kit")],
    ):
        assert main([*command, "--out", str(tmp_path / command[0]), "--no-preview"]) == 0
    layout = api.open_result(tmp_path / "level" / "dungeon").layout
    unused = sum(len(one.module.connectors) for one in layout.placements[:3]) - 4
    assert len(layout.placements) == 3 + (unused if habit.get("has_doors") else 0)


def test_blocks_are_walls_and_floors_by_their_names_and_never_furniture(tmp_path):
    kit = api.load_kit(write_pieces(tmp_path, cube_pieces()))
    roles = {name: use.role for name, use in uses(kit).items() if use.weight}
    assert roles == {"wall": "wall", "wall-opening": "doorway", "floor": "floor", "barrel": "floor prop"}
    assert not {"floor", "doorway"} & set(" ".join(note.text for note in fitted(kit.tiles, Fit()).notes[1:]).split())


def test_of_two_doorways_that_as_high_as_the_wall_is_the_usual_one(tmp_path):
    pieces = {f"Wall_Door_{high}": pierced(4, high, 0.2, (1.4, 2.6), (0, 2.2)) for high in (3, 4)}
    own = uses(api.load_kit(write_pieces(tmp_path, pieces | {"Wall": block((0, 4), (-0.1, 0.1), (0, 4))})))
    assert own["Wall_Door_4"].weight > own["Wall_Door_3"].weight


def test_a_note_says_why_the_kits_only_doorway_is_not_used(tmp_path):
    pieces = house_pieces() | {"Wall_Door": pierced(3, 3, 0.2, (0.2, 1.4), (0, 2.2))}
    notes = fitted(api.load_kit(write_pieces(tmp_path, pieces)).tiles, Fit()).notes
    assert notes[-1].text == '"Wall_Door" is not used as a doorway. Its opening is too far from its middle.'
