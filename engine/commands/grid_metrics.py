"""`levelsmith grid metrics` and `grid study`: maps in, their measures and what they are like out."""

import dataclasses
from collections import Counter
from pathlib import Path

from ..errors import InputError
from ..grids.result import GridStudyResult, MapMetrics, Metrics, MetricsResult
from ..notes import Note
from ..progress import Progress, portion
from ..results import PREVIEW_FILE
from ..tables import table
from ..words import plural
from .job import Command, Request

_MAPS = "MovingAI .map files, or folders of them"
_TOO_SMALL = Note("too-small", "It has too few passable cells to be like any published set.")


def _paths(request: Request) -> list[Path]:
    paths = []
    for given in map(Path, (request.input, *request.further_inputs)):
        found = sorted(path for path in given.iterdir() if path.suffix.lower() == ".map") if given.is_dir() else [given]
        if not found:
            raise InputError(f"There are no .map files in {given}.")
        paths += found
    return paths


def _measured(paths: list[Path], seed: int, progress: Progress, side: int = 0) -> list[Metrics]:
    """With a `side`, of each map scaled to that square."""
    from ..grids.grid import read_grid
    from ..grids.metrics import measure

    # A bad file is refused before the long work on the others.
    for path in paths:
        read_grid(path)
    grids = (read_grid(path).scaled(side, side) if side else read_grid(path) for path in paths)
    return [
        measure(grid, seed, portion(progress, n / len(paths), (n + 1) / len(paths))) for n, grid in enumerate(grids)
    ]


def _write_table(path: Path, maps: list[Path], metrics: list[Metrics]) -> None:
    counts = Counter(source.name for source in maps)
    with table(path, ["map", *(field.name for field in dataclasses.fields(metrics[0]))]) as add:
        for source, one in zip(maps, metrics, strict=True):
            name = source.name if counts[source.name] == 1 else source.as_posix()
            add([name, *(value and round(value, 6) for value in dataclasses.astuple(one))])


def report_metrics(paths: list[Path], metrics: list[Metrics], has_preview: bool, folder: Path) -> MetricsResult:
    """Writes the table and the picture."""
    from ..grids.analyses import genre, genre_words, mean_of, share_expanded
    from ..grids.published import likeness

    _write_table(folder / "metrics.csv", paths, metrics)
    mean, kind = mean_of(metrics), genre(metrics)
    like, is_telling = likeness(mean), mean.dimension is not None
    title = paths[0].name if len(paths) == 1 else plural(len(paths), "map")
    if has_preview:
        from ..grids.preview import draw_comparison

        draw_comparison(metrics, like.nearest, title, like.words[0], folder / PREVIEW_FILE)
    notes = [Note("likeness", words) for words in like.words] if is_telling else [_TOO_SMALL]
    if kind:
        notes.append(Note("genre", genre_words(kind)))
    return MetricsResult(
        summary=[title, plural(mean.states, "passable cell") + (" on average" if len(paths) > 1 else "")],
        notes=notes,
        mean=mean,
        nearest=like.nearest if is_telling else None,
        share_expanded=share_expanded(metrics),
        genre=kind,
        maps=[
            MapMetrics(**vars(one), map=path.name, nearest=likeness(one).nearest if one.states else None)
            for path, one in zip(paths, metrics, strict=True)
        ],
    )


def _metrics(request: Request, folder: Path, progress: Progress) -> MetricsResult:
    paths = _paths(request)
    return report_metrics(paths, _measured(paths, request.seed, progress), request.preview, folder)


def _study(request: Request, folder: Path, progress: Progress) -> GridStudyResult:
    from ..grids.analyses import SCALED_SIDE, dimension_line, mean_of, pairings
    from ..grids.published import PUBLISHED

    paths = _paths(request)
    before = _measured(paths, request.seed, portion(progress, 0, 0.2))
    after = _measured(paths, request.seed, portion(progress, 0.2, 0.95), SCALED_SIDE)
    _write_table(folder / "scaled.csv", paths, after)
    result, line = report_metrics(paths, before, request.preview, folder), dimension_line(before, after)
    together = pairings(PUBLISHED | {"Yours": mean_of(before)}, request.seed)
    partner, _, share = next(pair for pair in together if pair[1] == "Yours")
    if result.nearest:
        text = f"k-means puts these maps with {partner} most often, in {share:.0%} of its runs."
        result.notes.append(Note("clustering", text))
    if line:
        text = (
            f"Scaled to {SCALED_SIDE} × {SCALED_SIDE}, a dimension x becomes "
            f"{line.intercept:.2f} + {line.slope:.2f} x, with a correlation of {line.correlation:.2f}."
        )
        result.notes.append(Note("scaling", text))
    return GridStudyResult(**vars(result), scaled_mean=mean_of(after), dimension_line=line, pairings=together)


METRICS = Command(
    "grid metrics",
    "Measure maps, and say which published set they are like",
    _MAPS,
    (),
    _metrics,
    takes_many=True,
)
GRID_STUDY = Command(
    "grid study",
    "Also measure them scaled, and cluster them with the published sets",
    _MAPS,
    (),
    _study,
    takes_many=True,
)
