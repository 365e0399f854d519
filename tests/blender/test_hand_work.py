"""What the artist does to a dungeon outlasts its being built again, and two dungeons never show in one place."""

import bpy  # isort: skip
import numpy as np
import pytest
from mathutils import Vector

from levelsmith.addon.designs import edits
from levelsmith.addon.designs.documents import drawing_of
from levelsmith.addon.scene.results import results_in
from support.designs import dungeon_of, followed
from support.scenes import top_collections

ops = bpy.ops.levelsmith


def props_in(room):
    own = (
        one
        for one in bpy.context.scene.objects
        if one.get("room") == room and one.instance_collection and "from" not in one
    )
    return sorted(own, key=lambda one: one.name)


def within(room, member):
    return np.array(bpy.data.objects[f"Room {room}"].matrix_basis.inverted() @ member.matrix_basis).round(3).tolist()


def add_statue(room):
    statue = bpy.data.objects.new("Statue", None)
    bpy.context.scene.collection.objects.link(statue)
    statue.location = bpy.data.objects[f"Room {room}"].matrix_basis @ Vector((1, 1, 0))
    return statue


def shown_dungeons():
    return [
        one.name for one, _ in results_in(bpy.context.scene, "dungeon") if not one.hide_viewport and not one.hide_render
    ]


@pytest.fixture(params=[None, "greybox"])
def drawing(settings, request):
    if request.param:
        ops.new_kit(template=request.param)
    ops.new_design()
    drawn = drawing_of(settings.design)
    for number in range(3):
        edits.add_room(drawn, (32 * number, 0))
        drawn.rooms[number].name = "barracks"
        drawn.rooms[number].modules = "" if request.param else "nave"
        if number:
            edits.add_passage(drawn, number - 1, number)
    followed()
    return drawn


def test_moved_deleted_and_added_props_go_with_their_room(drawing):
    moved, deleted, copied, *_ = props_in("3")
    moved.location.z += 0.4
    bpy.data.objects.remove(deleted)
    copy = copied.copy()
    copied.users_collection[0].objects.link(copy)
    copy.location.z += 0.7
    statue, count = add_statue("3"), len(props_in("3"))
    before = [within("3", one) for one in (moved, copy, statue)]
    for place in ((64, 40), (100, 40)):
        edits.move_room(drawing, 2, place)
        followed()
        assert abs(bpy.data.objects["Room 3"].location.x - place[0]) < 5
        assert np.allclose([within("3", one) for one in (moved, copy, statue)], before, atol=0.01)
    is_tiled = bpy.context.scene.levelsmith.kit is not None
    # A room of tiles is furnished anew when its doors change.
    assert (is_tiled or len(props_in("3")) == count) and len(shown_dungeons()) == 1


def test_a_deleted_prop_stays_deleted_through_edits_elsewhere(drawing):
    names = {one.name for one in props_in("1")[1:]}
    bpy.data.objects.remove(props_in("1")[0])
    edits.add_passage(drawing, 2, edits.add_room(drawing, (96, 0)))
    followed()
    ops.generate_dungeon()
    assert {one.name for one in props_in("1")} == names


def test_props_and_lamps_that_were_altered_stay_so_when_their_room_is_furnished_anew(drawing):
    marked, swapped, *_ = props = props_in("2")
    for prop in props:
        prop["loot"] = 3
    swapped.instance_collection = own = bpy.data.collections.new("Own")
    lamp = next(one for one in bpy.context.scene.objects if one.type == "LIGHT")
    lamp.data = lamp.data.copy()
    edits.add_passage(drawing, 1, edits.add_room(drawing, (32, 32)))
    followed()
    ops.generate_dungeon()
    assert set(props) <= set(bpy.context.scene.objects) and marked["loot"] == 3 and swapped.instance_collection == own
    assert lamp.data.users == 1


