"""What is wrong with a kit, and on which of its parts."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from ...errors import InputError
from ...model.kit import Kit, Module
from ...words import figure
from ..solving.collision import Hull

_INWARD, _BURIED = "points into its module; turn it around", "is buried in a convex part; move it to the surface"


class KitFault(NamedTuple):
    """`part` is ("connector" or "hull", its place in the module's list), or None for the module itself."""

    module: int | None
    part: tuple[str, int] | None
    message: str
    is_fatal: bool = False

    @property
    def hinders(self) -> bool:
        """Whether it can be the reason that nothing fits."""
        return any(words in self.message for words in (_INWARD, _BURIED))


def faults_of(kit: Kit) -> list[KitFault]:
    found = [] if kit.of_role("room") else [KitFault(None, None, "The kit has no room; give a module that role.", True)]
    names = Counter(module.name for module in kit.modules)
    plugs = Counter(connector.plug for module in kit.modules for connector in module.connectors)
    capped = {module.connectors[0].plug for module in kit.of_role("cap") if module.connectors}
    for number, module in enumerate(kit.modules):
        listed = list(_faults_of_module(module, kit.fit))
        if names[module.name] > 1:
            listed.append((None, "shares its name with another module; rename it", True))
        for place, connector in enumerate(module.connectors):
            if plugs[connector.plug] == 1 and len(plugs) > 1:
                listed.append(
                    (
                        ("connector", place),
                        f'is the only one with the plug "{connector.plug}"; check its spelling',
                        False,
                    )
                )
            elif capped and module.role == "room" and connector.plug not in capped:
                listed.append(
                    (("connector", place), f'stays open when unused; add a cap for the plug "{connector.plug}"', False)
                )
                capped.add(connector.plug)
        found += [KitFault(number, part, f"{_subject(module, part)} {text}.", fatal) for part, text, fatal in listed]
    return found


def checked(kit: Kit) -> list[str]:
    """The warnings. A fault that leaves the kit unusable is raised."""
    faults = faults_of(kit)
    if fatal := next((fault for fault in faults if fault.is_fatal), None):
        raise InputError(fatal.message)
    return [fault.message for fault in faults]


def _subject(module: Module, part: tuple[str, int] | None) -> str:
    if part is None:
        return f'Module "{module.name}"'
    name = f'Connector "{module.connectors[part[1]].name}"' if part[0] == "connector" else f"Convex part {part[1] + 1}"
    return f'{name} of "{module.name}"'


def _faults_of_module(module: Module, fit: float) -> Iterator[tuple[tuple[str, int] | None, str, bool]]:
    count = len(module.connectors)
    if module.role == "cap" and count != 1:
        yield None, f"is a cap, which needs one connector and not {count}", True
    elif module.role == "corridor" and count < 2:
        yield None, "is a corridor, which needs two connectors; add one, or make it a cap", True
    elif not count:
        yield None, "has no connector, so nothing can lead to it; add one", False
    if not module.hulls and module.role != "cap":
        yield None, "has no convex part, so other modules would pass through it; add one", True
    if module.stretch and not is_straight_along_x(module):
        yield (
            None,
            "may stretch only as a corridor with two connectors in line along X; turn it, or clear its stretch",
            True,
        )
    if module.count and module.role != "room":
        yield None, "has a count, which only rooms keep to; give it a weight of 0 to leave it out", False
    if module.geometry and not Path(module.geometry).is_file():
        yield None, f"lacks its geometry, {Path(module.geometry).name}; put the file back, or correct the path", False
    solids = []
    for place, hull in enumerate(module.hulls):
        if Hull.around(hull) is None:
            yield ("hull", place), "is flat; give it some thickness", module.role != "cap"
        else:
            solids.append(ConvexHull(hull).equations)

    def depth(point: np.ndarray) -> float:
        return max((-float((planes @ np.append(point, 1)).max()) for planes in solids), default=0)

    for place, connector in enumerate(module.connectors):
        part, earlier = ("connector", place), module.connectors[:place]
        at, (forward, _, up) = np.array(connector.position), connector.frame.T
        if any(other.name == connector.name for other in earlier):
            yield part, "shares its name with another; rename it", True
        elif any(
            np.allclose(other.position, at, atol=fit, rtol=0) and np.allclose(other.frame, connector.frame)
            for other in earlier
        ):
            yield part, "lies on top of another; delete one", False
        elif module.role != "cap" and depth(at + 3 * fit * (forward + up)) > fit:
            inward = depth(at + 3 * fit * (up - forward)) <= 0
            yield part, _INWARD if inward else _BURIED, False
        elif module.role != "cap" and -depth(at) > 0.5 * module.radius:
            yield part, f"floats {figure(-depth(at))} m from its module; move it to the opening", False


def is_straight_along_x(module: Module) -> bool:
    along = [abs(connector.frame[0, 0]) > 0.9999 for connector in module.connectors]
    return (
        module.role == "corridor"
        and along == [True, True]
        and module.connectors[0].frame[0, 0] * module.connectors[1].frame[0, 0] < 0
    )
