"""A rerun replaces its result, but never the artist's work."""

import bpy
import pytest

from levelsmith.addon.scene.results import record_of
from support.scenes import inventory, top_collections

ops, objects = bpy.ops.levelsmith, lambda name: bpy.data.objects[f"house {name}"]


def link(block):
    root = bpy.context.scene.collection
    (root.objects if isinstance(block, bpy.types.Object) else root.children).link(block)
    return block


def empty():
    return link(bpy.data.objects.new("Mine", None))


EDITS = {
    "keep": lambda tour: setattr(tour, "levelsmith_keep", True),
    "tag": lambda tour: setattr(tour, "color_tag", "COLOR_01"),
    "list property": lambda tour: tour.__setitem__("doors", [1, 2]),
    "scene camera": lambda tour: setattr(bpy.context.scene, "camera", objects("Camera 001")),
    "rename": lambda tour: setattr(tour, "name", "Favourite"),
    "move": lambda tour: setattr(objects("Camera 001").location, "z", 9),
    "lens": lambda tour: setattr(objects("Camera 002").data, "lens", 80),
    "path point": lambda tour: setattr(objects("Path").data.splines[0].points[0].co, "x", 1),
    "vertex": lambda tour: setattr(objects("Start").data.vertices[0].co, "x", 1),
    "delete": lambda tour: bpy.data.objects.remove(objects("Camera 001")),
    "modifier": lambda tour: objects("Path").modifiers.new("Smooth", "SMOOTH"),
    "material": lambda tour: objects("Path").data.materials.append(bpy.data.materials.new("Mine")),
    "keyframe": lambda tour: objects("Camera 001").keyframe_insert("location"),
    "custom property": lambda tour: objects("End").__setitem__("note", "boss"),
    "added object": lambda tour: tour.objects.link(bpy.data.objects.new("Mine", None)),
    "duplicated object": lambda tour: link(objects("Path").copy()),
    "duplicated collection": lambda tour: link(tour.copy()),
    "shared data": lambda tour: link(bpy.data.objects.new("Mine", objects("Path").data)),
    "child": lambda tour: setattr(empty(), "parent", objects("Start")),
    "followed": lambda tour: setattr(empty().constraints.new("FOLLOW_PATH"), "target", objects("Path")),
    "instanced": lambda tour: setattr(empty(), "instance_collection", tour),
    "in another scene": lambda tour: bpy.data.scenes.new("Other").collection.children.link(tour),
    "scene copied": lambda tour: (
        bpy.ops.scene.new(type="FULL_COPY") and setattr(bpy.context.window, "scene", bpy.data.scenes[0])
    ),
}


def test_a_rerun_replaces_everything_and_leaves_no_orphans(settings, plan):
    settings.plan, settings.walls.walls = str(plan), True
    settings.tour_display.show_roadmap = settings.tour_display.show_views = True
    ops.trace_plan(), ops.tour_map()
    before, first = inventory(), bpy.data.collections["house Tour"].session_uid
    objects("Path").select_set(True)
    objects("Start").hide_set(True)
    ops.trace_plan(), ops.tour_map()
    assert inventory() == before and bpy.data.collections["house Tour"].session_uid != first


@pytest.mark.parametrize("edit", EDITS)
def test_a_touched_result_survives(traced, edit):
    ops.tour_map()
    tour = bpy.data.collections["house Tour"]
    EDITS[edit](tour)
    before = {block.session_uid for block in [tour, *bpy.data.objects]}
    ops.tour_map()
    count = len(bpy.data.objects)
    assert before < {block.session_uid for block in [*bpy.data.collections, *bpy.data.objects]}
    ops.tour_map()
    assert len(bpy.data.objects) == count


def test_a_mended_map_and_its_tour_survive_tracing_again(settings, traced):
    traced.data.splines[0].points[0].co.x += 1
    ops.tour_map()
    settings.map.scale = 2
    ops.trace_plan()
    assert top_collections() == ["house Map", "house Map.001", "house Tour"]


def test_another_plan_does_not_replace_the_first(settings, traced):
    settings.map.write({"pick": (100, 100)})
    ops.use_sample()
    assert top_collections() == ["house Map", "museum Map"] and not settings.map.use_pick


def test_settings_and_seed_outlive_saving(settings, traced, tmp_path):
    settings.tour.strategy, settings.tour_seed.seed = "farthest", 41
    ops.tour_map()
    path = [point.co[:] for point in objects("Path").data.splines[0].points]
    settings.tour.strategy, settings.tour_seed.seed = "nearest", 0
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    record = record_of(bpy.data.collections["house Tour"])
    assert (record.settings["strategy"], record.seed) == ("farthest", 41)
    ops.restore_settings(collection="house Tour")
    ops.tour_map(), ops.trace_plan()
    assert top_collections() == ["house Map", "house Tour"]
    assert [point.co[:] for point in objects("Path").data.splines[0].points] == path


def test_a_tour_is_one_undo_step(traced):
    bpy.ops.ed.undo_push(message="Before")
    before = inventory()
    ops.tour_map("EXEC_DEFAULT", True)
    after = inventory()
    bpy.ops.ed.undo()
    assert inventory() == before != after
    bpy.ops.ed.redo()
    assert inventory() == after


def test_results_follow_their_map_and_not_its_name(settings, traced):
    ops.tour_map()
    traced.name = "Ground"
    ops.tour_map()
    assert top_collections() == ["Ground Tour", "house Map"]
    ops.trace_plan(), ops.tour_map()
    assert top_collections() == ["Ground Tour", "house Map", "house Map.001", "house Tour"]


def test_replaced_walls_keep_their_height_and_stay_excluded(settings, traced):
    settings.walls.write({"wall_height": 6})
    ops.build_walls()
    settings.walls.write({"wall_height": None})
    bpy.context.view_layer.layer_collection.children["house Walls"].exclude = True
    ops.tour_map()
    assert bpy.context.view_layer.layer_collection.children["house Walls"].exclude
    assert max(vertex.co.z for vertex in objects("Walls").data.vertices) == 6


def test_scaling_a_mended_map_keeps_the_mending(settings, traced):
    traced.data.splines[0].points[0].co.x += 1
    ops.set_scale(pixels=100, distance=5)
    assert top_collections() == ["house Map"] and traced.scale.x == pytest.approx(0.05)


def test_scaling_acts_on_the_chosen_map(settings, traced):
    ops.use_sample()
    settings.map_object = traced
    ops.set_scale(pixels=680, distance=34)
    bpy.context.view_layer.update()
    assert [bpy.data.objects[name].dimensions.x for name in ("house", "museum")] == pytest.approx([34, 52], abs=0.1)


def test_a_project_that_has_moved_still_replaces_its_map(settings, plan, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/house.png").write_bytes(plan.read_bytes())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old/level.blend"))
    settings.plan = "//house.png"
    ops.trace_plan()
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.open_mainfile(filepath=str((tmp_path / "old").rename(tmp_path / "new") / "level.blend"))
    ops.restore_settings(collection="house Map"), ops.trace_plan()
    assert top_collections() == ["house Map"]


def test_a_disabled_map_with_a_modifier_is_refused(traced):
    traced.modifiers.new("Array", "ARRAY")
    bpy.context.view_layer.layer_collection.children["house Map"].exclude = True
    with pytest.raises(RuntimeError, match="disabled"):
        ops.tour_map()
