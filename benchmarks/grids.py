"""Grids: published lengths beside scipy's Dijkstra, the paper's Table I, and sizes."""

import contextlib
import io
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from measuring import DATA, Row, command, limited, timed
from scipy.sparse.csgraph import dijkstra

from levelsmith.engine.grids.analyses import genre, mean_of
from levelsmith.engine.grids.generators import generate
from levelsmith.engine.grids.grid import Grid, grid_bytes, read_grid
from levelsmith.engine.grids.metrics import measure
from levelsmith.engine.grids.published import PUBLISHED
from levelsmith.engine.grids.scenarios import read_scenario
from levelsmith.engine.grids.settings import GeneratorSettings
from levelsmith.engine.grids.solving import solve
from support.data import GAME_GRIDS, GRIDS

_FAMILIES = {"Rooms": ("rooms", "room"), "Mazes": ("maze", "corridor"), "Random": ("random", "blocked")}
_EXACTLY = 1e-12
_GENERATED = [name for name in PUBLISHED if "-" in name]


def _generated(name, seed):
    family, size = name.split("-")
    kind, option = _FAMILIES[family]
    return generate(kind, GeneratorSettings(**{option: int(size)}), seed)


def _solve_afresh(grid, scenario):
    return solve(Grid(grid.cells), scenario)


def paths():
    """Ours is the whole file, with preprocessing. The peer's graph is built untimed, and it runs 20 queries."""
    for name in GRIDS:
        grid, scenario = read_grid(DATA / f"grids/{name}.map"), read_scenario(DATA / f"grids/{name}.map.scen")
        graph, (x, y), rounds = grid.graph, scenario.starts[:: len(scenario.starts) // 20][:20].T, []
        # The two take turns, so that drift in the machine's speed cancels.
        for _ in range(9 if name in GAME_GRIDS else 1):
            ours, (lengths, _, _) = timed(_solve_afresh, grid, scenario, repeats=1)
            theirs = np.mean([timed(dijkstra, graph, True, start, repeats=1)[0] for start in grid.states[y, x]])
            rounds.append((ours, theirs * len(lengths) / ours))
        (ours, ratio), error = np.median(rounds, axis=0), np.abs(lengths - scenario.lengths).max()
        target = 10 if name in GAME_GRIDS else 1
        result = (
            f"{len(lengths):,} problems within {error:.0e}, {1000 * ours / len(lengths):.2g} ms each; {ratio:.1f} ×"
        )
        yield limited(f"`{name}`", result, f"{target} ×", target, ratio, error <= 0.01)


def speed():
    games = (*GAME_GRIDS, "lak203d", "battleground", "divideandconquer")
    seconds = [timed(measure, read_grid(DATA / f"grids/{name}.map"), repeats=1)[0] for name in games]
    yield limited("Metrics, eight game maps", f"{np.mean(seconds):.1f} s on average", "2 s", np.mean(seconds), 2)
    slowest = max(timed(_generated, name, 0, repeats=1)[0] for name in _GENERATED)
    yield Row("The slowest generator at 512²", f"{slowest:.2f} s", "1 s", slowest <= 1)
    yield _import_row()
    with tempfile.TemporaryDirectory() as folder:
        grid, path = (
            generate("random", GeneratorSettings(width=4096, height=4096, blocked=20)),
            Path(folder, "large.map"),
        )
        path.write_bytes(grid_bytes(grid))
        ends = np.random.default_rng(0).choice(grid.places, (5, 2)).reshape(5, 4)
        Path(f"{path}.scen").write_text(
            "".join(f"0 large.map 4096 4096 {' '.join(map(str, row))} 0\n" for row in ends), encoding="utf-8"
        )
        seconds, megabytes, result = command("grid", "solve", path, repeats=1)
    met = megabytes <= 4096 and result["solved"] == 5
    yield Row("`grid solve`, five problems on a random 4096² map", f"{seconds:.0f} s, {megabytes:.0f} MB", "4 GB", met)


def _import_row():
    """The button, with its worker warm, on the published maps that have the most faces."""
    import bpy

    import levelsmith

    levelsmith.register()
    settings, seconds = bpy.context.scene.levelsmith, []
    for name in ("random512-10-0", "random512-40-0", "maze512-1-0"):
        settings.grid_kind, settings.grid_file = "FILE", str(DATA / f"grids/{name}.map")
        with contextlib.redirect_stdout(io.StringIO()):
            seconds.append(timed(bpy.ops.levelsmith.make_grid)[0])
    levelsmith.unregister()
    return limited("The slowest import into Blender at 512²", f"{max(seconds):.2f} s", "1 s", max(seconds), 1)


def table():
    """Ten maps of each generated set, as the paper has."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(DATA / "grids/bgmaps.tar.xz") as archive:
        archive.extractall(folder, filter="data")
        yield _table_row("BG", [read_grid(path) for path in sorted(Path(folder).rglob("*.map"))])
    for name in _GENERATED:
        yield _table_row(name, (_generated(name, seed) for seed in range(10)))


def genres():
    """The few shared maps of each genre that have long paths, and the scaled Baldur's Gate area."""
    games = {"brc202d": "Dragon Age", "AR0011SR": "Baldur's Gate, which scaling has widened", "IceFloes": "StarCraft"}
    for name, game in (games | dict.fromkeys(("battleground", "divideandconquer"), "Warcraft")).items():
        found = genre([measure(read_grid(DATA / f"grids/{name}.map"))])
        figures = "{share_expanded:.0%} | {dimension:.2f} | {transit_10:.0f} | {lean:.2f}".format(**vars(found))
        yield Row(f"`{name}` ({game})", figures, "", True)


def _table_row(name, grids):
    ours, theirs = mean_of([measure(grid, seed) for seed, grid in enumerate(grids)]), PUBLISHED[name]
    limits = {
        "states": {"BG": 0, "Random-40": 0.1}.get(name, 0.01),
        "max_path": 0.1,
        "transit_10": 0.25,
        "transit_40": 0.25,
    }
    excesses = {
        key: abs(getattr(ours, key) / getattr(theirs, key) - 1) / (limit or _EXACTLY) for key, limit in limits.items()
    }
    excesses["dimension"] = abs(ours.dimension - theirs.dimension) / 0.1
    misses = [key for key, excess in excesses.items() if excess > 1]
    pairs = zip(vars(ours).values(), vars(theirs).values(), (0, 0, 2, 1, 1, 2, 0), strict=True)
    cells = ("" if paper is None else f"{own:,.{digits}f} ({paper:,.{digits}f})" for own, paper, digits in pairs)
    target = ", ".join(f"`{key}`" for key in misses) or "all"
    # No set is known to miss in two figures.
    return limited(name, " | ".join(cells), target, max(excesses.values()), 1, len(misses) < 2)
