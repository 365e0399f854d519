"""Kits of tiles and plans, from the panel's operators."""

import json

import bpy
import numpy as np
import pytest
import shapely

from levelsmith import api
from levelsmith.addon.dungeons.thumbnails import icon_of
from levelsmith.addon.jobs.child_blender import find_blender
from levelsmith.addon.scene.results import record_of, results_in
from levelsmith.engine.commands.cli import main
from support.data import shared
from support.exports import baked

ops = bpy.ops.levelsmith
FINISHED = {"FINISHED"}
PIECES = {
    "Wall": [((-2, -0.2, 0), (2, 0.2, 4))],
    "Floor": [((-2, -2, -0.1), (2, 2, 0))],
    "Arch/Way": [((-2, -0.2, 0), (-1, 0.2, 4)), ((1, -0.2, 0), (2, 0.2, 4)), ((-1, -0.2, 3), (1, 0.2, 4))],
    "Crate": [((-0.4, -0.4, 0), (0.4, 0.4, 0.8))],
}


def add_piece(collection, name, at=(0, 0, 0)):
    points, faces = [], []
    for low, high in PIECES[name]:
        quads = (0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)
        faces += [[len(points) + corner for corner in quad] for quad in quads]
        points += [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    member = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    member.data.from_pydata(points, [], faces)
    member.data.materials.append(bpy.data.materials.get("Artist's Stone") or bpy.data.materials.new("Artist's Stone"))
    member.location = at
    collection.objects.link(member)
    return member


def drawn_meshes():
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return [
        (one.object.original, one.parent.original.name)
        for one in instances
        if one.is_instance and one.object.type == "MESH"
    ]


def sample_names(kit):
    return {member.name for member in kit.objects[0].instance_collection.all_objects}


def dungeon():
    return results_in(bpy.context.scene, "dungeon")[-1][0]


@pytest.fixture
def greybox(settings):
    assert ops.new_kit(template="greybox") == FINISHED
    settings.graph_kind = "FILE"
    return settings.kit


@pytest.fixture
def own_pieces():
    """One is a collection, and the others are objects that stand side by side."""
    parent, walls = bpy.data.collections.new("Mine"), bpy.data.collections.new("Wall")
    bpy.context.scene.collection.children.link(parent)
    parent.children.link(walls)
    add_piece(walls, "Wall")
    for number, name in enumerate(list(PIECES)[1:], 1):
        add_piece(parent, name, (10 * number, 5, 0))
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["Mine"]
    return parent


def test_a_correction_changes_the_sample_room_and_outlasts_the_file_and_a_new_reading(settings, greybox, tmp_path):
    tiles = greybox.levelsmith_tiles
    assert tiles.tiles["doorway"].role == "doorway" and all(tile.thumbnail for tile in tiles.tiles)
    icon_of(tiles.tiles["wall"].thumbnail)
    assert any(name.startswith("bed") for name in sample_names(greybox))
    before = tiles.tiles["chest"].thumbnail
    tiles.tiles["bed"].role, tiles.tiles["chest"].turn, tiles.purposes["barracks"].gets = "unused", "180", "2 coffin"
    assert ops.sample_kit() == FINISHED
    assert {name.split()[0] for name in sample_names(greybox)} & {"bed", "coffin"} == {"coffin"}
    assert tiles.tiles["chest"].thumbnail != before

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert ops.read_kit_again() == ops.save_kit(filepath=str(tmp_path / "mine.json")) == FINISHED
    saved = api.load_kit(tmp_path / "mine.json").tiles
    assert {tile.name for tile in saved.tiles if tile.use != tile.guess} == {"bed", "chest"}
    assert saved.purposes == {"barracks": ("2 coffin",)}
    assert [one.name for one in bpy.context.scene.collection.children] == ["greybox Kit"]


def test_tiles_are_instances_and_another_kit_takes_their_place(settings, greybox):
    assert ops.generate_dungeon() == FINISHED
    rooms = {one["node"]: one["module"] for one in dungeon().all_objects if "node" in one}
    shown = [member for member, owner in drawn_meshes() if "Sample" not in owner]
    assert len(shown) > 600 and len({member.data for member in shown}) < 60
    assert not any(member.name.startswith("ceiling") for member in shown)
    ops.show_ceilings()
    assert sum(member.name.startswith("ceiling") for member, _ in drawn_meshes()) > 150

    holders = sum(one.name.startswith("Module rect") for one in bpy.data.collections)
    assert ops.load_kit(filepath=str(shared("kits/kenney-mini-arena/wall.glb"))) == ops.generate_dungeon() == FINISHED
    assert len(results_in(bpy.context.scene, "dungeon")) == 1
    assert {one["node"]: one["module"] for one in dungeon().all_objects if "node" in one} == rooms
    assert sum(one.name.startswith("Module rect") for one in bpy.data.collections) <= holders + 2


def test_a_pinned_room_goes_to_the_nearest_cell_and_the_scene_exports(settings, greybox, tmp_path):
    (tmp_path / "g.dot").write_text("graph { a [label=s]; b [label=k]; c [label=t]; a -- b; a -- c [label=k] }")
    settings.graph_file, settings.export_folder = str(tmp_path / "g.dot"), str(tmp_path)
    ops.generate_dungeon()
    room = bpy.data.objects["Room b"]
    room["levelsmith_pinned"], wanted = True, np.array(room.location) + np.array([40, 0, 0])
    room.location.x += 41.3
    assert ops.roll_dungeon() == FINISHED
    assert list(bpy.data.objects["Room b"].location) == pytest.approx(wanted)

    settings.level_folder = str(tmp_path / "levels")
    bpy.context.scene.levelsmith_story.pictures.look = "flat"
    assert ops.build_level() == ops.export_level() == FINISHED
    for meshes in ("drawn", "collision"):
        shut, opened = baked(tmp_path / "g", meshes, [], ["Small key lock c"])
        assert "room_b_spot" in shut and "room_c_spot" in opened - shut
    assert api.open_result(tmp_path / "levels" / "g" / "dungeon").layout.tiles


def test_collections_work_as_a_folder_does_with_the_artists_own_materials(settings, own_pieces):
    assert ops.make_kit() == FINISHED
    tiles = settings.kit.levelsmith_tiles.tiles
    assert {tile.name: tile.role for tile in tiles} == {
        "Wall": "wall",
        "Floor": "floor",
        "Arch/Way": "doorway",
        "Crate": "floor prop",
    }
    tiles["Crate"].weight = 2
    bpy.data.objects["Wall"].scale.z = bpy.data.objects["Arch/Way"].scale.z = 1.25
    assert ops.read_kit_again() == FINISHED and settings.kit.levelsmith_tiles.tiles["Crate"].weight == 2
    settings.random_graph.rooms = 3
    assert ops.generate_dungeon() == FINISHED and "× 5 m" in record_of(dungeon()).summary[2]
    walls = [member for member, _ in drawn_meshes() if member.name.startswith("Wall")]
    assert {member.data.materials[0] for member in walls} == {bpy.data.materials["Artist's Stone"]}


@pytest.mark.parametrize("source", ["library", "fbx"])
def test_so_do_asset_libraries_and_fbx_files_from_the_command_line(own_pieces, tmp_path, source):
    (folder := tmp_path / source).mkdir()
    for member in own_pieces.all_objects:
        if source == "library":
            member.asset_mark()
            continue
        member.location = 0, 0, 0
        bpy.context.view_layer.update()
        for other in own_pieces.all_objects:
            other.select_set(other == member)
        bpy.ops.export_scene.fbx(filepath=str(folder / f"{bpy.path.clean_name(member.name)}.fbx"), use_selection=True)
    if source == "library":
        bpy.context.scene.collection.objects.link(bpy.data.objects.new("No asset", bpy.data.meshes["Crate"]))
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "pieces.blend"))
    assert main(["kit", str(folder), "--out", str(tmp_path / "kit"), "--no-preview"], find_blender()) == 0
    (tmp_path / "kit").rename(tmp_path / "moved")
    kit = api.load_kit(tmp_path / "moved")
    assert sorted(tile.use.role for tile in kit.tiles.tiles) == ["doorway", "floor", "floor prop", "wall"]
    assert api.build_dungeon("stronghold", kit).layout.kit.grid == pytest.approx((4, 4))


