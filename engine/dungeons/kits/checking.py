"""What is wrong with a kit, and on which of its parts."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from ...errors import InputError
from ...model.kit import Kit, Module
from ...notes import Note, Subject
from ...words import figure
from ..solving.collision import Hull

Severity = Literal["fatal", "hindrance", "flaw"]
"""A fatal fault leaves the kit unusable, and a hindrance can be the reason that nothing fits."""
_Part = tuple[str, int] | None


class _Finding(NamedTuple):
    part: _Part
    code: str
    words: str
    """The sentence without its subject."""
    severity: Severity = "flaw"


class KitFault(NamedTuple):
    """`part` is ("connector" or "hull", its place in the module's list), or None for the module itself."""

    module: int | None
    part: _Part
    message: Note
    severity: Severity


def faults_of(kit: Kit) -> list[KitFault]:
    faults = []
    if not kit.of_role("room"):
        faults.append(
            KitFault(None, None, Note("no-room", "The kit has no room; set a module's role to room."), "fatal")
        )
    names = Counter(module.name for module in kit.modules)
    plugs = Counter(connector.plug for module in kit.modules for connector in module.connectors)
    capped = {module.connectors[0].plug for module in kit.of_role("cap") if module.connectors}
    for number, module in enumerate(kit.modules):
        findings = list(_faults_of_module(module, kit.fit))
        if names[module.name] > 1:
            findings.append(_Finding(None, "same-name", "shares its name with another module; rename it", "fatal"))
        for place, connector in enumerate(module.connectors):
            part, plug = ("connector", place), connector.plug
            if plugs[plug] == 1 and len(plugs) > 1:
                words = f'is the only one with the plug "{plug}"; check its spelling'
                findings.append(_Finding(part, "lone-plug", words))
            elif capped and module.role == "room" and plug not in capped:
                findings.append(_Finding(part, "no-cap", f'stays open when unused; add a cap for the plug "{plug}"'))
                # Once for each plug is enough.
                capped.add(plug)
        for one in findings:
            note = Note(one.code, f"{_subject(module, one.part)} {one.words}.", [Subject("module", module.name)])
            faults.append(KitFault(number, one.part, note, one.severity))
    return faults


def checked(kit: Kit) -> list[Note]:
    """The warnings. A fault that leaves the kit unusable is raised."""
    faults = faults_of(kit)
    if fatal := next((fault for fault in faults if fault.severity == "fatal"), None):
        raise InputError(fatal.message)
    return [fault.message for fault in faults]


def _subject(module: Module, part: _Part) -> str:
    if part is None:
        return f'Module "{module.name}"'
    name = f'Connector "{module.connectors[part[1]].name}"' if part[0] == "connector" else f"Convex part {part[1] + 1}"
    return f'{name} of "{module.name}"'


def _faults_of_module(module: Module, fit: float) -> Iterator[_Finding]:
    count = len(module.connectors)
    if module.role == "cap" and count != 1:
        yield _Finding(None, "connector-count", f"is a cap, which needs one connector and not {count}", "fatal")
    elif module.role == "corridor" and count < 2:
        words = "is a corridor, which needs two connectors; add one, or make it a cap"
        yield _Finding(None, "connector-count", words, "fatal")
    elif not count:
        yield _Finding(None, "connector-count", "has no connector, so nothing can lead to it; add one")
    if not module.hulls and module.role != "cap":
        yield _Finding(None, "no-hull", "has no convex part, so other modules would pass through it; add one", "fatal")
    if module.stretch and not is_straight_along_x(module):
        words = "may stretch only as a corridor with two connectors in line along X; turn it, or clear its stretch"
        yield _Finding(None, "cannot-stretch", words, "fatal")
    if module.count and module.role != "room":
        words = "has a count, which only rooms keep to; give it a weight of 0 to leave it out"
        yield _Finding(None, "ignored-count", words)
    if module.entrance and all(connector.name != module.entrance for connector in module.connectors):
        yield _Finding(None, "no-entrance", f'has no connector "{module.entrance}" for its entrance; correct the name')
    if missing := [Path(file) for file in module.files if not Path(file).is_file()]:
        words = f"lacks its geometry, {missing[0].name}; put the file back, or correct the path"
        yield _Finding(None, "missing-geometry", words)
    solids = []
    for place, hull in enumerate(module.hulls):
        if Hull.around(hull) is None:
            severity: Severity = "flaw" if module.role == "cap" else "fatal"
            yield _Finding(("hull", place), "flat-hull", "is flat; give it some thickness", severity)
        else:
            solids.append(ConvexHull(hull).equations)

    def depth(point: np.ndarray) -> float:
        return max((-float((planes @ np.append(point, 1)).max()) for planes in solids), default=0)

    for place, connector in enumerate(module.connectors):
        part, earlier = ("connector", place), module.connectors[:place]
        at, (forward, _, up) = np.array(connector.position), connector.frame.T
        if any(other.name == connector.name for other in earlier):
            yield _Finding(part, "same-name", "shares its name with another; rename it", "fatal")
        elif any(
            np.abs(other.position - at).max() <= fit and np.allclose(other.frame, connector.frame) for other in earlier
        ):
            yield _Finding(part, "doubled-connector", "lies on top of another; delete one")
        elif module.role != "cap" and depth(at + 3 * fit * (forward + up)) > fit:
            if depth(at + 3 * fit * (up - forward)) <= 0:
                yield _Finding(part, "inward-connector", "points into its module; turn it around", "hindrance")
            else:
                words = "is buried in a convex part; move it to the surface"
                yield _Finding(part, "buried-connector", words, "hindrance")
        elif module.role != "cap" and -depth(at) > 0.5 * module.radius:
            words = f"floats {figure(-depth(at))} m from its module; move it to the opening"
            yield _Finding(part, "floating-connector", words)


def is_straight_along_x(module: Module) -> bool:
    along = [abs(connector.frame[0, 0]) > 0.9999 for connector in module.connectors]
    return (
        module.role == "corridor"
        and along == [True, True]
        and module.connectors[0].frame[0, 0] * module.connectors[1].frame[0, 0] < 0
    )