def test_work_in_a_room_that_is_deleted_is_kept_and_said(drawing, settings):
    moved, statue = props_in("3")[0], add_statue("3")
    moved.location.z += 0.4
    places = [tuple(one.location) for one in (moved, statue)]
    edits.delete_room(drawing, 2)
    followed()
    assert [tuple(one.location) for one in (moved, statue)] == places and props_in("3") == [moved]
    assert any('"Statue"' in note and "is gone" in note for note in dungeon_of(settings.design)[1].notes)


def test_what_stood_there_before_the_dungeon_is_never_moved(settings):
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1))
    cube = bpy.context.object
    ops.new_design()
    drawing = drawing_of(settings.design)
    edits.add_room(drawing, (0, 0))
    followed()
    edits.move_room(drawing, 0, (40, 0))
    followed()
    assert tuple(cube.location) == (0, 0, 1) and bpy.data.objects["Room 1"].location.x > 30


def test_a_real_room_that_must_change_is_hidden_and_kept(settings):
    settings.graph_kind = "FILE"
    ops.generate_dungeon()
    ops.make_dungeon_real()
    room = bpy.data.objects["Room well"]
    ops.open_design(source="CHOSEN")
    well = next(one for one in drawing_of(settings.design).rooms if one.id == "well")
    well.modules = "cell" if room["module"] != "cell" else "chamber"
    followed()
    assert room.name == "Old Room well" and room.children and all(one.hide_viewport for one in room.children)
    assert bpy.data.objects["Room well"]["module"] == well.modules and bpy.data.objects["Room gate"].children


@pytest.mark.parametrize("button", ["generate_dungeon", "roll_dungeon"])
def test_the_buttons_keep_hand_work_in_one_dungeon(settings, button):
    settings.graph_kind = "FILE"
    ops.generate_dungeon()
    room = max(("hall", "chapel", "library"), key=lambda one: len(props_in(one)))
    moved, deleted, *_ = props_in(room)
    key, module = deleted["levelsmith_key"], bpy.data.objects[f"Room {room}"]["module"]
    bpy.data.objects.remove(deleted)
    moved.location.z += 0.3
    statue = add_statue(room)
    before = [within(room, one) for one in (moved, statue)]
    getattr(ops, button)()
    assert top_collections() == ["stronghold Dungeon"] and bpy.data.objects[f"Room {room}"]["module"] == module
    assert np.allclose([within(room, one) for one in (moved, statue)], before, atol=0.01)
    assert not any(one.get("levelsmith_key") == key for one in bpy.context.scene.objects)


def test_a_dungeon_that_was_deleted_by_hand_is_built_whole(settings):
    ops.generate_dungeon()
    count = len(bpy.context.scene.objects)
    bpy.data.batch_remove(list(bpy.context.scene.objects))
    ops.generate_dungeon()
    assert len(bpy.context.scene.objects) == count


def test_another_dungeon_in_the_same_place_hides_the_first_and_says_so(settings):
    settings.random_graph.rooms = 6
    ops.generate_dungeon()
    settings.graph_kind = "FILE"
    ops.generate_dungeon()
    assert shown_dungeons() == ["stronghold Dungeon"] and len(top_collections()) == 2
    assert '"random Dungeon" stood in the same place' in results_in(bpy.context.scene)[-1][1].notes[0]
    settings.graph_kind = "RANDOM"
    ops.generate_dungeon()
    assert shown_dungeons() == ["random Dungeon"] and len(top_collections()) == 2


def test_a_dungeon_that_is_marked_keep_is_never_changed(settings):
    settings.graph_kind = "FILE"
    ops.generate_dungeon()
    kept = results_in(bpy.context.scene)[0][0]
    kept.levelsmith_keep = True
    before = {one.name: tuple(one.location) for one in kept.all_objects}
    ops.roll_dungeon()
    assert {one.name: tuple(one.location) for one in kept.all_objects} == before and kept.name not in shown_dungeons()
