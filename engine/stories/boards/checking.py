"""What a board says about things that its level does not have."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ..pddl.model import Level
from ..pddl.syntax import Finding, Where, folded
from ..pddl.vocabulary import nearest
from .model import Board
from .roles import NOBODY, fact_from

_MOST_FINDINGS = 20


def board_findings(board: Board, level: Level) -> list[Finding]:
    return [Finding(Where("Board", 0), message) for message in _slips(board, level)][:_MOST_FINDINGS]


def _slips(board: Board, level: Level) -> Iterator[str]:
    patterns: dict[str, tuple[str, ...]] = {f'actions."{pattern}"': (pattern,) for pattern in board.actions}
    patterns |= {f"templates.{name}": template.actions for name, template in board.templates.items()}
    patterns |= {f"styles.{name}": style.forbid + style.avoid + style.favour for name, style in board.styles.items()}
    patterns |= {f'panels."{key}"': (key,) for key in board.panels if key != "end"}
    for owner, listed in patterns.items():
        for name in ("".join(fact_from(pattern)[:1]) for pattern in listed):
            if not any(fnmatchcase(action, name) for action in level.actions):
                yield f'{owner} names "{name}", which is no action.{nearest(name, level.actions)}'
    for name in [*board.cast, *[folded(board.hero)] * bool(board.hero)]:
        if name not in level.objects and name != NOBODY and "*" not in name:
            yield f'"{name}" is no object of the level.{nearest(name, level.objects)}'
    predicates = {*level.predicates, *level.changing, *(fact[0] for fact in level.facts)}
    facts = [text for one in board.atmospheres.values() for text in one.when] + [
        text for one in board.styles.values() for text in one.facts
    ]
    for fact in map(fact_from, [*facts, *board.words]):
        for name in [word for word in fact if word != "not"][:1]:
            if name not in predicates:
                yield f'"{name}" is no predicate of the level.{nearest(name, predicates)}'
