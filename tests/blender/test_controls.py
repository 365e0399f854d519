"""What holds for every control, and for a .blend that was saved with format 1."""

import bpy
import pytest

from levelsmith.addon import registration
from levelsmith.addon.jobs.job_operator import JobOperator
from levelsmith.addon.jobs.running import runner
from levelsmith.addon.scene.results import is_untouched, results_in
from levelsmith.addon.stories.state import board_of
from support import offers
from support.samples import STORED
from support.scenes import top_collections

ops = bpy.ops.levelsmith
OPERATORS = {
    item.bl_idname.partition(".")[2]: item for item in registration._CLASSES if issubclass(item, bpy.types.Operator)
}


def without_tooltips(struct, seen):
    for one in (one for one in struct.properties if one.is_runtime and not one.is_hidden):
        inner = getattr(one, "fixed_type", None)
        if inner and inner.identifier.startswith("LEVELSMITH"):
            yield from () if inner.identifier in seen else without_tooltips(inner, seen | {inner.identifier})
        elif not one.description or not all(item.description for item in getattr(one, "enum_items", ())):
            yield f"{struct.identifier}.{one.identifier}"


def test_every_control_has_a_tooltip():
    structs = [getattr(ops, name).get_rna_type() for name in OPERATORS]
    assert len(structs) > 50 and all(
        one.description or "description" in vars(own) for one, own in zip(structs, OPERATORS.values(), strict=True)
    )
    structs += [item.bl_rna for item in registration._CLASSES if issubclass(item, bpy.types.Node | bpy.types.NodeTree)]
    structs += [bpy.context.scene.levelsmith.bl_rna, bpy.context.scene.levelsmith_story.bl_rna]
    assert [name for struct in structs for name in without_tooltips(struct, set())] == []


def test_every_disabled_button_says_why():
    disabled = [name for name in OPERATORS if not getattr(ops, name).poll()]
    assert len(disabled) > 15
    for name in disabled:
        with pytest.raises(RuntimeError, match=r"poll\(\) (?!failed, context is incorrect)"):
            getattr(ops, name)()


def test_no_job_can_start_while_another_runs(monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "folder", tmp_path)
    assert not any(getattr(ops, name).poll() for name, item in OPERATORS.items() if issubclass(item, JobOperator))


def test_a_stored_blend_keeps_its_settings_and_results():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "scene.blend"))
    scene = bpy.context.scene
    settings, before = scene.levelsmith, top_collections()
    assert [record.kind for _, record in results_in(scene)] == ["map", "tour", "grid", "terrain", "dungeon"]
    assert all(is_untouched(*pair) for pair in results_in(scene))
    assert (
        settings.tour.read()["start"] == (1, 1, 0) and settings.dungeon_seed.seed == 7 and settings.terrain.size == 65
    )
    assert len(board_of(scene).own.rows) == 5 and [room.name for room in scene.levelsmith_story.quest.rooms] == [
        "gate",
        "hall",
    ]
    for name in ("tour_map", "make_grid", "generate_terrain", "generate_dungeon", "update_story"):
        getattr(ops, name)()
    assert top_collections() == before and board_of(scene).result.to_json()["verdict"] == "solved"


def test_a_linked_result_is_never_replaced_or_changed(settings):
    with bpy.data.libraries.load(str(STORED / "scene.blend"), link=True) as (source, target):
        target.collections = [name for name in source.collections if name in ("graph Dungeon", "room Map", "yard Grid")]
    for collection in target.collections:
        bpy.context.scene.collection.children.link(collection)
    settings.graph_kind, settings.graph_file = "FILE", str(STORED / "graph.json")
    for name in ("generate_dungeon", "tour_map", "measure_grid", "grid_path"):
        getattr(ops, name)()
    assert len(target.collections) == 3 and all(one.all_objects and one.library for one in target.collections)
    assert len(results_in(bpy.context.scene, "dungeon")) == 2


def test_the_released_operators_and_properties_are_kept():
    assert set(offers.released("blender_names")) - offers.blender_names() == set()
