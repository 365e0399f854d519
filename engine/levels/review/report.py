"""One page for a design review, which needs no other file."""

import base64
import io
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...colours import BLUE, MUTED
from ...grids.published import LABELS, PUBLISHED
from ...grids.result import MetricsResult
from ...markup import Element, page, table, tag
from ...model.design import Design
from ...stories.pictures.layout import PANEL_FOLDER
from ...stories.result import StoryResult
from ...stories.rooms.names import numbered_room, pddl_name
from ...templates import FOLDER
from ...tours.output.result import LockFigures, TourEvent, TourResult
from ...words import figure, listed, plural, sentence
from ..findings import LevelFinding
from ..level import JumpCheck, WholeLevel
from ..locks.describing import headline
from ..locks.proving import Proof
from ..looks import colour_of_mark
from ..result import AUDIT_FOLDER, REPORT_FILE, STORY_FOLDER, TRAP_NOTE, LevelResult
from .charts import key_chart_drawing, pacing_drawing
from .diagrams import graph_drawing, legend
from .drawing import Drawing, DrawnShape, Text

_TRAPS_DRAWN = 12
_PANEL_WIDTH = 720
_MEANINGS = {
    "states": "How much floor there is, in cells",
    "max_path": "The walk between the two places that are farthest apart, in cells",
    "dimension": "How fast the floor opens out as one walks: near 0 for corridors, and higher for open ground",
    "transit_10": "How many different ways lead out of a small area. Few means choke points.",
    "transit_40": "The same for a large area",
    "heuristic_accuracy": "How straight a long walk is: 1 for a straight line, and less for detours",
    "expanded": "How many cells a game's pathfinder looks at for a long walk",
}


def write_report(
    whole: WholeLevel, level: LevelResult, points: Floats | None, plans: list[Drawing], folder: Path
) -> None:
    """`points` has each room's place in the drawing of the graph, unless that is too large to draw."""
    proof, tour, design = whole.proof, whole.tour, whole.proof.design
    assert tour.locks is not None
    graph = [] if points is None else [graph_drawing(design, points, proof.solution).svg(), legend(design).svg()]
    is_blocked = proof.on_foot and proof.on_foot.blocked
    colours = "the solution is in blue" + (", and passages that cannot be walked in red" if is_blocked else "")
    sections = {
        "Advice": _advice(level),
        "Findings": _findings(whole),
        "Plan": [
            _line(whole.dungeon.summary, "the tour is in blue"),
            *_floors(plans),
            legend(design).svg(),
        ],
        "Graph": [_line(headline(proof), colours), *graph],
        "Traps": _traps(proof, level, points),
        "Pacing": _pacing(level, design),
        "Tour": [_line(tour.summary), _reveal(tour, tour.locks).svg(), _events(tour.locks, design)],
        "Solution": _solution(whole.story, design, folder / STORY_FOLDER / PANEL_FOLDER),
        "Metrics": _metrics(whole.grid),
    }
    tiles = {
        "rooms": len(design.rooms),
        "locks": level.figures["locks"],
        "doors to the goal": len(proof.solution),
        "traps": len(proof.traps) if proof.is_exhaustive else f"{len(proof.traps)}+?",
        "m of tour": figure(tour.first_guard.length),
        "rooms toured": len(design.rooms) - len(level.locked_rooms),
    }
    verdict, is_sound = _verdict(proof, whole.jumps)
    body = [
        tag("h1", level.title),
        _line([f"Kit {whole.dungeon.layout.kit.name}", f"seed {whole.dungeon.seed}"]),
        tag("p", verdict, class_=f"verdict {'good' if is_sound else 'warning'}"),
        tag("div", (tag("div", tag("b", str(value)), name) for name, value in tiles.items()), class_="tiles"),
        tag("ul", (tag("li", note.text) for note in level.notes if note.code != TRAP_NOTE), class_="muted"),
        _line(["Click a room, a step or a panel to mark that room everywhere, and a picture to enlarge it."]),
        tag("nav", (tag("a", name, href=f"#{name.lower()}") for name in sections)),
        *(tag("section", tag("h2", name), content, id=name.lower()) for name, content in sections.items()),
        _pointer(),
        tag("dialog", title="Click to close"),
        tag("script", (FOLDER / "pages" / "report.js").read_text(encoding="utf-8")),
    ]
    (folder / REPORT_FILE).write_text(page(level.title, body), encoding="utf-8", errors="replace")


