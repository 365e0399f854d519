"""A level's plan as the files of a story: its PDDL, and a board with its cast."""

import dataclasses
import shutil
import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from ...formats import BOARD_FORMAT
from ...model.design import Design
from ...model.labels import Key
from ...model.markers import FOE_KINDS, marks_at_door
from ...stories.pictures.site import SITE_FILE
from ...stories.rooms.names import label_for, numbered_door, numbered_room, pddl_name, power_name, things_in
from ...stories.rooms.problem import LOCK_RULES, problem_text
from ...stories.rooms.quest import Quest
from ...words import listed
from ..looks import LOOKS
from .plan import PlanStep
from .scenery import Scenery

BOARD_FILE = "board.toml"
PLAN_FILE = "plan.txt"


def write_story_files(design: Design, plan: list[PlanStep], title: str, folder: Path, scenery: Scenery | None) -> None:
    """The domain, the problem, its plan, and the board. Without scenery, a bundled set stands for every room."""
    shutil.copyfile(LOCK_RULES.domain, folder / "domain.pddl")
    board: dict[str, Any] = tomllib.loads(LOCK_RULES.board.read_text(encoding="utf-8"))
    board = {"format": BOARD_FORMAT.version, "title": title[:200], **board, "cast": board["cast"] | _cast(design)}
    board["actions"] = _door_captions(plan) | board["actions"]
    if scenery:
        names = [numbered_room(room) for room in range(len(design.rooms))]
        scenery.site(names, {names[step.room] for step in plan}, folder).write(folder / SITE_FILE)
        board = {"site": SITE_FILE} | board
    for name, text in (
        ("problem.pddl", problem_text(Quest(design))),
        (PLAN_FILE, "".join(f"{step.text}\n" for step in plan)),
        (BOARD_FILE, tomlkit.dumps(board)),
    ):
        (folder / name).write_text(text, encoding="utf-8")


def write_mission(design: Design, table: dict[str, Any], title: str, folder: Path, scenery: Scenery | None) -> None:
    """`table` is the level of rooms. Every room gets its set, since a what-if may lead anywhere."""
    board = {"format": BOARD_FORMAT.version, "title": title[:200]}
    if scenery:
        names = [pddl_name(room.name) for room in design.rooms]
        dataclasses.replace(scenery.site(names, names, folder), spots={}).write(folder / SITE_FILE)
        board["site"] = SITE_FILE
    (folder / BOARD_FILE).write_text(tomlkit.dumps(board | table), encoding="utf-8")


def _cast(design: Design) -> dict[str, Any]:
    cast = {}
    for number, room in enumerate(design.rooms):
        is_word = any(map(str.isalpha, room.name[1:]))
        label = label_for(room.name[:80]) if is_word else f"room {room.name[:80]}"
        name = room.name[:80] if is_word else label
        cast[numbered_room(number)] = {"label": label, "name": name, "kind": "place", "look": "dungeon"}
        for name, (kind, letter, noun), _ in things_in(design, number):
            is_key = kind not in (*FOE_KINDS, "goal")
            label = Key(letter).definite if is_key else "the treasure" if kind == "goal" else f"the {noun}"
            cast[name] = {
                "label": label,
                "kind": "character" if kind in FOE_KINDS else "item",
                "look": LOOKS[kind].model,
            }
            if is_key and kind != "key":
                cast[power_name(Key(letter))] = {"label": label, "kind": "other"}
    for number, door in enumerate(design.doors):
        if door.keys:
            look = LOOKS[marks_at_door(door)[0].kind]
            label = f"the {look.title.lower()}"
            cast[numbered_door(number)] = {"label": label, "kind": "other", "look": look.model, "colour": look.colour}
    return cast


def _door_captions(plan: list[PlanStep]) -> dict[str, Any]:
    """Each barred door says what opens it, and the hero holds that up."""
    actions = {}
    for number, step in enumerate(plan):
        if step.action == "open" and step.arc:
            things = [one.thing for one in plan[:number] if one.thing and one.thing.mark.label in step.arc.needs]
            means = listed(key.definite for key in sorted(step.arc.needs))
            held = next((thing.name for thing in things if thing.mark.kind != "switch"), "-")
            actions[step.words] = {"item": held, "caption": f"The door to {{to}} yields to {means}."}
    return actions
