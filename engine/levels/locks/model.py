"""The released way from a graph to its locks."""

from ...model.design import Design


def read_locks(graph: Design) -> Design:
    """A design has its locks from the moment that it is read, so this is the design itself."""
    return graph
