"""Finding the floor of level geometry. Its tours are checked with ray casts, in tests/blender."""

import numpy as np
import pytest
import shapely
import trimesh

from levelsmith.engine.commands.cli import main
from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.geometry.columns import columns_of
from levelsmith.engine.maps.geometry.floors import find_floors
from levelsmith.engine.maps.geometry.settings import FloorSettings
from levelsmith.engine.meshes.loading import read_triangles
from levelsmith.engine.progress import silent
from levelsmith.engine.results import read_result
from levelsmith.engine.tours.settings import TourSettings
from levelsmith.engine.tours.tour import plan_tour
from support.data import shared
from support.levels import block, house, quad, room, slab, turned, wall, walls, write_level


def plan_of(floors):
    return shapely.union_all([layer.floor for layer in floors.map.layers])


def crosses(level, **settings):
    """Whether the east end of a room is reached from its west end."""
    return plan_of(find_floors(level, FloorSettings(**settings), start=(1, 3, 0))).bounds[2] > 11


def ramp(degrees):
    top = 4 + 1 / np.tan(np.radians(degrees))
    return room(quad((4, 0, 0), (top, 0, 1), (top, 6, 1), (4, 6, 0)), slab(top, 0, 12, 6, 1))


@pytest.mark.parametrize("seed", range(8))
def test_every_point_of_every_triangle_is_inside_a_span(seed):
    chance = np.random.default_rng(seed)
    triangles = chance.uniform(-4, 4, (60, 1, 3)) + chance.normal(0, 1, (60, 3, 3)) * chance.choice(
        [0, 0.01, 2], (60, 1, 3)
    )
    triangles = turned(triangles, 90 * seed + 17 * (seed > 3))
    triangles = triangles[np.linalg.norm(np.cross(*np.diff(triangles, axis=1).transpose(1, 0, 2)), axis=1) > 1e-6]
    columns = columns_of(triangles, FloorSettings(), silent)
    points = (chance.dirichlet([0.5] * 3, (len(triangles), 300)) @ triangles).reshape(-1, 3)
    ticks = np.rint((points[:, 2] - columns.base) / columns.tick).astype(int)
    nudged = (points[:, 0] + 1j * points[:, 1] + nudge for nudge in 1e-5 * np.array([0, 1, 1j, -1, -1j]))
    assert np.any([columns.is_solid(columns.grid.numbers(at), ticks - 1, ticks + 1) for at in nudged], axis=0).all()


def test_a_doorway_in_long_slanted_triangles_is_open():
    posts = [
        [(6, 0, 0), (6, 2.5, 0), (6, 0, 3)],
        [(6, 6, 0), (6, 3.5, 0), (6, 6, 3)],
        [(6, 0, 3), (6, 3, 2.4), (6, 6, 3)],
    ]
    assert crosses(room(np.array(posts, float)))


@pytest.mark.parametrize(
    ("passable", "blocked", "remedy"),
    [
        (room(block(6, 0, 0, 12, 6, 0.44)), room(block(6, 0, 0, 12, 6, 0.5)), {"step_height": 0.55}),
        (room(block(6, 0, 1.85, 7, 6, 3)), room(block(6, 0, 1.7, 7, 6, 3)), {"headroom": 1.65}),
        (ramp(49), ramp(55), {"slope": 60}),
        (
            room(wall(6, 0, 6, 2), wall(6, 2.75, 6, 6)),
            room(wall(6, 0, 6, 2), wall(6, 2.5, 6, 6)),
            {"cell": 0.02, "headroom": 1, "eye_height": 0.9, "step_height": 0.2},
        ),
    ],
)
def test_steps_ceilings_slopes_and_gaps(passable, blocked, remedy):
    assert crosses(passable) and not crosses(blocked) and crosses(blocked, **remedy)


def test_planks_are_walked_and_a_trench_is_not():
    def bridge(gap):
        planks = [slab(x, 0, x + 0.3, 6, 0) for x in np.arange(0, 12, 0.3 + gap)]
        return np.concatenate([walls(0, 0, 12, 6), *planks])

    assert crosses(bridge(0.12)) and not crosses(np.concatenate([slab(0, 0, 5, 6, 0), slab(5.4, 0, 12, 6, 0)]))


