"""The paper's analyses: what scaling changes, which sets cluster together, and role-playing against strategy maps."""

import itertools
from typing import Any

import numpy as np

from .published import values_of
from .result import DimensionLine, Genre, Metrics

SCALED_SIDE = 512
GENRES = {"share_expanded": (0.5, 0.1), "dimension": (0.07, 0.41), "transit_10": (11.05, 40.11)}
"""The paper's figures for Dragon Age and StarCraft. The first two are of Dragon Age's maps with long paths."""
_LONG_PATH = 400
_RUNS, _CLUSTERS, _PAIRINGS = 1000, (4, 7), 20


def mean_of(metrics: list[Metrics]) -> Metrics:
    """Each measure over the maps that have it."""
    known = (column[~np.isnan(column)] for column in values_of(metrics).T)
    means: list[Any] = [float(column.mean()) if len(column) else None for column in known]
    return Metrics(round(means[0]), *means[1:])


def dimension_line(before: list[Metrics], after: list[Metrics]) -> DimensionLine | None:
    """The straight line from each map's dimension to that of its scaled copy. It takes three maps that differ."""
    pairs = np.array([(old.dimension, new.dimension) for old, new in zip(before, after, strict=True)], float)
    x, y = pairs[~np.isnan(pairs).any(axis=1)].T
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return None
    slope, intercept = np.polyfit(x, y, 1)
    return DimensionLine(float(intercept), float(slope), float(np.corrcoef(x, y)[0, 1]))


def pairings(sets: dict[str, Metrics], seed: int) -> list[tuple[str, str, float]]:
    """The pairs of sets that k-means most often puts together, with how often; and each set's own best partner.

    As in the paper, each measure is mapped to 0 to 1. One that a set lacks counts as the mean of the others.
    """
    from scipy.cluster.vq import ClusterError, kmeans2

    values, rng = values_of(list(sets.values())), np.random.default_rng(seed)
    values = (values - np.nanmin(values, axis=0)) / (np.nanmax(values, axis=0) - np.nanmin(values, axis=0))
    values, together = np.where(np.isnan(values), np.nanmean(values, axis=0), values), np.zeros((len(sets),) * 2)
    for count, _ in itertools.product(_CLUSTERS, range(_RUNS)):
        try:
            cluster = kmeans2(values, rng.permutation(values)[:count], minit="matrix", missing="raise")[1]
        except ClusterError:
            continue
        together += cluster[:, None] == cluster
    shares = together / together[0, 0] - np.eye(len(sets))
    ranked = sorted(itertools.combinations(range(len(sets)), 2), key=lambda pair: -shares[pair])
    best = {tuple(sorted(pair)) for pair in enumerate(shares.argmax(axis=1).tolist())}
    names = list(sets)
    return [
        (names[a], names[b], float(shares[a, b]))
        for rank, (a, b) in enumerate(ranked)
        if rank < _PAIRINGS or (a, b) in best
    ]


def share_expanded(metrics: list[Metrics]) -> float | None:
    """Of the states of the maps that have long paths, the share that A* expands for one."""
    long = [one for one in metrics if one.expanded is not None]
    return sum(one.expanded or 0 for one in long) / sum(one.states for one in long) if long else None


def genre(metrics: list[Metrics]) -> Genre | None:
    """The paper's comparison of role-playing with strategy maps, which only maps with long paths bear out.

    `lean` runs from 0, as Dragon Age, to 1, as StarCraft: the mean of where each measure lies between the two.
    """
    long = [one for one in metrics if one.max_path is not None and one.max_path >= _LONG_PATH]
    if not long:
        return None
    mean = mean_of(long)
    own = {"share_expanded": share_expanded(long), "dimension": mean.dimension, "transit_10": mean.transit_10}
    places = [
        np.log(max(value, 1e-3) / GENRES[name][0]) / np.log(GENRES[name][1] / GENRES[name][0])
        for name, value in own.items()
        if value is not None
    ]
    return Genre(**own, maps=len(long), lean=float(np.clip(places, 0, 1).mean())) if places else None


def genre_words(found: Genre) -> str:
    lean, share = found.lean, found.share_expanded
    kind = (
        "a role-playing level, which is played in a line"
        if lean < 0.4
        else "a strategy map, whose space is there to be used"
        if lean > 0.6
        else "something between a role-playing level and a strategy map"
    )
    searched = (
        f": A* searches {share:.0%} of it for a long trip, against 50% in Dragon Age and 10% in StarCraft"
        if share
        else ""
    )
    return f"Over long distances it plays like {kind}{searched}."
