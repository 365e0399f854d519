"""Terrain: the guarantee over many seeds, and speed beside Geometry Nodes."""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from measuring import Row, command, limited, timed

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.registry import run
from levelsmith.engine.errors import NoSolutionError
from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.settings import TerrainSettings
from levelsmith.engine.terrain.terrain import build_terrain, solve_graphs
from levelsmith.engine.terrain.world_file import load_world, parse_world
from support.briefs import brief
from support.world_checker import LEVEL_TYPES, TEMPLATES, faults

_SEEDS = 200
_BRIEFS = 100
_THOUSAND = """root = "sea"
regions.sea = { water = true, contains = ["island"] }
regions.island = { count = 150, contains = ["city", "mountain", "lake"] }
regions.city = { count = 400, next = ["city"] }
regions.mountain.count = 300
regions.lake.count = 149
rules = [{ name = "Few cities", each = "island", has = "city", max = 4 }]
"""


def _faults(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        run(Request("terrain", name, {"size": 257}, seed, preview=False, for_scene=True), Path(folder))
        return faults(Path(folder), resolve(name).read_text(encoding="utf-8"), LEVEL_TYPES)


def guarantee():
    with ProcessPoolExecutor() as pool:
        for name in TEMPLATES:
            broken = [seed for seed, found in enumerate(pool.map(_faults, [name] * _SEEDS, range(_SEEDS))) if found]
            yield Row(
                f"`{name}`, {_SEEDS} seeds", f"{len(broken)} break a rule {broken or ''}".strip(), "0", not broken
            )


def _brief_faults(seed):
    """None if it is refused."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "world.toml").write_text(brief(seed), encoding="utf-8")
        try:
            run(Request("terrain", str(folder / "world.toml"), {"size": 257}, seed, preview=False), folder)
        except NoSolutionError:
            return None
        return faults(folder, brief(seed), LEVEL_TYPES)


def briefs():
    # The tests use the first seeds.
    with ProcessPoolExecutor() as pool:
        found = list(pool.map(_brief_faults, range(1000, 1000 + _BRIEFS)))
    met, wrong = found.count([]), sum(map(bool, found))
    figures = f"{met} are met, {found.count(None)} refused, {wrong} wrong"
    yield Row(f"{_BRIEFS} random briefs that can be met", figures, "95 met, 0 wrong", met >= 95 and not wrong)


def noise_grid_seconds(size):
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    tree = bpy.data.node_groups.new("Noise", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = ("GeometryNodeMeshGrid", "ShaderNodeTexNoise", "ShaderNodeCombineXYZ", "GeometryNodeSetPosition")
    grid, noise, lift, move = map(tree.nodes.new, kinds)
    grid.inputs["Vertices X"].default_value = grid.inputs["Vertices Y"].default_value = size
    noise.inputs["Detail"].default_value = 7
    tree.links.new(noise.outputs[0], lift.inputs["Z"])
    tree.links.new(lift.outputs[0], move.inputs["Offset"])
    tree.links.new(grid.outputs[0], move.inputs["Geometry"])
    tree.links.new(move.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    ground = bpy.data.objects.new("Noise", bpy.data.meshes.new("Noise"))
    bpy.context.scene.collection.objects.link(ground)
    start = time.perf_counter()
    ground.modifiers.new("Noise", "NODES").node_group = tree
    assert len(ground.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices) == size**2
    return time.perf_counter() - start


def speed():
    import bpy

    import levelsmith
    from levelsmith.addon.scene.grid_mesh import grid_mesh

    def heights_and_mesh(world, settings):
        terrain = build_terrain(world, settings, seed=1)
        bpy.data.meshes.remove(grid_mesh("Ground", terrain.height, terrain.grid.extent))

    for name in TEMPLATES:
        for no_erosion, limit in ((True, 5), (False, 15)):
            peer = np.median([noise_grid_seconds(1025) for _ in range(3)])
            seconds, _ = timed(
                heights_and_mesh, load_world(resolve(name)), TerrainSettings(size=1025, no_erosion=no_erosion)
            )
            measure = f"`{name}` at 1025², {'no erosion' if no_erosion else 'eroded'}"
            result = f"{seconds:.2f} s, {seconds / peer:.1f} × Geometry Nodes ({peer:.2f} s)"
            yield limited(measure, result, f"{limit} ×", seconds, limit * peer)

    levelsmith.register()
    for name in TEMPLATES:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.levelsmith.new_world(template=name)
        bpy.context.scene.levelsmith.terrain.size = 257
        seconds, _ = timed(bpy.ops.levelsmith.roll_terrain, repeats=7)
        yield limited(f"Generate, `{name}` at 257², warm", f"{seconds:.2f} s", "1 s", seconds, 1)
    levelsmith.unregister()


def large():
    for name in ("archipelago", "valley"):
        seconds, megabytes, _ = command("terrain", name, "--size", 4097, repeats=1)
        figures = f"{seconds:.0f} s, {megabytes:,.0f} MB"
        yield limited(f"`terrain`, `{name}` at 4097²", figures, "90 s, 4 GB", max(seconds / 90, megabytes / 4096), 1)
    seconds, (graph,) = timed(solve_graphs, parse_world(_THOUSAND), TerrainSettings(), 0)
    yield limited(f"A graph of {len(graph.regions):,} regions", f"{seconds:.1f} s", "10 s", seconds, 10)
