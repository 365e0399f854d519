"""A terrain at eye height, on real Blender data."""

import json

import bmesh
import bpy
import numpy as np
import pytest
from scipy.spatial import KDTree

from levelsmith.addon.games.handover import new_game, nodes_of
from levelsmith.addon.games.state import chosen_level
from levelsmith.addon.jobs.child_blender import run_command_line
from levelsmith.addon.scene.results import is_untouched, results_in
from levelsmith.engine.games.play.game import Controls
from support.data import shared
from support.samples import STORED
from support.scenery_checker import BUILDINGS, PLANTS, Survey, instances, set_modifier, show_every_instance, splines
from support.scenes import inventory, top_collections
from support.shipped import HAMLETS, WITHOUT_DUNGEON, Shipped

ops = bpy.ops.levelsmith
SIZE = 65


def generate(tmp_path, world=WITHOUT_DUNGEON):
    (tmp_path / "world.toml").write_text(world, encoding="utf-8")
    ops.load_world(filepath=str(tmp_path / "world.toml"))
    settings = bpy.context.scene.levelsmith
    settings.terrain.size, settings.terrain_output.scatter = SIZE, True
    assert ops.generate_terrain() == {"FINISHED"}
    return bpy.data.objects["world Terrain"]


@pytest.fixture
def ground(tmp_path):
    return generate(tmp_path)


def places(slot):
    show_every_instance()
    return np.reshape([matrix[:3, 3] for matrix, _ in instances(slot)[slot]], (-1, 3))


def export(tmp_path, engine="gltf"):
    bpy.context.scene.levelsmith.terrain_output.engine = engine
    (tmp_path / "export").mkdir()
    assert ops.export_terrain(directory=str(tmp_path / "export")) == {"FINISHED"}
    return Shipped(next((tmp_path / "export").iterdir()))


def check_by_rays():
    survey = Survey()
    gaps, edges, buildings = survey.road_gaps(), survey.hanging_edges(), survey.floating()
    assert len(gaps) > 500 and gaps.max() < 0.05
    assert len(edges) > 500 and edges.max() < 0.02
    assert len(buildings) > 20 and buildings.max() <= 0
    assert not any(survey.misplaced(3).values()), survey.misplaced(3)


def raise_west(ground, metres):
    for vertex in ground.data.vertices:
        vertex.co.z += metres * np.clip((-vertex.co.x - 100) / 200, 0, 1)
    ground.data.update()


def test_roads_lie_on_the_ground_rivers_in_their_beds_and_nothing_floats(ground):
    check_by_rays()
    assert len(ground.data.vertices) == SIZE**2 and "Bridges" in bpy.data.objects


def test_the_checker_sees_a_ground_without_its_finer_mesh(ground):
    ground.modifiers.clear()
    assert Survey().road_gaps().max() > 0.3


def test_the_modifier_and_the_panel_set_one_thing(ground, settings):
    trees, before = bpy.data.objects["Trees"], len(places("Trees"))
    settings.scenery.trees.density = 0.3
    assert 0 < len(places("Trees")) < 0.5 * before
    set_modifier(trees, "Density", 2.0)
    set_modifier(trees, "Max Size", 0.85)
    more = len(places("Trees"))
    scales = [matrix[2, 2] for matrix, _ in instances("Trees")["Trees"]]
    assert more > 1.3 * before and scales == pytest.approx([0.85] * more)
    ops.generate_terrain()
    assert settings.scenery.trees.density == 2 and len(places("Trees")) == pytest.approx(more, rel=0.5)
    assert top_collections() == ["world Terrain"]