def test_narrow_ledges_are_no_stair():
    assert not crosses(room(*(block(6 + 0.06 * step, 0, 0, 12, 6, 0.3 * (step + 1)) for step in range(6))))


def test_a_low_table_stops_feet_but_not_eyes():
    def tour(height):
        floors = find_floors(room(block(4, 0, 0, 5, 4.5, height)))
        assert not plan_of(floors).intersects(shapely.box(4, 0, 5, 4.5))
        return plan_tour(floors.map, TourSettings(start=(1, 1)))

    assert tour(1.0).length == 0 and tour(1.7).length > 4


def test_doubled_flipped_and_overlapping_faces_change_nothing():
    level = house()
    messy = np.concatenate([level[:, ::-1], level, slab(1, 1, 6, 3, 0), np.zeros((3, 3, 3))])
    assert plan_of(find_floors(messy)).equals(plan_of(find_floors(level)))


def test_a_sealed_room_is_shown_and_a_roof_is_not():
    floors = find_floors(house())
    ((patch, height),) = floors.unreached
    assert height == pytest.approx(3) and shapely.box(12, 0, 16, 4).covers(patch) and patch.area > 10
    assert "cannot be walked to" in floors.notes[0]
    assert plan_of(find_floors(house(), start=(14, 2, 4.6))).symmetric_difference(patch).area < 0.5


def test_solid_buildings_and_their_roofs_are_not_floor():
    hut = [
        wall(0, 0, 8, 0),
        wall(8, 0, 8, 8),
        wall(8, 8, 0, 8),
        wall(0, 8, 0, 1.2),
        block(-0.5, -0.5, 3, 8.5, 8.5, 3.2),
    ]
    floors = find_floors(np.concatenate([slab(-20, -20, 20, 20, 0), block(-17, -17, 0, -3, -3, 5), *hut]))
    assert floors.area > 1300 and floors.unreached == []


def test_a_room_made_of_one_cube_is_toured_inside():
    (layer,) = find_floors(block(0, 0, 0, 6, 6, 3)).map.layers
    assert layer.band[1] < 0.1


def test_a_terrace_without_stairs_is_shown():
    ((_, height),) = find_floors(room(block(0, 0, 0, 4, 6, 2.2), walls(0, 0, 12, 6, 0, 6))).unreached
    assert height == pytest.approx(2.2)


def test_a_gallery_without_stairs_is_shown():
    ((patch, height),) = find_floors(room(slab(0, 0, 4, 6, 2.2))).unreached
    assert height == pytest.approx(2.2) and patch.area > 15


@pytest.mark.parametrize(
    ("level", "options", "complaint"),
    [
        (house() / 100, [], "check its scale"),
        (house() * 100, [], "0.01 for centimetres"),
        (house() / 0.0254, [], "0.0254 for inches"),
        (slab(0, 0, 5000, 5000, 0), [], "too large"),
        (np.concatenate([house(), slab(0, 0, 1, 1, 9000)]), [], "leave out the sky"),
        (house(), ["--start=40,40"], "no room to stand at 40, 40; choose a start such as"),
        (house(), ["--end=14,2,3"], "cannot be walked to"),
        (house(), ["--cell=0.001"], "cell size must be"),
        (house(), ["--eye-height=2"], "under the headroom"),
    ],
)
def test_refusals_say_what_to_change(level, options, complaint, tmp_path, capsys):
    assert (
        main(["tour", str(write_level(level, tmp_path / "level.glb")), "--out", str(tmp_path / "out"), *options]) == 2
    )
    assert complaint in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_file_with_any_name_is_read_and_damaged_ones_are_named(tmp_path, capsys):
    path = write_level(house(), tmp_path / "level.gltf").rename(tmp_path / "Étage un.GLTF")
    assert main(["tour", str(path), "--out", str(tmp_path), "--walk"]) == 0
    assert (
        read_result(tmp_path)["area"] == pytest.approx(find_floors(house()).area, rel=1e-2)
        and (tmp_path / "heat.png").is_file()
    )
    next(tmp_path.glob("*.bin")).unlink()
    assert main(["tour", str(path), "--out", str(tmp_path)]) == 2 and ".bin' beside it" in capsys.readouterr().err
    (tmp_path / "bad.glb").write_bytes(b"glTF and no more")
    assert main(["tour", str(tmp_path / "bad.glb"), "--out", str(tmp_path)]) == 2
    assert "bad.glb cannot be read as glTF" in capsys.readouterr().err


