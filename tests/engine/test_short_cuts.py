"""Each quicker way gives what the plain way does: stamped columns, sight in bulk, and doors opened in passing."""

import random

import numpy as np
import pytest
import shapely
from scipy.spatial.transform import Rotation

from levelsmith.engine.dungeons.graphs.reading import load_graph
from levelsmith.engine.levels.locks.exploring import explore
from levelsmith.engine.levels.locks.play import Play
from levelsmith.engine.levels.touring.interleaving import interleaved
from levelsmith.engine.maps.geometry.columns import FINEST, MAX_WORK, columns_of
from levelsmith.engine.maps.geometry.settings import FloorSettings
from levelsmith.engine.maps.geometry.stamps import Stamper
from levelsmith.engine.maps.model import Map
from levelsmith.engine.model.geometry import Geometry
from levelsmith.engine.progress import silent
from levelsmith.engine.tours.places import places
from levelsmith.engine.tours.seeing.sight import Sight

SHAPES = {
    "plain": np.eye(3),
    "mirrored": np.diag([-1, 1, 1]),
    "scaled": np.diag([0.5, 1.7, 2]),
    "tilted": Rotation.from_euler("xyz", [0.4, 0.9, 0.7]).as_matrix(),
}


def repeated(shape):
    rng = np.random.default_rng(1)
    mesh = rng.uniform(-2, 2, (600, 1, 3)) + rng.uniform(-0.2, 0.2, (600, 3, 3))
    matrices = np.tile(np.eye(4), (8, 1, 1))
    for number, matrix in enumerate(matrices):
        matrix[:3, :3] = Rotation.from_euler("z", 90 * number, degrees=True).as_matrix() @ shape
        matrix[:3, 3] = 7 * number - 30, -2 * number, -3 * number - 5
    return Geometry((mesh,), np.zeros(8, int), matrices)


def stamped(stamper, instances):
    return stamper.columns_of(np.array(instances), FloorSettings(cell=0.1), silent, FINEST, MAX_WORK)


def spans_of(columns):
    middles = columns.grid.centres(columns.cells)
    walkable = np.where(columns.walkable < 0, 99, columns.metres(columns.walkable))
    rows = [middles.real, middles.imag, columns.metres(columns.lows), columns.metres(columns.highs), walkable]
    return set(map(tuple, np.transpose(rows).round(3).tolist()))


@pytest.mark.parametrize("shape", SHAPES)
def test_stamped_columns_are_those_of_the_triangles(shape):
    geometry = repeated(SHAPES[shape])
    stamper = Stamper(geometry)
    quick = spans_of(stamped(stamper, range(8)))
    plain = spans_of(columns_of(geometry.triangles(), FloorSettings(cell=0.1), silent))
    assert stamper._stamps and len(quick ^ plain) < 0.01 * len(plain)


def test_a_section_is_measured_alike_whatever_was_measured_before(monkeypatch):
    geometry = repeated(SHAPES["tilted"])
    fresh, used = Stamper(geometry), Stamper(geometry)
    stamped(used, range(8))
    monkeypatch.setattr("levelsmith.engine.maps.geometry.stamps._stamped", None)
    assert spans_of(stamped(fresh, [1])) == spans_of(stamped(used, [1]))


@pytest.mark.parametrize("count", [20, 200])
def test_looking_in_bulk_sees_what_one_look_after_another_does(count):
    pillars = [shapely.box(x, y, x + 1, y + 1) for x in range(3, 38, 4) for y in range(3, 38, 4)]
    floor = shapely.box(0, 0, 40, 40) - shapely.union_all(pillars)
    x, y = np.random.default_rng(count).uniform(0, 40, (2, count))
    sight = Sight(Map.flat(floor)).without([shapely.box(10.5, 10.5, 20.5, 20.5)])
    eyes = sight.eyes(places((x + 1j * y)[shapely.contains_xy(floor, x, y)]))
    shares = list(sight.unseen().look(eyes))
    assert sight.unseen().total_area == pytest.approx((floor - shapely.box(10.5, 10.5, 20.5, 20.5)).area)
    assert sight.unseen().shares_after(eyes) == pytest.approx(shares, abs=1e-12)
    assert sight.unseen().after(eyes).share == pytest.approx(shares[-1], abs=1e-12)


def random_locks(seed, path):
    rng = random.Random(seed)
    count = rng.randint(5, 22)
    labels = [rng.choice(["", "", "k", "k", "k", "K", "I"]) for _ in range(count)]
    labels[0], labels[rng.randrange(1, count)] = "s,k", "t"
    pairs = {(rng.randrange(max(0, room - 4), room), room) for room in range(1, count)}
    pairs |= {tuple(sorted(rng.sample(range(count), 2))) for _ in range(rng.randint(0, 4))}
    lines = [f'{room} [label="{label}"]' for room, label in enumerate(labels)]
    for first, second in sorted(pairs):
        lock = rng.choice([""] * 7 + ["k", "k", "k", "K", "I"])
        lines.append(f'{first} -> {second} [label="{lock}"]')
        lines += [f'{second} -> {first} [label="{lock}"]'] * (rng.random() > 0.06)
    path.write_text("digraph {" + "\n".join(lines) + "}", encoding="utf-8")
    return load_graph(path)


def played(design, legs):
    """The rooms entered and the doors unlocked, by a player who holds only what earlier legs have found."""
    room, held, entered, unlocked = design.start, [], set(), set()
    for leg in legs:
        reached = [room]
        for tail in reached:
            for arc in (arc for arc in design.exits[tail] if arc.door in leg.open and arc.head in leg.rooms):
                assert arc.needs <= {*held, *design.rooms[room].things}
                assert not arc.is_locked or arc.door in unlocked
                reached += [arc.head] * (arc.head not in reached)
        assert set(reached) == set(leg.rooms)
        held += [thing for one in set(reached) - entered for thing in design.rooms[one].things]
        entered.update(reached)
        if leg.exit:
            unlocked.update([leg.exit.door] * leg.exit.is_locked)
            assert leg.exit.tail in reached and leg.exit.needs <= set(held) and len(unlocked) <= held.count("k")
            room = leg.exit.head
    return entered, unlocked


def test_doors_opened_in_passing_have_their_keys_and_lead_to_the_same_rooms(tmp_path):
    reordered = 0
    for seed in range(300):
        design = random_locks(seed, tmp_path / "graph.dot")
        legs, _ = explore(Play(design))
        quicker = interleaved(Play(design), legs)
        assert played(design, quicker) == played(design, legs), seed
        reordered += quicker != legs
    assert reordered > 30
