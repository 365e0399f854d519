"""A design from a graph file: JSON, Graphviz or GraphML."""

from pathlib import Path

from ...errors import InputError
from ...files import MEGABYTE, check_file
from ...json_files import read_json
from ...model.design import Design
from .graphml import read_graphml
from .graphviz import read_graphviz
from .node_link import parse_graph

_LARGEST = 8 * MEGABYTE
_LARGEST_GRAPHVIZ = MEGABYTE


def load_graph(path: Path | str) -> Design:
    path = Path(path)
    check_file(path, _LARGEST)
    suffix = path.suffix.lower()
    if suffix == ".json":
        return parse_graph(read_json(path, _LARGEST), path)
    if suffix in (".dot", ".gv"):
        check_file(path, _LARGEST_GRAPHVIZ)
        return read_graphviz(path)
    if suffix == ".graphml":
        return read_graphml(path)
    raise InputError(f"{path.name} is not a graph; use .json, .dot, .gv or .graphml.")