def test_a_level_with_heights_is_no_flat_map():
    with pytest.raises(InputError, match="takes a flat map"):
        _ = find_floors(room()).map.floor


def hut(x=0, y=0):
    """Sealed, with 8 by 6 m inside."""
    parts = [(-0.3, -0.3, -0.3, 8.3, 6.3, 0), (-0.3, -0.3, 3, 8.3, 6.3, 3.3), (-0.3, -0.3, 0, 0, 6.3, 3)]
    parts += [(8, -0.3, 0, 8.3, 6.3, 3), (0, -0.3, 0, 8, 0, 3), (0, 6, 0, 8, 6.3, 3)]
    return np.concatenate([block(*part) for part in parts]) + np.array([x, y, 0])


SURROUNDINGS = {
    "a sky box": lambda: block(-900, -900, -900, 900, 900, 900)[:, ::-1],
    "a sky box that faces out": lambda: block(-40, -40, -10, 40, 40, 30),
    "a sky box that it stands on": lambda: block(-60, -60, -0.3, 60, 60, 60)[:, ::-1],
    "a sky sphere": lambda: np.array(trimesh.creation.icosphere(3, 400).triangles),
    "a sky of slabs": lambda: (hut() - (4, 3, 1.5)) * 20,
    "a ground plane": lambda: slab(-40, -40, 40, 40, -0.1),
    "ground under a sky": lambda: np.concatenate([slab(-40, -40, 40, 40, -0.1), block(-99, -99, -99, 99, 99, 99)]),
    "thick slabs that touch": lambda: np.concatenate([block(9 + n, 0, z, 19, 20, z + 3) for n, z in enumerate((0, 3))]),
}


@pytest.mark.parametrize("name", SURROUNDINGS)
def test_what_only_surrounds_a_level_is_not_its_floor(name):
    floors = find_floors(np.concatenate([hut(), SURROUNDINGS[name]()]), FloorSettings(cell=0.15))
    assert floors.map.bounds == pytest.approx((0, 0, 8, 6), abs=0.6) and floors.notes


def test_what_surrounds_it_can_still_be_toured():
    for name, start in (("a sky box that faces out", (20, 20, -10)), ("a ground plane", (20, 20, 0))):
        assert (
            find_floors(np.concatenate([hut(), SURROUNDINGS[name]()]), FloorSettings(cell=0.2), start=start).area > 6000
        )


@pytest.mark.parametrize(
    "level",
    [
        [slab(-40, -40, 40, 40, 0), block(0, 0, 0, 20, 20, 5)],
        [
            slab(-40, -40, 40, 40, 0),
            hut(),
            *(block(x, y, 0, x + 7, y + 7, 4) for x in (-30, -15, 15) for y in (-20, 20)),
        ],
        [block(-40, -40, 0, 40, 40, 30)[:, ::-1], block(0, 0, 0, 3, 3, 3)],
    ],
    ids=["a square with a block", "a village", "a hangar"],
)
def test_open_ground_is_the_floor_where_nothing_else_is(level):
    assert find_floors(np.concatenate(level), FloorSettings(cell=0.2)).area > 5000


def test_the_floor_of_a_real_level_is_where_it_is_played():
    assert find_floors(read_triangles(shared("levels/complex.obj")) / 8, FloorSettings(cell=0.15)).map.bounds[3] < 20
    # Under this one lies a larger slab of rock, at -9 m.
    layers = find_floors(read_triangles(shared("levels/lqdm2.glb")), FloorSettings(cell=0.12)).map.layers
    assert min(layer.band[0] for layer in layers) > -7