def _floors(plans: list[Drawing]) -> list[Element]:
    """The page shows one at a time."""
    tabs = (tag("button", one.title.partition(",")[0], **{"data-tab": str(n)}) for n, one in enumerate(plans))
    figures = [tag("figure", one.svg(), **{"data-floor": str(n)}) for n, one in enumerate(plans)]
    return (
        [tag("nav", tabs, tag("span", "The other floors are grey.", class_="muted")), *figures]
        if plans[1:]
        else figures
    )


def _pointer() -> Element:
    """It stays on the screen while a room is marked, and leads to that room's places on the page."""
    links = tag("a", "Plan", href="#plan"), tag("a", "Graph", href="#graph"), tag("button", "Steps", id="show-steps")
    return tag("nav", tag("b"), links, id="pointer", hidden="")


def _verdict(proof: Proof, jumps: JumpCheck | None) -> tuple[str, bool]:
    """In words; and whether nothing at all is in doubt."""
    assert proof.on_foot is not None
    blocked, unchecked = len(proof.on_foot.blocked), len(proof.on_foot.unchecked)
    doubts = []
    if proof.traps:
        doubts.append(f"it has {plural(len(proof.traps), 'trap')}")
    elif not proof.is_exhaustive:
        doubts.append("the search for traps was not exhaustive")
    if blocked:
        doubts.append(f"{plural(blocked, 'doorway')} cannot be walked through")
    if unchecked:
        doubts.append(f"{plural(unchecked, 'passage')} {'is' if unchecked == 1 else 'are'} not checked on foot")
    if jumps and jumps.faults:
        doubts.append(f"a player who jumps meets {plural(len(jumps.faults), 'fault')}")
    if doubts:
        return f"It can be finished, but {listed(doubts)}.", False
    return "It can be finished, whatever the player does. Every passage was checked on foot.", True


def _line(summary: list[str], *more: str) -> Element:
    return tag("p", " · ".join([*summary, *more]), class_="muted")


def _advice(level: LevelResult) -> list[Element]:
    return [tag("ul", (tag("li", note.text) for note in level.advice)) if level.advice else tag("p", "None.")]


def _findings(whole: WholeLevel) -> list[Element]:
    def item(finding: LevelFinding) -> Element:
        about = {} if finding.room is None else {"data-room": str(finding.room)}
        return tag("li", tag("b", f"{finding.title}. "), finding.text, **about)

    items = [tag("ul", map(item, [*(whole.jumps.faults if whole.jumps else ()), *whole.findings]))]
    if not whole.jumps:
        return [*items, _line(["These are for a player who only walks. Audit the level for one who jumps."])]
    link = tag("a", "Open the audit", href=f"{AUDIT_FOLDER}/{REPORT_FILE}")
    return [*items, tag("p", f"With jumps: {' · '.join(whole.jumps.summary)}. ", link)]


def _pacing(level: LevelResult, design: Design) -> list[Element]:
    assert level.key_chart is not None and level.pacing is not None
    about = "Each bar is a room of the solution, as high as its fight, and pale if it has been seen. Rewards are below."
    items = [_line([about]), pacing_drawing(design, level.pacing).svg()]
    if level.key_chart.locks:
        about = "Keys are round and locks are square. A coloured line goes from a key to the lock that it opens."
        items += [tag("h3", "Keys and locks"), _line([about]), key_chart_drawing(design, level.key_chart).svg()]
    return items


def _traps(proof: Proof, level: LevelResult, points: Floats | None) -> list[Element]:
    scope = "Every order of play was searched." if proof.is_exhaustive else "The search was not exhaustive."
    found = (
        "A trap is a door after which the level may be lost; the arrows lead there."
        if proof.traps
        else "None was found."
    )
    items = [tag("p", f"{found} {scope}")]
    for number, (trap, figures) in enumerate(zip(proof.traps, level.traps, strict=True)):
        picture = []
        if points is not None and number < _TRAPS_DRAWN:
            picture.append(graph_drawing(proof.design, points, proof.solution, trap.way).svg())
        opened = {} if number else {"open": ""}
        items.append(tag("details", tag("summary", sentence(figures.message)), picture, **opened))
    return items