def test_an_export_has_the_instances_that_the_scene_shows(ground, settings, tmp_path):
    settings.scenery.rocks.density, settings.scenery.trees.clumping, settings.scenery.bushes.slope = 3, 0.2, 5
    ops.paint_slot(slot="trees")
    ops.finish_painting()
    ground.data.attributes["paint_trees"].data.foreach_set("color", [0.9, 0.9, 0.9, 1] * 2000 + [0, 0, 0, 1] * 2225)
    ops.scatter_terrain()
    shipped = export(tmp_path)
    for slot in (*BUILDINGS[:2], *PLANTS):
        shown, listed = places(slot)[:, :2], shipped.instances(slot.lower())[1][:, [0, 2]] * [1, -1]
        assert len(shown) == pytest.approx(len(listed), rel=0.005)
        assert not len(shown) or (KDTree(shown).query(listed)[0] < 0.01).mean() > 0.995
    assert places("Trees")[:, 1].min() > 0 and (shipped.folder / "IMPORT.txt").is_file()


def test_a_painted_mask_survives_a_new_seed_and_size(ground, settings):
    ops.paint_slot(slot="rocks")
    assert bpy.context.mode == "PAINT_VERTEX" and ground.data.color_attributes.active_color.name == "paint_rocks"
    ops.finish_painting()
    ground.data.attributes["paint_rocks"].data.foreach_set("color", [0, 0, 0, 1] * 2145 + [1, 1, 1, 1] * 2080)
    settings.terrain.size = 129
    ops.roll_terrain()
    assert top_collections() == ["world Terrain"] and len(places("Rocks")) > 300 and places("Rocks")[:, 1].max() < 10


def test_plants_follow_a_sculpt_at_once_and_scatter_settles_the_rest(ground):
    before = places("Trees")
    raise_west(ground, 10)
    lifted = places("Trees")[:, 2] - before[:, 2]
    assert np.abs(lifted - 10 * np.clip((-before[:, 0] - 100) / 200, 0, 1)).max() < 0.3
    sculpted = [vertex.co.z for vertex in ground.data.vertices]
    ops.scatter_terrain()
    check_by_rays()
    assert [vertex.co.z for vertex in ground.data.vertices] == sculpted


def test_an_artists_tree_keeps_its_true_size_and_its_place(settings, tmp_path):
    bpy.context.scene.unit_settings.scale_length = 0.01
    own = bpy.data.collections.new("My Trees")
    bpy.ops.mesh.primitive_cone_add(radius1=100, depth=600, location=(5000, 200, 600))
    tree = bpy.context.object
    tree.scale = 2, 2, 2
    own.objects.link(tree)
    settings.scenery.trees.collection, settings.scenery.trees.size = own, (1, 1)
    ground = generate(tmp_path)
    show_every_instance()
    shown = instances("Trees")["Trees"]
    assert len(shown) > 500 and tuple(tree.location) == (5000, 200, 600) and len(own.objects) == 1
    for matrix, box in shown[::50]:
        heights = (box @ matrix[:3, :3].T + matrix[:3, 3])[:, 2]
        under = ground.ray_cast((*matrix[:2, 3], 1e6), (0, 0, -1))[1].z
        assert np.ptp(heights) == pytest.approx(1200, abs=0.1) and -30 < heights.min() - under < 0
    assert export(tmp_path).instances("trees")[0][0] == "trees_1_1Conemodel"


def test_a_folder_fills_a_slot_from_the_panel_and_from_the_command_line(ground, settings, tmp_path):
    (tmp_path / "bushes").mkdir()
    (tmp_path / "bushes/mine.glb").write_bytes(shared("nature/Bush2.glb").read_bytes())
    settings.scenery.bushes.folder = str(tmp_path / "bushes")
    ops.scatter_terrain()
    before = inventory()
    ops.scatter_terrain()
    assert inventory() == before and is_untouched(*results_in(bpy.context.scene)[0])
    assert len({box.tobytes() for _, box in instances("Bushes")["Bushes"]}) == 1
    line = ["terrain", tmp_path / "world.toml", "--size", SIZE, "--assets", shared("nature"), "--views", "--blend"]
    assert run_command_line([*map(str, line), "--no-preview", "--out", str(tmp_path / "out")]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "out/scene.blend"))
    assert len(json.loads((tmp_path / "out/result.json").read_text())["views"]) == 4 and len(bpy.data.cameras) == 5
    assert not any(Survey().misplaced(5)[key] for key in ("in water", "in the air", "plants on ways or in buildings"))
    bpy.context.scene.levelsmith.scenery.trees.density = 0.2
    ops.scatter_terrain()
    trees = export(tmp_path).instances("trees")[0]
    assert (
        len(set(trees)) == 4
        and len(trees) == pytest.approx(len(places("Trees")), rel=0.01)
        and len(bpy.data.cameras) == 5
    )


