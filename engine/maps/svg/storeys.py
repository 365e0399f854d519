"""A drawing may have each storey on a layer of its own. Laid over each other, they would be no building at all."""

import itertools
import re

import shapely

from ...errors import InputError
from ...json_files import suggestion
from ...notes import Note, Subject
from ...words import listed
from .marks import SvgMark
from .page import SvgPage

_STOREY = r"(?:floor|storey|story|level|deck|etage|étage|geschoss|piso|planta)"
_ORDINAL = r"(?:ground|main|first|second|third|fourth|fifth|upper|lower|top|\d+\.?(?:st|nd|rd|th|er|e)?)"
_STOREY_NAME = re.compile(
    rf"\b(?:{_ORDINAL} ?{_STOREY}|{_STOREY} ?(?:\d+|one|two|three|[a-d])|basement|cellar|attic|loft|mezzanine"
    r"|upstairs|downstairs|[a-z]+geschoss|keller|rdc|rez de chauss[eé]e|\d? ?[eoud]g|b?\d+f)\b"
)
_GROUND_NAME = re.compile(r"\b(?:ground|main|downstairs|erdgeschoss|eg|rdc|rez|0)\b")
_STACKED = 0.3
"""The share of the smaller layer's box that lies in the larger's."""
_SAME_OUTER_WALL = 0.5
"""The share of each layer's ink that lies on the other's."""
_MOST_LAYERS_COMPARED = 30


def one_storey(page: SvgPage, asked: str) -> tuple[list[SvgMark], list[Note]]:
    """The marks of the layer that is asked for, or else of the ground floor; and those that belong to no storey."""
    layers: dict[str, list[SvgMark]] = {}
    for mark in page.marks:
        for title in mark.layers:
            layers.setdefault(title, []).append(mark)
    storeys = _stacked_by_name(layers) or _stacked_by_shape(layers)
    hidden = [title for title in page.hidden_layers if _storey_in(title)]
    if asked:
        title = next((title for title in layers if title.lower() == asked.lower()), "")
        if not title:
            known = [*layers, *page.hidden_layers]
            raise InputError(f'The drawing has no layer "{asked[:60]}" with shapes in it; {suggestion(asked, known)}')
        if not _storey_in(title) and not any(title in titles for titles in storeys):
            return layers[title], []
        kept = next((titles for titles in storeys if title in titles), [title])
        storeys = storeys or [[other] for other in layers if _storey_in(other) not in ("", _storey_in(title))]
    elif storeys:
        kept = next((titles for titles in storeys if _GROUND_NAME.search(_storey_in(titles[0]))), storeys[0])
    else:
        return page.marks, _offer("the layers that show", hidden)
    left_out = {title for titles in storeys if titles != kept for title in titles}
    others = [titles[0] for titles in storeys if titles != kept] + hidden
    marks = [mark for mark in page.marks if left_out.isdisjoint(mark.layers)]
    return marks, _offer(f'the layer "{kept[0]}"', others)


def _offer(traced: str, others: list[str]) -> list[Note]:
    if not others:
        return []
    names = listed(f'"{title[:60]}"' for title in others[:_MOST_LAYERS_COMPARED])
    text = f"The drawing has several storeys. Traced {traced}, and left out {names}; set Layer (--layer) for another."
    return [Note("other-storeys", text, [Subject("layer", title) for title in others])]


def _storey_in(title: str) -> str:
    """The words that name a storey, such as `first floor` in `First_Floor doors`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", " ", title[:200]).lower()
    found = _STOREY_NAME.search(words)
    return found[0].strip() if found else ""


def _stacked_by_name(layers: dict[str, list[SvgMark]]) -> list[list[str]]:
    """The titles of each storey's layers. Storeys that are drawn side by side are separate areas already."""
    storeys: dict[str, list[str]] = {}
    for title in layers:
        if name := _storey_in(title):
            storeys.setdefault(name, []).append(title)
    found = list(storeys.values())
    marks = [[mark for title in titles for mark in layers[title]] for titles in found[:_MOST_LAYERS_COMPARED]]
    boxes = [shapely.box(*shapely.total_bounds([mark.area for mark in own])) for own in marks]
    pairs = itertools.combinations(boxes, 2)
    return found if any((one & other).area > _STACKED * min(one.area, other.area) for one, other in pairs) else []


def _stacked_by_shape(layers: dict[str, list[SvgMark]]) -> list[list[str]]:
    """Whatever their names, layers that each draw the same outer wall around different walls are storeys."""
    outermost = [title for title, marks in layers.items() if marks[0].layers[0] == title][:_MOST_LAYERS_COMPARED]
    boxes = {title: shapely.box(*shapely.total_bounds([mark.area for mark in layers[title]])) for title in outermost}
    stacked: dict[str, None] = {}
    for first, second in itertools.combinations(outermost, 2):
        if (boxes[first] & boxes[second]).area < 0.9 * max(boxes[first].area, boxes[second].area):
            continue
        one, other = (_linework(layers[title]) for title in (first, second))
        shared = one.intersection(other).area
        if all(_SAME_OUTER_WALL * ink.area < shared < 0.97 * ink.area for ink in (one, other)):
            stacked |= dict.fromkeys((first, second))
    return [[title] for title in stacked]


def _linework(marks: list[SvgMark]) -> shapely.Geometry:
    """The dark marks, without any that fill a room."""
    box = shapely.box(*shapely.total_bounds([mark.area for mark in marks]))
    return shapely.union_all([mark.area for mark in marks if mark.brightness < 0.5 and mark.area.area < 0.3 * box.area])
