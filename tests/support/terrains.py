"""A world, run through the command line, and what that wrote."""

import json

import numpy as np

from levelsmith.engine.commands.cli import main

from .world_checker import LEVEL_TYPES, faults


def land_with(**types):
    """One region of each type, with these further keys. More types may follow, and then tables."""
    lines = [f"{name} = {{ {', '.join(filter(None, ['count = 1', keys]))} }}\n" for name, keys in types.items()]
    return f'root = "land"\n[regions]\nland = {{ contains = {json.dumps(list(types))} }}\n' + "".join(lines)


class Built:
    def __init__(self, folder, world, *options, status=0):
        self.folder, self.world = folder / "out", world
        (folder / "world.toml").write_text(world, encoding="utf-8")
        line = ["terrain", folder / "world.toml", "--size", 257, "--no-preview", "--out", self.folder, *options]
        assert main(list(map(str, line))) == status
        if status == 0:
            self.result = json.loads((self.folder / "result.json").read_text(encoding="utf-8"))
            self.height, self.ids, self.water = (
                np.load(self.folder / f"{name}.npy") for name in ("height", "regions", "water")
            )
            self.cell = self.result["cell_size"]
            self.rivers = [np.array(river["path"]) for river in self.result["rivers"]]

    def faults(self):
        return faults(self.folder, self.world, LEVEL_TYPES)

    def mask(self, name):
        return np.isin(self.ids, [region["id"] for region in self.result["regions"] if region["type"] == name])

    def heights(self, name):
        return self.height[self.mask(name)]

    def metres(self, cells):
        return (np.array(cells)[:, ::-1] * self.cell - self.result["extent"] / 2) * [1, -1]

    def codes(self):
        return [note["code"] for note in self.result["note_details"]]
