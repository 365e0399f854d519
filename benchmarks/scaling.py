"""Each tool at its usual size and at ten times that, as whole commands without pictures."""

import json
import tempfile
from pathlib import Path

import numpy as np
from measuring import command, limited
from PIL import Image

from levelsmith.engine.grids.generators import generate
from levelsmith.engine.grids.grid import grid_bytes
from levelsmith.engine.grids.settings import GeneratorSettings

_MOST_GROWTH = 15


def _rooms(folder, side, room):
    grid = generate("rooms", GeneratorSettings(width=side, height=side, room=room), 1)
    (path := folder / f"{side}.map").write_bytes(grid_bytes(grid))
    return path, grid


def _picture(folder, side):
    free = _rooms(folder, side, 15)[1].passable
    Image.fromarray(np.kron(np.pad(free, 1), np.full((8, 8), 255)).astype(np.uint8)).save(
        path := folder / f"{side}.png"
    )
    return path


def _quest(folder, count):
    """A chain of rooms, in which every fifth door has its key in the room before."""
    names = [f"room {number}" for number in range(count)]
    lines = [f"[[rooms]]\nname = {json.dumps(name)}" for name in names]
    for number in range(1, count):
        key = f'key = "key {number}"\n[[items]]\nname = "key {number}"\nin = "{names[number - 1]}"' * (number % 5 == 0)
        lines.append(f'[[doors]]\nfrom = "{names[number - 1]}"\nto = "{names[number]}"\n{key}')
    lines.append(f'[[objectives]]\ndo = "reach"\nwhat = "{names[-1]}"')
    (path := folder / f"{count}.toml").write_text("\n".join(lines), encoding="utf-8")
    return path


def tenfold():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = {
            "`map`, 1 and 10 megapixels of rooms": [["map", _picture(folder, side)] for side in (129, 401)],
            "`tour`, 25 and 256 rooms": [["tour", _rooms(folder, side, 15)[0]] for side in (81, 257)],
            "`grid metrics`, 512² and 1620²": [
                ["grid", "metrics", _rooms(folder, side, 16)[0]] for side in (512, 1620)
            ],
            "`terrain`, 513² and 1623²": [["terrain", "archipelago", "--size", size] for size in (513, 1623)],
            "`dungeon`, 20 and 200 rooms": [["dungeon", "random", "--rooms", rooms] for rooms in (20, 200)],
            "`story`, 20 and 200 rooms": [["story", _quest(folder, rooms)] for rooms in (20, 200)],
            "`locks`, 20 and 200 rooms": [["locks", "random", "--rooms", rooms] for rooms in (20, 200)],
            "`level`, 12 and 120 rooms": [["level", "random", "--rooms", rooms] for rooms in (12, 120)],
        }
        for title, lines in cases.items():
            runs = [command(*line, "--no-preview", repeats=1) for line in lines]
            usual, tenfold = (f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes, _ in runs)
            longer, larger = (after / before for before, after in zip(runs[0][:2], runs[1][:2], strict=True))
            figures = f"{usual}; then {tenfold}: {longer:.1f} × and {larger:.1f} ×"
            yield limited(title, figures, f"{_MOST_GROWTH} ×", max(longer, larger), _MOST_GROWTH)
