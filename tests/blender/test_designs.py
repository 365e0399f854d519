"""The design editor and Live, on real Blender data. tests/packaging/draw_in_window.py has the mouse and panels."""

import json
import random
import shutil
import time

import bpy
import pytest
import shapely

from levelsmith.addon.designs import edits, live
from levelsmith.addon.designs.documents import design_in, drawing_of
from levelsmith.addon.scene.plan_marks import mark_of, marks_collection
from levelsmith.addon.scene.results import results_in
from levelsmith.engine.dungeons.graphs.node_link import graph_document
from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.model.labels import Key
from levelsmith.engine.templates import resolve
from support.data import shared
from support.designs import dungeon_of, followed, random_edit, rooms_in_scene
from support.plans import HOUSE
from support.samples import STORED
from support.scenes import top_collections

ops = bpy.ops.levelsmith


@pytest.fixture
def drawing(settings):
    """Four rooms in a row, built."""
    ops.new_design()
    drawn = drawing_of(settings.design)
    for number in range(4):
        edits.add_room(drawn, (28 * number, 0))
        if number:
            edits.add_passage(drawn, number - 1, number)
    drawn.rooms[3].is_goal = True
    followed()
    return drawn


def without_positions(design):
    document = graph_document(design, is_whole=True)
    nodes = (node if isinstance(node, dict) else {"id": node} for node in document["nodes"])
    return [{key: value for key, value in node.items() if key != "position"} for node in nodes], document["edges"]


def test_the_proof_and_the_dungeon_follow_each_edit(drawing, settings):
    before = rooms_in_scene(settings.design)
    assert len(before) == 4 and live.session.review.solution == [1, 2, 3, 4]
    edits.select(drawing, passage=1)
    ops.lock_passage(kind="item")
    followed()
    assert not live.session.review.solvable and drawing.awaited_key == "I1"
    assert [[one.id for one in note.about] for note in live.session.review.advice if note.code == "out-of-reach"] == [
        [3, 4]
    ]
    edits.add_passage(drawing, 1, room := edits.add_room(drawing, (28, 28)))
    edits.add_key(drawing, drawing.rooms[room], Key("I1"))
    followed()
    assert live.session.review.solution == [1, 2, 5, 2, 3, 4] and not drawing.awaited_key
    after = rooms_in_scene(settings.design)
    assert after.pop("5") and after == before and top_collections() == ["Level Dungeon"]


def test_with_live_off_only_the_proof_follows_until_generate(drawing, settings):
    before, settings.following.live = rooms_in_scene(settings.design), False
    edits.add_passage(drawing, 0, edits.add_room(drawing, (0, 28)))
    followed()
    assert [note.code for note in live.session.review.advice] == ["empty-dead-end"]
    assert rooms_in_scene(settings.design) == before
    ops.generate_dungeon()
    after = rooms_in_scene(settings.design)
    assert after.pop("5") and after == before


