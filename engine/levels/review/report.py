"""One page for a design review, which needs no other file."""

import base64
import io
from pathlib import Path
from typing import Any

import numpy as np

from ...colours import BLUE, MUTED
from ...grids.published import LABELS, PUBLISHED
from ...markup import Element, page, table, tag
from ...stories.pictures.layout import PANEL_FOLDER
from ...words import figure, plural, sentence
from ..locks.model import noun
from ..locks.proving import Proof
from ..looks import LOOKS
from ..pieces import KINDS
from ..settings import REPORT_FILE
from .diagrams import graph_drawing, legend
from .drawing import Drawing, Outline, Text

_TRAPS_DRAWN, _PANEL_WIDTH = 12, 720


def write_report(
    folder: Path, title: str, proof: Proof, parts: dict[str, Any], points: Any, plans: list[Drawing]
) -> None:
    """`parts` has the level's own result, and those of its dungeon, tour, grid and story."""
    level, tour, locks = parts["level"], parts["tour"], proof.locks
    graph = [] if points is None else [graph_drawing(locks, points, proof.solution).svg(), legend(locks).svg()]
    sections = {
        "Plan": [
            _line(parts["dungeon"]["summary"], "the tour is in blue, and floor out of reach in purple"),
            tag(
                "div",
                (tag("figure", one.svg(), tag("figcaption", one.title * (len(plans) > 1))) for one in plans),
                class_="wide",
            ),
            legend(locks).svg(),
        ],
        "Graph": [_line(level["summary"][:2], "the solution is in blue"), *graph],
        "Traps": _traps(proof, level, points),
        "Tour": [_line(tour["summary"]), _reveal(tour).svg(), _events(tour)],
        "Metrics": _metrics(parts["grid"]),
        "Solution": _solution(parts["story"], folder / "story" / PANEL_FOLDER),
    }
    tiles = {
        "rooms": len(locks.rooms),
        "locks": level["figures"]["locks"],
        "doors to the goal": len(proof.solution),
        "traps": f"{len(proof.traps)}{'+?' * (not proof.is_exhaustive)}",
        "m of tour": figure(tour["length"]),
        "rooms toured": len(locks.rooms) - len(tour["locked_rooms"]),
    }
    is_sound = proof.is_exhaustive and not proof.traps
    verdict = "It can be finished" + (
        ", whatever the player does."
        if is_sound
        else f", but it has {plural(len(proof.traps), 'trap')}."
        if proof.traps
        else ". No trap was found, but the search was not exhaustive."
    )
    body = [
        tag("h1", title),
        _line([f"Kit {parts['kit']}", f"seed {level['seed']}"]),
        tag("p", verdict, class_=f"verdict {'good' if is_sound else 'warning'}"),
        tag("div", (tag("div", tag("b", str(value)), name) for name, value in tiles.items()), class_="tiles"),
        tag("ul", (tag("li", note) for note in level["notes"] if not note.startswith("Trap")), class_="muted"),
        tag("nav", (tag("a", name, href=f"#{name.lower()}") for name in sections)),
        *(tag("section", tag("h2", name), content, id=name.lower()) for name, content in sections.items()),
    ]
    (folder / REPORT_FILE).write_text(page(title, body), encoding="utf-8", errors="replace")


def _line(summary: list[str], *more: str) -> Element:
    return tag("p", " · ".join([*summary, *more]), class_="muted")


def _traps(proof: Proof, level: dict[str, Any], points: Any) -> list[Element]:
    scope = "Every order of play was searched." if proof.is_exhaustive else "The search was not exhaustive."
    found = (
        "A trap is a door after which the level may be lost; the way there is in red."
        if proof.traps
        else "None was found."
    )
    items = [tag("p", f"{found} {scope}")]
    for number, (trap, keys) in enumerate(zip(proof.traps, level["traps"], strict=True)):
        is_drawn = points is not None and number < _TRAPS_DRAWN
        picture = [graph_drawing(proof.locks, points, proof.solution, trap.way).svg()] if is_drawn else []
        opened = {} if number else {"open": ""}
        items.append(tag("details", tag("summary", sentence(keys["message"])), picture, **opened))
    return items


def _reveal(tour: dict[str, Any]) -> Drawing:
    size, reveal = np.array([900, 160]), np.array([[0, 0], *tour["reveal"]])
    length, drawing = reveal[-1, 0] or 1, Drawing("The share of the floor seen, along the tour")
    curve = reveal[np.unique(np.linspace(0, len(reveal) - 1, 600).astype(int))] / (length, 1) * size
    for share in (0, 0.5, 1):
        drawing.items += [
            Outline([np.array([[0, share], [1, share]]) * size], stroke="#d9dde3"),
            Text(np.array([-42, share * size[1]]), f"{share:.0%} seen", 11, MUTED),
            Text(np.array([share * size[0], -16]), f"{figure(share * length)} m", 11, MUTED),
        ]
    drawing.items += [
        Outline([np.vstack([curve, [size[0], 0]])], BLUE, opacity=0.12),
        Outline([curve], stroke=BLUE, width=2),
    ]
    for event in tour["events"]:
        x, label, is_door = (
            event["distance"] / length * size[0],
            event["label"].partition(",")[0],
            event["does"] == "open",
        )
        at = np.array([x, np.interp(x, *curve.T)])
        drawing.badge(at, label, LOOKS[KINDS.get(label[0], "goal")].colour, 8, is_square=is_door)
    return drawing


def _events(tour: dict[str, Any]) -> Element:
    def told(event: dict[str, Any]) -> str:
        if event["does"] == "reach":
            return "Reaches the goal"
        things = ", ".join(map(noun, event["label"].split(",")))
        return f"Opens the door to {event['to']}: {things}" if event["does"] == "open" else f"Finds: {things}"

    rows = [[figure(event["distance"]), event["room"], told(event)] for event in tour["events"]]
    rows += [["", " – ".join(map(str, door["nodes"])), f"Stays shut: {door['needs']}"] for door in tour["locked_doors"]]
    return tag("details", tag("summary", "Keys and doors, in order"), table(["Metres", "Room", "The walker"], rows))


def _metrics(grid: dict[str, Any]) -> list[Element]:
    games = {"Dragon Age": PUBLISHED["DAO"], "StarCraft": PUBLISHED["SC"], "Baldur's Gate II": PUBLISHED["BG"]}
    rows = [
        [
            label,
            *("–" if one[name] is None else figure(one[name]) for one in (grid["mean"], *map(vars, games.values()))),
        ]
        for name, label in LABELS.items()
    ]
    return [
        _line([f"As a grid of {figure(grid['cell_size'])} m cells", "beside the means of Sturtevant's benchmark sets"]),
        tag("p", " ".join(grid["notes"])),
        table(["Measure", "This level", *games], rows),
    ]


def _solution(story: dict[str, Any], folder: Path) -> list[Element]:
    paths, captions = sorted(folder.glob("*.png")), [panel["caption"] for panel in story["panels"]]
    steps = tag("ol", (tag("li", caption) for caption in captions), class_="columns")
    pictures = (tag("img", src=_embedded(path), alt=caption) for path, caption in zip(paths, captions, strict=False))
    return [_line([plural(len(captions), "step")]), steps, tag("div", pictures, class_="panels")]


def _embedded(path: Path) -> str:
    from PIL import Image

    with Image.open(path) as picture:
        picture.thumbnail((_PANEL_WIDTH, 2 * _PANEL_WIDTH))
        picture.convert("RGB").save(content := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(content.getvalue()).decode()}"