@pytest.mark.parametrize(
    "command", [["kit", "greybox"], ["dungeon", "museum"], ["dungeon", "random", "--rooms", "3", "--kit", "greybox"]]
)
def test_the_command_lines_scene_has_its_tiles(command, tmp_path):
    assert main([*command, "--out", str(tmp_path), "--blend", "--no-preview"], find_blender()) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert sum(member.name.startswith("wall") for member, _ in drawn_meshes()) > 10


def test_a_traced_plan_is_split_corrected_named_locked_and_built(settings, tmp_path):
    settings.plan, settings.map.scale = str(shared("plans/flat1.png")), 0.0143
    assert ops.trace_plan() == FINISHED
    # The marks go where the map is now.
    settings.map_object.location.x = 100
    assert ops.find_rooms() == FINISHED

    def marks(kind):
        return [one for one in bpy.context.scene.objects if one.levelsmith_mark.kind == kind]

    def nearest(kind, x, y):
        return min(
            marks(kind), key=lambda one: np.hypot(one.location.x - 100 - 0.0143 * x, one.location.y - 0.0143 * y)
        )

    assert [len(marks(kind)) for kind in ("room", "door", "window")] == [5, 5, 7] and settings.graph_kind == "PLAN"
    nearest("room", 380, 420).name, nearest("room", 380, 420).levelsmith_mark.label = "Bedroom", "goal"
    nearest("room", 760, 440).levelsmith_mark.label, nearest("door", 460, 310).levelsmith_mark.label = "key", "lock"
    bpy.data.objects.remove(nearest("door", 600, 370))
    assert ops.find_rooms() == FINISHED and len(results_in(bpy.context.scene, "rooms")) == 1
    assert len(marks("room")) == 4 and "Bedroom" in bpy.data.objects
    bpy.context.scene.cursor.location = 100 + 0.0143 * 600, 0.0143 * 371, 0
    assert ops.add_opening(kind="door") == ops.find_rooms() == FINISHED and len(marks("room")) == 5

    assert ops.generate_dungeon() == FINISHED
    document = json.loads(dungeon()["levelsmith_layout"])
    assert "Bedroom" in [node.get("name") for node in document["graph"]["nodes"]] and document["bounds"][0][0] > 100
    assert [edge["labels"] for edge in document["edges"]].count(["lock", "lock"]) == 1
    assert ops.new_kit(template="greybox") == ops.generate_dungeon() == FINISHED
    assert (
        len(results_in(bpy.context.scene, "dungeon")) == 1 and record_of(dungeon()).summary[0] == "5 rooms, 4 passages"
    )


def test_a_maps_walls_are_a_building_with_uvs(settings):
    settings.plan, settings.map.scale = str(shared("plans/flat1.png")), 0.0143
    assert ops.trace_plan() == ops.build_walls() == FINISHED
    walls, floor, ceiling = (bpy.data.objects[name] for name in ("flat1 Walls", "flat1 Floor", "Ceiling of flat1"))

    def first_hit(x, y):
        return round(walls.ray_cast((0.0143 * x, 0.0143 * y, -1), (0, 0, 1))[1].z, 2)

    assert [first_hit(*at) for at in ((461, 311), (1053, 322), (458, 63))] == [2.16, 2.16, 0]
    assert (
        ceiling.hide_viewport and shapely.multipoints([one.co[:2] for one in floor.data.vertices]).convex_hull.area > 72
    )
    side = max(walls.data.polygons, key=lambda face: face.area * (abs(face.normal.z) < 0.1))
    assert shapely.Polygon(
        [walls.data.uv_layers[0].uv[loop].vector for loop in side.loop_indices]
    ).area == pytest.approx(side.area, 1e-3)
