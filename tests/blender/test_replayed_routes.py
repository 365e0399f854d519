"""No false yes: a capsule that Blender's own collision queries move can follow each route of an audit."""

import pytest

from levelsmith.engine.games.from_nodes import assembly_of
from levelsmith.engine.meshes.loading import load_meshes
from support.capsule import Capsule, Stuck, routes_of
from support.courses import QUAKE, as_json, audited, random_course
from support.data import shared


def replayed(nodes, settings, **handicap):
    result = as_json(audited(nodes, **settings))
    player = result["player"] | {name: share * result["player"][name] for name, share in handicap.items()}
    capsule = Capsule(assembly_of("level", nodes).solids().triangles(), player)
    routes = list(routes_of(result))
    for route, moves in routes:
        capsule.replay(route, moves)
    return {move["move"] for _, moves in routes for move in moves}


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(one, marks=pytest.mark.thorough) for one in range(6, 200))])
def test_the_routes_of_a_random_course_are_followed(seed):
    nodes, player, _ = random_course(seed)
    assert replayed(nodes, player) & {"jump", "drop"}


def test_a_weaker_capsule_gets_stuck():
    for seed in range(3):
        nodes, player, _ = random_course(seed)
        with pytest.raises(Stuck):
            replayed(nodes, player, jump_height=0.6, jump_distance=0.75, drop=0.9)


@pytest.mark.parametrize(
    "name", ["lqdm2", *(pytest.param(one, marks=pytest.mark.thorough) for one in ("lqdm7", "lqdm11", "lq_e0m3"))]
)
def test_the_routes_of_a_real_map_are_followed(name):
    assert replayed(load_meshes(shared(f"levels/{name}.glb")).nodes, QUAKE) >= {"walk", "drop", "link"}
