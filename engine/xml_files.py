"""Reading XML that other programs have written."""

from pathlib import Path
from xml.etree import ElementTree

from .errors import InputError

MAX_DEPTH = 100


def read_xml(path: Path) -> ElementTree.Element:
    """Its root. Whoever walks the tree may do so by recursion."""
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path.name} is not valid XML: {error}.") from None
    generation = [root]
    for _ in range(MAX_DEPTH):
        generation = [child for element in generation for child in element]
    if generation:
        raise InputError(f"{path.name} nests its groups more than {MAX_DEPTH} deep; ungroup them.")
    return root


def local_name(element: ElementTree.Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2]