def test_a_newer_edit_drops_an_older_one_and_keeps_the_worker(drawing, settings):
    worker = live.session.runner.worker
    for number in range(300):
        edits.add_passage(
            drawing, len(drawing.rooms) - 1, edits.add_room(drawing, (30 * (number % 17), 30 + 30 * (number // 17)))
        )
    live.session.tick()
    dropped = live.session.runner.folder
    while not live.session.runner.has_started:
        live.session.runner.finished()
        time.sleep(0.005)
    while len(drawing.rooms) > 3:
        edits.delete_room(drawing, len(drawing.rooms) - 1)
    followed()
    assert live.session.runner.worker is worker and worker.poll() is None and not dropped.exists()
    assert len(rooms_in_scene(settings.design)) == 3


def test_an_edit_that_cannot_be_built_says_why_and_leaves_the_dungeon(drawing, settings):
    before = rooms_in_scene(settings.design)
    drawing.rooms[1].modules = "ballroom"
    followed()
    assert '"ballroom", which is not a room of the kit' in live.session.failure and live.session.review.solvable
    assert rooms_in_scene(settings.design) == before
    drawing.rooms[1].modules = "great-hall"
    followed()
    assert not live.session.failure and rooms_in_scene(settings.design)["2"][0] == "great-hall"


@pytest.mark.parametrize("kit", [None, "greybox"])
def test_after_any_edits_the_scene_is_what_the_layout_says(settings, kit):
    if kit:
        ops.new_kit(template=kit)
    settings.random_graph.rooms = 10
    ops.open_design(source="RANDOM")
    rng = random.Random(3)
    for _ in range(12):
        random_edit(drawing_of(settings.design), rng, 10)
        followed()
        assert not live.session.failure
    dungeon, _ = dungeon_of(settings.design)
    stored = json.loads(dungeon["levelsmith_layout"])

    def places(items):
        return sorted((name, *(round(part, 1) + 0.0 for part in at)) for name, at in items)

    modules = [one for one in dungeon.all_objects if "module" in one]
    assert places((one["module"], one.location) for one in modules) == places(
        (one["module"], [row[3] for row in one["matrix"][:3]]) for one in stored["placements"]
    )
    props = [one for one in dungeon.all_objects if "tag" in one and one.instance_collection]
    assert sorted(one.instance_collection.name for one in props) == sorted(
        f"Module {one['prop']}" for one in stored["props"] if one["prop"]
    )
    assert sum(len(one.instance_collection.objects) for one in modules if kit) == sum(
        len(one["placements"]) for one in stored.get("tiles", ())
    )


def test_changing_the_kit_keeps_the_design(drawing, settings):
    ops.new_kit(template="greybox")
    followed()
    rooms = rooms_in_scene(settings.design)
    assert all("x" in module for module, _ in rooms.values()) and len(results_in(bpy.context.scene, "dungeon")) == 1
    assert all(abs(matrix[0][3] - 28 * (int(node) - 1)) < 8 for node, (_, matrix) in rooms.items())


def test_a_built_graph_opens_with_its_dungeon_where_it_is(settings):
    settings.graph_kind = "FILE"
    ops.generate_dungeon()
    before = {one["node"]: tuple(one.location) for one in bpy.context.scene.objects if "node" in one}
    ops.open_design(source="CHOSEN")
    drawing = drawing_of(settings.design)
    edits.add_passage(drawing, 0, edits.add_room(drawing, (150, 150)))
    followed()
    after = {one["node"]: tuple(one.location) for one in bpy.context.scene.objects if "node" in one}
    assert after.pop("1") and after == before and len(top_collections()) == 1


@pytest.mark.parametrize(
    "name", ["level-graphs/LoZ_1.dot", "level-graphs/edgar-17.json", "awkward/graphml-mixed-directions.graphml"]
)
def test_a_file_opens_and_saves_back_with_nothing_lost(name, settings, tmp_path):
    path = tmp_path / shared(name).name
    shutil.copyfile(shared(name), path)
    ops.open_design_file(filepath=str(path))
    ops.save_design()
    ops.save_design()
    assert without_positions(load_graph(path)) == without_positions(load_graph(shared(name)))
    copies = [one.read_bytes() for one in tmp_path.iterdir() if one != path]
    assert copies == ([] if path.suffix == ".json" else [shared(name).read_bytes()])
    path.write_text(changed := path.read_text(encoding="utf-8") + "\n", encoding="utf-8")
    ops.save_design()
    assert changed in [one.read_text(encoding="utf-8") for one in tmp_path.glob("*-before*")]


def test_a_plans_file_keeps_its_walls_and_is_never_saved_over(settings, tmp_path):
    (path := tmp_path / "house.json").write_text(shapely.to_geojson(HOUSE), encoding="utf-8")
    ops.open_design_file(filepath=str(path))
    before = rooms_in_scene(settings.design)
    drawing_of(settings.design).rooms[0].name = "parlour"
    followed()
    assert rooms_in_scene(settings.design) == before
    with pytest.raises(RuntimeError, match="use Save As"):
        ops.save_design()


def test_choosing_another_design_shows_its_dungeon_and_leaves_the_others_props(drawing, settings):
    first = settings.design
    ops.new_design()
    edits.add_room(drawing_of(settings.design), (28, 0))
    followed()
    second = dungeon_of(settings.design)[0]
    bpy.ops.object.empty_add(location=(28, 0, 0))
    statue, settings.design = bpy.context.object, first
    assert second.hide_viewport and not dungeon_of(first)[0].hide_viewport
    edits.move_room(drawing, 1, (28, 40))
    followed()
    assert tuple(statue.location) == (28, 0, 0)


def test_a_design_outlasts_its_blend_and_its_dungeon_is_left_alone(drawing, settings, tmp_path):
    design, before = design_in(settings.design), rooms_in_scene(settings.design)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    followed()
    again = bpy.context.scene.levelsmith.design
    assert design_in(again) == design and rooms_in_scene(again) == before and live.session.review.solvable


def test_a_stored_design_opens_and_goes_on_with_its_hand_work():
    bpy.ops.wm.open_mainfile(filepath=str(STORED.with_name("format-2") / "design.blend"))
    design, statue = bpy.context.scene.levelsmith.design, bpy.data.objects["Statue"]
    assert [(room.name, room.label) for room in design_in(design).rooms] == [
        ("gate", "s"),
        ("well", "I1"),
        ("vault", "t"),
    ]
    before = rooms_in_scene(design)
    edits.move_room(drawing_of(design), 1, (0, 60))
    followed()
    after = rooms_in_scene(design)
    assert after.pop("2") != before.pop("2") and after == before and statue.location.y > 50


def test_a_traced_plan_keeps_its_walls_takes_locks_and_saves_back(settings):
    ops.use_sample()
    ops.open_design(source="PLAN")
    drawing, before = drawing_of(settings.design), rooms_in_scene(settings.design)
    drawing.rooms[2].name = "east wing"
    edits.set_lock(drawing, drawing.passages[0], Key("k"))
    followed()
    assert rooms_in_scene(settings.design) == before and dungeon_of(settings.design)[1].summary[1].startswith(
        "0 corridors"
    )
    ops.save_design()
    marks = marks_collection(bpy.context.scene, drawing.plan).all_objects
    assert "east wing" in marks and [mark_of(one).label for one in marks if mark_of(one).kind == "door"].count("k") == 1
    edits.add_room(drawing, (200, 0))
    followed()
    assert any("built as a graph" in note for note in dungeon_of(settings.design)[1].notes)
    with pytest.raises(RuntimeError, match="use Save As"):
        ops.save_design()


def test_a_storys_rooms_open_and_save_back(settings):
    ops.load_quest(filepath=str(resolve("quest")))
    quest = bpy.context.scene.levelsmith_story.quest
    rooms, cast = [room.name for room in quest.rooms], [one.name for one in quest.characters]
    ops.open_design(source="STORY")
    drawing = drawing_of(settings.design)
    for name in ("porch", "front porch"):
        drawing.rooms[0].name = name
        ops.save_design()
    assert [room.name for room in quest.rooms] == ["front porch", *rooms[1:]] and [
        one.name for one in quest.characters
    ] == cast
    assert any("front porch" in (door.source, door.to) for door in quest.doors)
    quest.rooms.add().name = "attic"
    with pytest.raises(RuntimeError, match="changed since"):
        ops.save_design()


def test_a_recipe_opens_and_can_be_played(settings):
    settings.recipe.write(
        {"main_path": 4, "lock_cycles": 0, "two_ways": 0, "shortcuts": 0, "returns": 0, "side_rooms": 0}
    )
    ops.open_design(source="RECIPE")
    before = rooms_in_scene(settings.design)
    ops.play_design()
    kinds = {one.get("kind") for one in bpy.context.scene.objects}
    assert {"start", "goal", "boss", "boss-key", "boss-key-lock"} <= kinds and rooms_in_scene(settings.design) == before
    drawing_of(settings.design).rooms[1].name = "landing 9"
    followed()
    assert top_collections() == ["recipe Dungeon"]


def test_what_live_discards_is_used_again_so_that_edits_do_not_grow_slower(drawing):
    counts = []
    for _ in range(4):
        edits.add_passage(drawing, 3, edits.add_room(drawing, (112, 0)))
        followed()
        edits.delete_room(drawing, 4)
        followed()
        counts.append(sum(one.type == "LIGHT" and not one.users for one in bpy.data.objects))
    assert 0 < counts[-1] <= 2 * counts[0]
