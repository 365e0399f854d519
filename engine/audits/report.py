"""An audit as one page that needs no other file. A click on a row shows it on the plans."""

import base64
import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from ..colours import FLOOR, MUTED
from ..markup import Element, page, tag
from ..templates import FOLDER
from .audit import Audit
from .plans import LOCKED_AWAY, MOVE_COLOURS, StoreyPlans
from .result import AUDIT_REPORT, COLOURS, MEASURES, AuditFinding, AuditResult, MarkerReach
from .wording import metres, reach_in_words

_KEYS = {
    "reached; darker is lower": FLOOR,
    "pit": COLOURS["pit"],
    "out of reach": COLOURS["out-of-reach"],
    "locked away": LOCKED_AWAY,
    **MOVE_COLOURS,
}


def write_audit_report(audit: Audit, plans: StoreyPlans, title: str, folder: Path) -> None:
    result = audit.result
    rows = [(one.kind, _finding_row(number, one, plans)) for number, one in enumerate(result.findings, 1)]
    sections = {
        "Findings": [row for kind, row in rows if kind not in MEASURES] or [tag("p", "None.")],
        "Markers": [_marker_row(number, one, plans) for number, one in enumerate(result.markers)],
        "Choke points": [row for kind, row in rows if kind == "choke"],
        "Sight": [*_about_sight(result), *(row for kind, row in rows if kind == "sight-line")],
    }
    is_sound = not result.open_findings
    body = [
        tag("h1", f"Audit of {title}"),
        tag("p", _player_of(result), class_="muted"),
        tag("p", " · ".join(result.summary), class_=f"verdict {'good' if is_sound else 'warning'}"),
        tag("ul", (tag("li", note.text) for note in result.notes), class_="muted"),
        tag(
            "div",
            tag("section", _plans(audit, plans), class_="plans"),
            tag("div", (tag("section", tag("h2", name), content) for name, content in sections.items() if content)),
            class_="audit",
        ),
        tag("script", (FOLDER / "pages" / "audit.js").read_text(encoding="utf-8")),
    ]
    (folder / AUDIT_REPORT).write_text(page(f"Audit of {title}", body), encoding="utf-8", errors="replace")


def _player_of(result: AuditResult) -> str:
    size = {name: metres(length) for name, length in result.player.items()}
    moves = f"steps up {size['step_height']}"
    if result.player["jump_height"]:
        moves += f", jumps {size['jump_height']} up and {size['jump_distance']} across"
    if result.player["drop"]:
        moves += f", drops {size['drop']}"
    body = f"{size['height']} tall and {metres(2 * result.player['radius'])} wide"
    return f"The player is {body}, and {moves}. The level was measured in cells of {100 * result.cell:.3g} cm."


def _about_sight(result: AuditResult) -> Iterator[Element]:
    text = (
        f"Sight is sampled from eye to eye, from places about {metres(result.sight_spacing)} apart, with doors open. "
        "A spot's exposure is the share of the reached floor from which a player standing there is seen."
    )
    yield tag("p", text, class_="muted")
    for one in result.sees:
        yield tag(
            "p", f"{one.viewer} {'sees' if one.sees else 'does not see'} {one.target}, {metres(one.distance)} away."
        )


def _plans(audit: Audit, plans: StoreyPlans) -> Iterator[Element]:
    storeys = range(len(audit.storeys))
    tabs = (tag("button", audit.storeys.title(one), **{"data-storey": str(one)}) for one in storeys)
    exposure = tag("label", tag("input", type="checkbox", id="exposure"), " Exposure")
    yield tag("nav", tabs, exposure, tag("button", "Whole plan", id="whole"))
    yield from (_plan(audit, plans, one) for one in storeys)
    keys = (tag("span", tag("i", style=f"background:{colour}"), name) for name, colour in _KEYS.items())
    yield tag("p", keys, class_="keys muted floor")
    most = f"Exposure, from dark for none to yellow for {audit.exposures.max():.0%}."
    yield tag("p", most, class_="keys muted exposure")


def _plan(audit: Audit, plans: StoreyPlans, storey: int) -> Element:
    width, height = (f"{side:.1f}" for side in plans.size)
    box = {"y": f"-{height}", "width": width, "height": height, "preserveAspectRatio": "none"}
    layers = [
        tag("image", href=_address(plans.picture(storey, is_exposure)), class_=name, **box)
        for name, is_exposure in (("floor", False), ("exposure", True))
    ]
    layers += plans.markers(storey).elements()
    routed: list[tuple[str, AuditFinding | MarkerReach]] = [
        (f"m{n}", one) for n, one in enumerate(audit.result.markers)
    ]
    routed += [(f"f{number}", one) for number, one in enumerate(audit.result.findings, 1)]
    for key, one in routed:
        if one.route is not None and (shapes := plans.route(storey, one.route, one.moves or []).elements()):
            layers.append(tag("g", shapes, class_="route", **{"data-key": key}))
    for number, finding in reversed(list(enumerate(audit.result.findings, 1))):
        if shapes := plans.finding(storey, number, finding).elements():
            layers.append(tag("g", shapes, class_="mark", **{"data-key": f"f{number}"}))
    keys = {"text-anchor": "middle", "stroke-linejoin": "round", "aria-label": audit.storeys.title(storey)}
    return tag("svg", layers, viewBox=f"0 -{height} {width} {height}", role="img", **keys)


def _finding_row(number: int, finding: AuditFinding, plans: StoreyPlans) -> Element:
    colour = MUTED if finding.accepted else COLOURS[finding.kind]
    is_fault = finding.kind not in MEASURES
    heading = [
        tag("span", str(number), class_="badge", style=f"background:{colour}") if is_fault else "",
        tag("b", finding.title),
        " (accepted)" * finding.accepted,
    ]
    content = [tag("div", heading), finding.text, tag("code", finding.id) if is_fault else ""]
    storey = plans.storey_of(finding.position, finding.kind == "sight-line")
    return tag("button", content, class_="row", **{"data-key": f"f{number}", "data-storey": str(storey)})


def _marker_row(number: int, marker: MarkerReach, plans: StoreyPlans) -> Element:
    content = [tag("div", tag("b", marker.name), f" ({marker.kind})"), reach_in_words(marker)]
    keys = {"data-key": f"m{number}", "data-storey": str(plans.storey_of(marker.position))}
    return tag("button", content, class_="row" if marker.reached else "row failed", **keys)


def _address(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
