"""A design from a graph file: JSON, Graphviz or GraphML; or from a plan."""

from pathlib import Path

from ...errors import InputError
from ...files import MEGABYTE, check_file
from ...json_files import read_json
from ...maps.formats import SCENE_MAP, SUFFIXES
from ...maps.settings import MapSettings
from ...model.design import Design
from .graphml import read_graphml
from .graphviz import read_graphviz
from .node_link import parse_graph

_LARGEST = 8 * MEGABYTE
_LARGEST_GRAPHVIZ = MEGABYTE
_PLAN_KEYS = {"floor", "coordinates", "features", "geometry"}
"""Of our own plans, and of GeoJSON."""


def load_graph(path: Path | str, scale: float = 1.0, locks: int = 0, seed: int = 0) -> Design:
    """A plan is read at this `scale`, and gets so many `locks` unless it has its own."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in (*SUFFIXES, SCENE_MAP) and suffix != ".json":
        return _of_plan(path, scale, locks, seed)
    check_file(path, _LARGEST)
    if suffix == ".json":
        document = read_json(path, _LARGEST)
        is_plan = isinstance(document, dict) and "nodes" not in document and not _PLAN_KEYS.isdisjoint(document)
        return _of_plan(path, scale, locks, seed) if is_plan else parse_graph(document, path)
    if suffix in (".dot", ".gv"):
        check_file(path, _LARGEST_GRAPHVIZ)
        return read_graphviz(path)
    if suffix == ".graphml":
        return read_graphml(path)
    raise InputError(f"{path.name} is not a graph; use .json, .dot, .gv or .graphml, or a plan.")


def _of_plan(path: Path, scale: float, locks: int, seed: int) -> Design:
    from ...maps.load import load_plan
    from ..plans.designing import design_of_plan

    return design_of_plan(*load_plan(path, MapSettings(scale=scale)), locks, seed)
