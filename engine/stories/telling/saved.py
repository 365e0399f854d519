"""Stories from an earlier run, checked against the level as it is now."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...files import MEGABYTE
from ...json_files import read_json
from ...results import FORMAT
from ...words import listed
from ..boards.casting import Casting
from ..boards.roles import fact_from
from ..pddl.model import written
from ..pddl.syntax import read_source
from ..pddl.world import WorldState
from .changes import Changes
from .questions import why_not
from .story import Change, Entry, following
from .tree import MOST_NODES, Tree


@dataclass(frozen=True)
class Saved:
    story: list[Entry]
    solutions: list[list[Entry]]
    tree: Tree
    was_solved: bool = True
    style: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Validity:
    kept: list[Entry]
    """The entries that are still possible, with each change made anew in the world as it now is."""
    fault: str
    """Empty if all are, and they reach the goal."""


def read_saved(path: Path) -> Saved:
    if path.suffix.lower() != ".json":
        lines = (line.partition(";")[0] for line in read_source(path).splitlines())
        steps: list[Entry] = [step for line in lines if (step := fact_from(line))]
        if len(steps) > MOST_NODES:
            raise InputError(f"{path.name} is longer than the limit of {MOST_NODES:,} steps.")
        return Saved(steps, [], Tree())
    result, tree = read_json(path, 64 * MEGABYTE), Tree()
    try:
        if result["format"] != FORMAT:
            raise InputError(f"{path.name} is in another format than {FORMAT}; update Levelsmith.")
        nodes = [0]
        for keys in result["tree"][1:MOST_NODES]:
            nodes.append(tree.child(nodes[keys["parent"]], _entry(keys["entry"])))
            tree.labels[nodes[-1]], tree.verdicts[nodes[-1]] = str(keys["label"]), str(keys.get("verdict", "open"))
        solutions = [list(map(_entry, solution["plan"])) for solution in result.get("solutions", [])]
        return Saved(
            list(map(_entry, result["story"])),
            solutions,
            tree,
            result["verdict"] == "solved",
            str(result["style"]),
            dict(result["settings"]),
        )
    except (KeyError, TypeError, IndexError, AttributeError):
        raise InputError(f"{path.name} is not the result of a story.") from None


def _entry(document: Any) -> Entry:
    if isinstance(document, str):
        return (fact_from(document)[0], *fact_from(document)[1:])
    return Change(str(document["change"]), (), order=str(document["order"]))


def validity(casting: Casting, world: WorldState, entries: list[Entry]) -> Validity:
    kept, panel = list[Entry](), 1
    for entry in entries:
        if isinstance(entry, Change):
            try:
                entry = Changes(casting, world).ordered(entry.order)
            except InputError as error:
                return Validity(kept, f"The change before panel {panel} cannot be made. {error}")
        elif not world.allows(entry):
            return Validity(
                kept, f"Step {panel}, {written(entry)}, is no longer possible. {why_not(casting, world, entry)}"
            )
        kept.append(entry)
        panel, world = panel + (not isinstance(entry, Change)), following(world, entry)
    unmet = listed(casting.wording.claim(claim) for claim in world.unmet_goals()[:3])
    return Validity(kept, "" if world.is_won else f"It ends before {unmet or 'the goal is met'}.")
