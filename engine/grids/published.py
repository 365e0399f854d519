"""The map sets of the paper's Table I, and which of them a map is most like."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .result import Metrics

# Averages from N. R. Sturtevant, "Benchmarks for Grid-Based Pathfinding", 2012.
PUBLISHED = {
    "BG": Metrics(4507, 150.5, 0.52, 6.12, 2.04),
    "BG512": Metrics(73930, 693.0, 0.44, 39.67, 31.74, 0.76, 22375.0),
    "DAO": Metrics(21323, 427.4, 0.31, 11.05, 3.32, 0.59, 17857.6),
    "SC": Metrics(263782, 1190.2, 0.41, 40.11, 15.44, 0.78, 26993.3),
    "WCIII": Metrics(10669, 155.5, 0.70, 6.26, 2.06),
    "WCIII512": Metrics(90910, 674.0, 0.75, 32.27, 13.30, 0.84, 27386.4),
    "Rooms-8": Metrics(206792, 891.7, 0.78, 5.32, 9.15, 0.86, 40414.8),
    "Rooms-16": Metrics(231263, 863.8, 0.94, 3.94, 6.54, 0.83, 41776.3),
    "Rooms-32": Metrics(243733, 881.0, 0.97, 4.16, 4.77, 0.83, 45210.7),
    "Rooms-64": Metrics(249352, 931.0, 0.81, 30.04, 3.20, 0.77, 50467.7),
    "Mazes-1": Metrics(131071, 7575.6, 0.01, 1.82, 1.82, 0.18, 4619.0),
    "Mazes-2": Metrics(174517, 5795.1, 0.02, 1.86, 1.73, 0.24, 8671.6),
    "Mazes-4": Metrics(209268, 4849.1, 0.03, 1.90, 1.81, 0.27, 14972.9),
    "Mazes-8": Metrics(232928, 4526.0, 0.03, 2.14, 1.85, 0.34, 19768.0),
    "Mazes-16": Metrics(246042, 3826.5, 0.02, 5.81, 1.93, 0.41, 27693.8),
    "Mazes-32": Metrics(253819, 2666.4, 0.03, 22.89, 2.77, 0.49, 39123.8),
    "Random-10": Metrics(235903, 766.8, 1.13, 16.93, 22.79, 0.99, 14696.4),
    "Random-15": Metrics(222689, 789.9, 1.01, 14.34, 19.97, 0.97, 21728.9),
    "Random-20": Metrics(209255, 816.6, 0.92, 11.70, 16.80, 0.95, 28408.8),
    "Random-25": Metrics(195315, 851.1, 0.79, 9.33, 13.68, 0.91, 33447.2),
    "Random-30": Metrics(180209, 894.4, 0.64, 6.81, 10.81, 0.86, 34956.9),
    "Random-35": Metrics(161313, 983.5, 0.50, 4.26, 6.86, 0.76, 35540.7),
    "Random-40": Metrics(96365, 1585.1, 0.09, 2.42, 2.36, 0.46, 19555.8),
}
_FAMILIES = {
    "BG": "a Baldur's Gate II area: small, and a few open spaces",
    "BG512": "a Baldur's Gate II area scaled up: wide spaces and wide ways between them",
    "DAO": "a Dragon Age dungeon: rooms and passages that are played in a line",
    "SC": "a StarCraft map: large, with open ground and several ways across",
    "WCIII": "a Warcraft III map: compact, with many ways across",
    "WCIII512": "a Warcraft III map scaled up: open ground with many ways across",
    "Rooms": "a grid of rooms: many doors, and always another way round",
    "Mazes": "a maze: one way to everywhere, and it is long",
    "Random-40": "obstacles so dense that they leave only winding passages",
    "Random": "a field of scattered obstacles, with no rooms to speak of",
}
LABELS = {
    "states": "Passable cells",
    "max_path": "Longest shortest path",
    "dimension": "Dimension",
    "transit_10": "Transit nodes at 10",
    "transit_40": "Transit nodes at 40",
    "heuristic_accuracy": "Heuristic accuracy",
    "expanded": "Expanded by A*",
}
_MAZE_DETOUR = 8
"""The longest path over the side of a square of the same area. No published game comes near it."""
LINEAR = ("dimension", "heuristic_accuracy")
"""The other measures span orders of magnitude, and are compared by their logarithms."""


@dataclass(frozen=True)
class Likeness:
    nearest: str
    words: list[str]


def values_of(metrics: list[Metrics]) -> Floats:
    """(N, 7), with NaN for what is undefined."""
    return np.array([[getattr(one, name) for name in LABELS] for one in metrics], float)


def likeness(metrics: Metrics) -> Likeness:
    """By the mean squared difference of the measures that both have, each over its range among the sets."""
    values = values_of([*PUBLISHED.values(), metrics])
    values = np.where(np.isin(list(LABELS), LINEAR), values, np.log(values.clip(1)))
    ranges = np.nanmax(values[:-1], axis=0) - np.nanmin(values[:-1], axis=0)
    order = [
        list(PUBLISHED)[index] for index in np.argsort(np.nanmean(((values[:-1] - values[-1]) / ranges) ** 2, axis=1))
    ]
    # A small map is like the small sets in size alone, but a maze is a maze at any size.
    is_maze = (metrics.max_path or 0) > _MAZE_DETOUR * metrics.states**0.5 and (metrics.dimension or 0) < 0.1
    order.sort(key=lambda name: is_maze and not name.startswith("Mazes"))
    game = next(name for name in order if "-" not in name)
    words = [f"Most like {order[0]}, {_FAMILIES.get(order[0]) or _FAMILIES[order[0].partition('-')[0]]}."]
    words += [f"Of the games, most like {game}, {_FAMILIES[game]}."] * (game != order[0])
    if metrics.dimension is not None:
        shape = (
            "plays like a corridor"
            if metrics.dimension < 0.2
            else "is open in all directions"
            if metrics.dimension > 0.7
            else "mixes open space and passages"
        )
        words.append(f"It {shape} (dimension {metrics.dimension:.2f}).")
    if metrics.transit_10 is not None:
        ways = max(round(metrics.transit_10), 1)
        words.append(
            f"Long routes leave a spot by about {ways} of the cells ten steps away"
            + ", so it has choke points" * (ways < 8 and (metrics.dimension or 0) <= 0.7)
            + "."
        )
    if metrics.heuristic_accuracy:
        words.append(f"A long trip is {1 / metrics.heuristic_accuracy:.1f} times the direct way.")
    if metrics.heuristic_accuracy is None:
        words.append("It has no long trips to measure, so its size in cells weighs heavily in that likeness.")
    return Likeness(order[0], words)