def test_a_bad_folder_changes_nothing(ground, settings, tmp_path):
    settings.scenery.trees.folder = str(tmp_path)
    before = inventory()
    with pytest.raises(RuntimeError, match=r"no \.glb"):
        ops.scatter_terrain()
    assert inventory() == before


def test_scenery_that_the_artist_changed_is_kept(ground):
    bridges = bpy.data.objects["Bridges"]
    bridges.data.vertices[0].co.z += 1
    ops.scatter_terrain()
    assert bridges.name in bpy.data.collections["Earlier world Terrain Scenery"].objects and not bridges.visible_get()


def test_scenery_that_the_artist_uses_is_kept_and_so_is_a_moved_view(ground):
    ops.add_views()
    twin = bpy.data.objects["Bridges"].copy()
    bpy.context.scene.collection.objects.link(twin)
    bpy.data.objects["Town View"].location.z = 500
    ops.scatter_terrain()
    assert len(twin.data.vertices) and bpy.data.objects["Town View"].location.z == 500 and len(bpy.data.cameras) == 4


def test_a_grey_mask_and_a_deleted_one_leave_it_to_the_regions(ground, tmp_path):
    count = len(places("Trees"))
    ops.paint_slot(slot="trees")
    ops.finish_painting()
    for grey, expected in ((128 / 255, count), (0, 0)):
        ground.data.attributes["paint_trees"].data.foreach_set("color_srgb", [grey, grey, grey, 1] * SIZE**2)
        ground.data.update()
        assert len(places("Trees")) == pytest.approx(expected, rel=0.05)
    ops.generate_terrain()
    mesh = bpy.data.objects["world Terrain"].data
    mesh.attributes.remove(mesh.attributes["paint_trees"])
    assert len(export(tmp_path).instances("trees")[0]) == pytest.approx(count, rel=0.01)


def test_the_modifier_chooses_the_models_and_a_mirror_moves_with_its_model(ground, settings):
    for name, height in (("First", 5), ("Second", 8)):
        own = bpy.data.collections.new(name)
        bpy.ops.object.empty_add(location=(30, 0, 0))
        middle = bpy.context.object
        bpy.ops.mesh.primitive_cone_add(depth=height, location=(30, 0, 0))
        bpy.context.object.modifiers.new("Mirror", "MIRROR").mirror_object = middle
        bpy.context.object.keyframe_insert("location")
        own.objects.link(bpy.context.object)
        set_modifier(bpy.data.objects["Trees"], "Models", own)
        ops.scatter_terrain()
        show_every_instance()
        assert np.ptp(instances("Trees")["Trees"][0][1], axis=0) == pytest.approx([2, 2, height], abs=0.01)
        assert settings.scenery.trees.collection == own


def test_a_subdivided_ground_is_warned_of(ground, capfd):
    edited = bmesh.new()
    edited.from_mesh(ground.data)
    bmesh.ops.subdivide_edges(edited, edges=edited.edges, cuts=1, use_grid_fill=True)
    edited.to_mesh(ground.data)
    ops.scatter_terrain()
    assert "Warning: The ground has been subdivided" in capfd.readouterr().out


def test_views_stand_at_eye_height_and_stay_chosen(ground):
    ops.add_views()
    survey = Survey()
    for name in ("Road", "Town", "Shore", "Summit"):
        ops.look_from(view=name)
        eye = np.array([bpy.context.scene.camera.location])
        assert eye[0, 2] - survey.ground(eye)[0] == pytest.approx(1.7, abs=0.01) and np.isnan(survey.water(eye)[0])
    ops.roll_terrain()
    assert top_collections() == ["world Terrain"] and bpy.context.scene.camera.name == "Summit View"


