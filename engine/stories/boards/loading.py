"""From what the user names, a level and its board."""

import dataclasses
import filecmp
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...formats import BOARD_FORMAT
from ...json_files import suggestion
from ...model.design import Design
from ...templates import resolve
from ...toml_files import read_toml
from ..pddl.model import Level, literals_in
from ..pddl.reading import load_level, read_level
from ..pddl.syntax import folded, read_source
from ..rooms.heist import clock_facts, clock_of
from ..rooms.mission import MISSION, mission_of, on_design, table_of
from ..rooms.problem import LOCK_RULES, STORY_RULES, problem_text
from ..rooms.quest import Quest
from ..rooms.quest_file import QUEST_KEYS, QuestFile, quest_from
from .model import Board
from .tables import overlaid, record

_PATH_KEYS = ("domain", "problem", "blend", "font", "image", "gltf", "site")


def load_story(source: str | Path, problem: str | Path = "", *boards: str | Path) -> tuple[Level, Board]:
    """`source` is a PDDL domain, a board that names its PDDL, a level of rooms, or a template. Later boards win."""
    path, table, level = resolve(str(source)), dict[str, Any](), None
    if path.suffix.lower() == ".toml":
        whole = read_board(path)
        table = board_table({key: value for key, value in whole.items() if key not in QUEST_KEYS}, path)
        if not whole.keys().isdisjoint(QUEST_KEYS):
            entries = record(QuestFile, {key: whole[key] for key in QUEST_KEYS if key in whole}, path.name)
            quest = quest_from(entries, path.name)
            level = _level_of(quest, path)
            table = overlaid(overlaid(read_toml(STORY_RULES.board), quest.board_tables()), table)
    elif not problem:
        if not path.exists():
            raise InputError(f"There is no file or template {path}; `levelsmith templates` lists the templates.")
        raise InputError(
            f"{path.name} needs its problem: give a PDDL domain and a problem, a TOML level, or a template."
        )
    files: list[Any] = (
        [table.get(key, "") for key in ("domain", "problem")] if path.suffix.lower() == ".toml" else [path, ""]
    )
    for name in filter(None, boards):
        table = overlaid(table, board_table(read_board(resolve(str(name))), resolve(str(name))))
    if level is None:
        if not files[0] or not (problem or files[1]):
            raise InputError(f'{path.name} is no level; it needs "domain" and "problem", or [[rooms]].')
        level = load_level(Path(files[0]), Path(problem or files[1]))
        if filecmp.cmp(files[0], LOCK_RULES.domain, shallow=False):
            level = dataclasses.replace(level, is_generated=True)
    elif problem:
        raise InputError(f"{path.name} is a whole level, which takes no problem file.")
    return level, record(Board, table, path.name)


def mission_table(design: Design, source: Path) -> dict[str, Any]:
    """A design with its mission, as a level of rooms and its board. `source` is the graph's file."""
    mission = mission_of(design) or {}
    known = [*QUEST_KEYS, *(field.name for field in dataclasses.fields(Board))]
    for key in mission.keys() - known:
        raise InputError(f'{source.name}: {MISSION} has the unknown key "{key[:80]}"; {suggestion(key, known)}')
    entries = record(QuestFile, {key: mission[key] for key in QUEST_KEYS if key in mission}, source.name, MISSION)
    board = board_table({key: value for key, value in mission.items() if key not in QUEST_KEYS}, source)
    story = on_design(entries, design)
    quest_from(story, source.name)
    return board | table_of(story)


def _level_of(quest: Quest, path: Path) -> Level:
    domain = STORY_RULES.domain
    level = read_level(read_source(domain), problem_text(quest, path.stem), domain.name, path.name)
    clock = clock_of(quest)
    facts = level.facts | clock_facts(quest, clock) if clock else level.facts
    return dataclasses.replace(level, facts=facts, is_generated=True, clock=clock)


def style_named(board: Board, level: Level, name: str) -> str:
    """The style as the board spells it. A level with the paper's `(style ?x)` needs no board to have styles."""
    known = {folded(style): style for style in style_names(board, level)}
    if name and folded(name) not in known:
        advice = suggestion(name, known) if known else "define it in a board, under [styles]."
        raise InputError(f'There is no style "{name[:80]}"; {advice}')
    return known.get(folded(name), "")


def style_names(board: Board, level: Level) -> list[str]:
    facts = [one.fact for action in level.actions.values() for one in literals_in(action.precondition)]
    return list(board.styles) or sorted({f[1] for f in facts if f[0] == "style" and len(f) == 2 and f[1][0] != "?"})


def read_board(path: Path) -> dict[str, Any]:
    """A board's or a level's tables, in today's format."""
    return BOARD_FORMAT.current(read_toml(path), path.name)


def board_table(table: dict[str, Any], path: Path) -> dict[str, Any]:
    """Checked on its own, so that a fault names its file, and with its paths in full."""
    record(Board, table, path.name)

    def anchored(keys: dict[str, Any]) -> dict[str, Any]:
        keys = ({"blend": table.get("blend", "")} if isinstance(keys.get("collection"), str) else {}) | keys
        paths = {
            key: str(path.parent.resolve() / keys[key])
            for key in _PATH_KEYS
            if isinstance(keys.get(key), str) and keys[key]
        }
        return {key: anchored(value) if isinstance(value, dict) else value for key, value in keys.items()} | paths

    table = table | {"panels": {_panel_key(key): one for key, one in table.get("panels", {}).items()}}
    found = anchored(table) | {key: table[key] for key in ("words",) if key in table}
    return found | {
        key: {folded(name): one for name, one in found[key].items()} for key in ("cast", "words") if key in found
    }


def _panel_key(key: str) -> str:
    step, _, turn = folded(key).partition(")")
    return f"({' '.join(step.replace('(', ' ').split())}) {turn.strip()}".strip() if key != "end" else key
