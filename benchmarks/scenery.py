"""Terrain at eye height: ray casts, speed in a scene, and the export."""

import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from measuring import Row, limited, timed
from terrain import noise_grid_seconds

from levelsmith.engine.commands.job import Request
from levelsmith.engine.commands.terrain_outputs import TerrainOutputs
from levelsmith.engine.progress import silent
from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.export import ExportLayers
from levelsmith.engine.terrain.result import TerrainResult
from levelsmith.engine.terrain.settings import TerrainSettings
from levelsmith.engine.terrain.surface import dress
from levelsmith.engine.terrain.terrain import build_terrain
from levelsmith.engine.terrain.world_file import load_world
from support.shipped import HAMLETS, Shipped
from support.world_checker import TEMPLATES

_WALKED_SEEDS = 6


@contextmanager
def _add_on():
    import bpy

    import levelsmith

    levelsmith.register()
    yield bpy
    levelsmith.unregister()


def _generate(bpy, name, size, seed=0):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.levelsmith.new_world(template=name)
    settings = bpy.context.scene.levelsmith
    settings.terrain.size, settings.terrain_seed.seed, settings.terrain_output.scatter = size, seed, True
    bpy.ops.levelsmith.generate_terrain()
    bpy.context.evaluated_depsgraph_get()


def rays():
    from support.scenery_checker import Survey

    gaps, edges, floors, misplaced = [], [], [], Counter()
    with _add_on() as bpy:
        for name, seed in ((name, seed) for name in TEMPLATES for seed in (0, 1)):
            _generate(bpy, name, 513, seed)
            survey = Survey()
            gaps.append(survey.road_gaps())
            edges.append(survey.hanging_edges())
            floors.append(survey.floating())
            misplaced.update(survey.misplaced(10))
    for measure, found, limit in (
        ("Roads, from the ground", gaps, 0.05),
        ("Edges of water, above their banks", edges, 0.01),
        ("Buildings, above the ground", floors, 0.01),
    ):
        found = np.concatenate(found)
        result = f"At most {100 * max(found.max(), 0):.1f} cm; {(found > limit).sum()} of {len(found):,} past the limit"
        yield limited(measure, result, f"{100 * limit:g} cm", found.max(), limit)
    count = sum(misplaced.values())
    yield Row(
        "Instances in water, on a way, in each other or in the air",
        f"{count} {dict(+misplaced) or ''}".strip(),
        "0",
        not count,
    )


def speed():
    from support.scenery_checker import PLANTS, show_every_instance

    peer = np.median([noise_grid_seconds(1025) for _ in range(3)])
    with _add_on() as bpy:
        _generate(bpy, "paper", 65)
        for name in TEMPLATES:
            seconds, _ = timed(_generate, bpy, name, 1025)
            result = f"{seconds:.1f} s, {seconds / peer:.0f} × Geometry Nodes ({peer:.2f} s)"
            yield limited(f"Generate with Scatter, `{name}` at 1025²", result, "10 s", seconds, 10)

        def visit():
            return sum(1 for _ in bpy.context.evaluated_depsgraph_get().object_instances)

        _generate(bpy, "valley", 513)
        for name in PLANTS:
            slot = getattr(bpy.context.scene.levelsmith.scenery, name.lower())
            slot.density, slot.slope = 20, 90
        start = time.perf_counter()
        bpy.context.evaluated_depsgraph_get()
        update = time.perf_counter() - start
        near, drawn = timed(visit)
        show_every_instance()
        every, count = timed(visit)
        result = f"{drawn:,} are models: {1000 * near:.0f} ms a frame against {1000 * every:.0f} ms"
        result += f"; a setting shows in {update:.1f} s"
        yield limited(f"A viewport with {count:,} instances", result, "33 ms", near, 0.033, count >= 1_000_000)


def shipping():
    roads, gateways = [], []
    for seed in range(_WALKED_SEEDS):
        with tempfile.TemporaryDirectory() as folder:
            world = HAMLETS.replace('"stronghold"', '"stronghold", kit = "greybox"') if seed % 2 else HAMLETS
            shipped = Shipped.run(Path(folder), world, "--size", 257, "--engine", "gltf", "--seed", seed)
            roads += [shipped.is_road_walked(road) for road in shipped.splines["roads"]]
            gateways += [shipped.is_dungeon_entered(entrance) for entrance in shipped.result["entrances"]]
    for name in TEMPLATES:
        with tempfile.TemporaryDirectory() as folder:
            shipped = Shipped.run(Path(folder), resolve(name).read_text(encoding="utf-8"), "--engine", "gltf")
            roads += [shipped.is_road_walked(road) for road in shipped.splines["roads"]]
    yield Row(
        "Recast, on each road of the templates and of a small world", f"{sum(roads)} of {len(roads)}", "all", all(roads)
    )
    yield Row(
        "Recast, from a gateway into `crypt` or `greybox`", f"{sum(gateways)} of {len(gateways)}", "all", all(gateways)
    )

    def export(terrain):
        with tempfile.TemporaryDirectory() as folder:
            outputs = TerrainOutputs(Request("terrain", "", {"engine": "unreal"}))
            outputs.finish(
                ExportLayers.of(terrain, dress(terrain)), TerrainResult.of(terrain, ""), Path(folder), silent
            )

    for name in ("archipelago", "valley"):
        seconds, _ = timed(export, build_terrain(load_world(resolve(name)), TerrainSettings(size=4033)), repeats=1)
        yield limited(f"`--engine unreal`, `{name}` at 4033²", f"{seconds:.0f} s", "30 s", seconds, 30)