def test_the_sky_comes_unless_the_artist_has_one(tmp_path):
    scene = bpy.context.scene
    generate(tmp_path)
    assert scene.world.name == "Levelsmith Sky" and [light.type for light in bpy.data.lights] == ["SUN"]
    scene.world = bpy.data.worlds.new("Night")
    bpy.data.objects.remove(bpy.data.objects["Levelsmith Sun"])
    ops.roll_terrain()
    assert scene.world.name == "Night" and "Levelsmith Sun" not in scene.objects


def test_a_layer_shows_the_artists_material(ground, settings, tmp_path):
    def rendered():
        scene = bpy.context.scene
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
        scene.render.resolution_x = scene.render.resolution_y = 16
        scene.render.filepath = str(tmp_path / "road.png")
        bpy.ops.render.render(write_still=True)
        return np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (-1, 4)).mean(axis=0)

    ops.add_views()
    bpy.context.scene.camera.rotation_euler.x, bpy.context.scene.camera.data.lens = 0, 100
    blue = bpy.data.materials.new("Blue")
    blue.use_nodes = True
    picture = blue.node_tree.nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.new("Blue", 4, 4)
    picture.image.generated_color = (0.5, 0.5, 0.5, 1)
    ramp, curves = map(blue.node_tree.nodes.new, ("ShaderNodeValToRGB", "ShaderNodeRGBCurve"))
    ramp.color_ramp.elements[0].color = ramp.color_ramp.elements.new(0.9).color = (0, 0, 1, 1)
    curves.mapping.curves[2].points.new(0.3, 0.6)
    blue.node_tree.links.new(picture.outputs[0], ramp.inputs[0])
    blue.node_tree.links.new(ramp.outputs[0], curves.inputs["Color"])
    blue.node_tree.links.new(curves.outputs[0], blue.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
    settings.scenery.road_layer.material = blue
    red, _, own, _ = rendered()
    assert own > 2 * red and picture.projection == "FLAT" and len(blue.node_tree.nodes) == 5
    settings.scenery.road_layer.material = None
    red, _, own, _ = rendered()
    assert own < red


def test_play_walks_the_road_over_its_bridge_and_down_a_gateway(tmp_path):
    def walk(game, stops):
        for stop in stops:
            for _ in range(60):
                way = stop[:2] - game.body.feet[:2]
                if np.hypot(*way) < 0.4:
                    break
                game.heading = np.degrees(np.arctan2(way[1], way[0]))
                game.step(Controls(1), 0.1)
        return game.body.feet

    generate(tmp_path, HAMLETS)
    level = chosen_level(bpy.context)
    game = new_game(bpy.context, level, nodes_of(bpy.context, level))
    (road,) = splines("Roads")
    assert KDTree(road[:, :3]).query(game.start)[0] < 0.5
    deck = KDTree(splines("Rivers")[0][:, :2]).query(road[:, :2])[0].argmin()
    game.body.feet = road[deck - 12, :3].copy()
    assert np.allclose(walk(game, road[deck - 12 : deck + 1]), road[deck, :3], atol=0.45)
    gateway = bpy.data.objects["Entrance of hill 1"].matrix_world
    # Its door faces its own -Y, and the stairs wind round a pier.
    corners = [(-1.5, -5), *[(-1.5, 1.5), (1.5, 1.5), (1.5, -1.5), (-1.5, -1.5)] * 2]
    stops = np.array([np.array(gateway) @ [x, y, 0, 1] for x, y in corners])
    game.body.feet = stops[0, :3].copy()
    assert walk(game, stops)[2] < gateway.translation.z - 5


def test_a_released_terrain_is_scattered_where_it_stands():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "scene.blend"))
    ground = next(one for one in bpy.data.objects if "snow_line" in one)
    heights = [vertex.co.z for vertex in ground.data.vertices]
    assert ops.add_views() == {"FINISHED"}
    assert [vertex.co.z for vertex in ground.data.vertices] == heights and len(places("Trees")) > 500
    assert len(places("Houses")) > 5 and places("Trees")[:, 2].min() > 0