def _reveal(tour: TourResult, locks: LockFigures) -> Drawing:
    size, reveal = np.array([900, 160]), np.array([[0, 0], *tour.reveal])
    length, drawing = reveal[-1, 0] or 1, Drawing("The share of the floor seen, along the tour")
    curve = reveal[np.unique(np.linspace(0, len(reveal) - 1, 600).astype(int))] / (length, 1) * size
    for share in (0, 0.5, 1):
        drawing.items += [
            DrawnShape([np.array([[0, share], [1, share]]) * size], stroke="#d9dde3"),
            Text(np.array([-42, share * size[1]]), f"{share:.0%} seen", 11, MUTED),
            Text(np.array([share * size[0], -16]), f"{figure(share * length)} m", 11, MUTED),
        ]
    drawing.items += [
        DrawnShape([np.vstack([curve, [size[0], 0]])], BLUE, opacity=0.12),
        DrawnShape([curve], stroke=BLUE, width=2),
    ]
    for event in locks.events:
        x = event.distance / length * size[0]
        at = np.array([x, np.interp(x, *curve.T)])
        label, kind = (event.keys[0], event.keys[0].kind) if event.keys else (event.label, "goal")
        drawing.badge(at, label, colour_of_mark(kind, label), 8, is_square=event.does == "open")
    return drawing


def _events(locks: LockFigures, design: Design) -> Element:
    names = {room.id: room.name for room in design.rooms}

    def told(event: TourEvent) -> str:
        if event.does == "reach":
            return "Reaches the goal"
        things = ", ".join(key.noun for key in event.keys)
        return f"Finds: {things}" if event.to is None else f"Opens the door to {names[event.to]}: {things}"

    rows = [[figure(event.distance), names[event.room], told(event)] for event in locks.events]
    for door in locks.locked_doors:
        rows.append(["", " – ".join(names[room] for room in door.nodes), f"Stays shut: {door.needs}"])
    return tag("details", tag("summary", "Keys and doors, in order"), table(["Metres", "Room", "The walker"], rows))


def _metrics(grid: MetricsResult) -> list[Element]:
    games = {"Dragon Age": PUBLISHED["DAO"], "StarCraft": PUBLISHED["SC"], "Baldur's Gate II": PUBLISHED["BG"]}
    rows = [
        [
            label,
            _MEANINGS[name],
            *("–" if one[name] is None else figure(one[name]) for one in map(vars, (grid.mean, *games.values()))),
        ]
        for name, label in LABELS.items()
    ]
    return [
        _line(
            [f"As a grid of {figure(grid.cell_size or 0)} m cells", "beside the means of Sturtevant's benchmark sets"]
        ),
        tag("p", " ".join(grid.notes)),
        table(["Measure", "What it says", "This level", *games], rows),
    ]


def _solution(story: StoryResult, design: Design, folder: Path) -> list[Element]:
    paths, captions = sorted(folder.glob("*.png")), [panel.caption for panel in story.panels]
    # A mission knows its rooms by name, and the story of the locks by number.
    numbers = {pddl_name(room.name): number for number, room in enumerate(design.rooms)}
    if not story.style_names:
        numbers = {numbered_room(number): number for number in range(len(design.rooms))}
    about = [{"data-room": str(numbers[one.place])} if one.place in numbers else {} for one in story.panels]
    steps = tag(
        "ol", (tag("li", caption, **room) for caption, room in zip(captions, about, strict=True)), class_="columns"
    )
    pictures = (
        tag("img", src=_embedded(path), alt=one.caption, **about[one.last - 1])
        for path, one in zip(paths, story.shown, strict=False)
    )
    return [_line([plural(len(captions), "step")]), steps, tag("div", pictures, class_="panels")]


def _embedded(path: Path) -> str:
    from PIL import Image

    with Image.open(path) as picture:
        picture.thumbnail((_PANEL_WIDTH, 2 * _PANEL_WIDTH))
        picture.convert("RGB").save(content := io.BytesIO(), "JPEG", quality=85)
    return f"data:image/jpeg;base64,{base64.b64encode(content.getvalue()).decode()}"
