"""The paper's three kinds of artificial map. Each keeps only its largest area."""

import random

import numpy as np

from ..errors import InputError
from .grid import Grid
from .settings import GeneratorSettings


def rooms(settings: GeneratorSettings, seed: int) -> Grid:
    """Square rooms with a wall along their top and left, and in most walls a door that is never on a corner."""
    rng, pitch = np.random.default_rng(seed), settings.room
    free = (np.arange(settings.height) % pitch > 0)[:, None] & (np.arange(settings.width) % pitch > 0)
    for view in (free, free.T):
        walls, firsts = np.meshgrid(np.arange(pitch, len(view), pitch), np.arange(1, view.shape[1], pitch))
        doors = firsts + rng.integers(np.minimum(pitch - 1, view.shape[1] - firsts))
        is_open = rng.random(walls.shape) < settings.doors
        view[walls[is_open], doors[is_open]] = True
    return Grid.of(free).largest_area()


def maze(settings: GeneratorSettings, seed: int) -> Grid:
    """From the middle, the newest corridor grows until it is stuck; now and then another is taken up instead."""
    rng, pitch = random.Random(seed), settings.corridor + 1
    rows, columns = ((size - 2) // pitch + 1 for size in (settings.height, settings.width))
    # Junctions are numbered with a border of used ones around them.
    width = columns + 2
    is_used = bytearray(np.pad(np.zeros((rows, columns), np.uint8), 1, constant_values=1).tobytes())
    growing, joins = [(rows // 2 + 1) * width + columns // 2 + 1], []
    is_used[growing[0]] = True
    is_switching = False
    while growing:
        # A switch is made only when it comes to a corridor that can still grow.
        if is_switching:
            growing.append(growing.pop(rng.randrange(len(growing))))
        here = growing[-1]
        if ways := [there for there in (here + 1, here - 1, here + width, here - width) if not is_used[there]]:
            growing.append(rng.choice(ways))
            is_used[growing[-1]], is_switching = True, rng.random() < settings.switch
            joins.append((here, growing[-1]))
        else:
            growing.pop()
    # A plan with one cell for each junction and each wall, which is then stretched.
    plan = np.zeros((2 * rows + 1, 2 * columns + 1), bool)
    plan[1::2, 1::2] = True
    plan[tuple(np.sum(np.divmod(np.array(joins, np.intp).reshape(-1, 2), width), axis=2) - 1)] = True
    down, across = (
        2 * (np.arange(size) // pitch) + (np.arange(size) % pitch > 0) for size in (settings.height, settings.width)
    )
    return Grid.of(plan[down[:, None], across])


def scattered(settings: GeneratorSettings, seed: int) -> Grid:
    """Exactly the given share of the cells is blocked."""
    count = settings.width * settings.height
    free = np.arange(count) >= round(count * settings.blocked / 100)
    np.random.default_rng(seed).shuffle(free)
    return Grid.of(free.reshape(settings.height, settings.width)).largest_area()


def generate(kind: str, settings: GeneratorSettings | None = None, seed: int = 0) -> Grid:
    generators = {"rooms": rooms, "maze": maze, "random": scattered}
    if kind not in generators:
        raise InputError(f"A generated grid is one of {', '.join(generators)}, not {kind!r}.")
    return generators[kind](settings or GeneratorSettings(), seed)
