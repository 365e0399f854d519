"""The board that stages a level's plan where each step really happens: at that key, or in that doorway."""

import math
import shutil
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import tomlkit

from ...arrays import Floats
from ...formats import BOARD_FORMAT
from ...model.design import Design
from ...model.labels import Key
from ...model.layout import Layout
from ...model.markers import FOE_KINDS, marks_at_door
from ...model.transforms import yawed
from ...stories.rooms.names import numbered_door, numbered_room, power_name, things_in
from ...stories.rooms.problem import LOCK_RULES, problem_text
from ...stories.rooms.quest import Quest
from ...words import listed
from ..looks import LOOKS
from ..walking.rooms import RoomFloor
from .plan import PlanStep
from .sets import Sets

BOARD_FILE = "board.toml"
PLAN_FILE = "plan.txt"
_DOORWAYS = {"go": ((-1.0, 1.7), 120), "other": ((0.7, 1.0), 60)}
"""Where the library's templates expect a doorway, and which way it leads out."""
_ACTORS = np.array([-1.2, -0.6, 0.6, 1.2])
_VIEW = np.outer([1.2, 2, 3, 4, 5], np.exp(1j * np.radians([-125, -108, -90, -72, -55]))).ravel()
"""Points of the stage that should be on the floor: where actors stand, and between them and the camera."""


def write_story_files(
    design: Design, plan: list[PlanStep], title: str, folder: Path, scenery: "Scenery | None"
) -> None:
    """The domain, the problem, its plan, and the board. Without scenery, a bundled set stands for every room."""
    shutil.copyfile(LOCK_RULES.domain, folder / "domain.pddl")
    board: dict[str, Any] = tomllib.loads(LOCK_RULES.board.read_text(encoding="utf-8"))
    board = {"format": BOARD_FORMAT.version, "title": title[:200], **board, "cast": board["cast"] | _cast(design)}
    board["actions"] = _door_captions(plan) | board["actions"]
    if scenery:
        board["panels"] = scenery.stage(plan, board["cast"], folder)
    for name, text in (
        ("problem.pddl", problem_text(Quest(design))),
        (PLAN_FILE, "".join(f"{step.text}\n" for step in plan)),
        (BOARD_FILE, tomlkit.dumps(board)),
    ):
        (folder / name).write_text(text, encoding="utf-8")


def _cast(design: Design) -> dict[str, Any]:
    cast = {}
    for number, room in enumerate(design.rooms):
        is_word = any(map(str.isalpha, room.name[1:]))
        label = room.name[:80] if is_word else f"room {room.name[:80]}"
        cast[numbered_room(number)] = {"label": label, "kind": "place", "look": "dungeon"}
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


class Scenery:
    """The level's own rooms, as sets."""

    def __init__(self, layout: Layout, floors: list[RoomFloor]) -> None:
        self._layout = layout
        self._floors = floors

    def stage(self, plan: list[PlanStep], cast: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Writes the sets and gives them to the cast. Each panel moves its set, and all that lies there, into place."""
        sets = Sets(self._layout)
        homes = {room: self._around(room, 0) for room in dict.fromkeys(step.room for step in plan)}
        for room, home in homes.items():
            file = f"sets/{numbered_room(room)}.glb"
            cast[numbered_room(room)]["gltf"] = file
            sets.write_room(room, np.linalg.inv(home), folder / file)
        panels = {}
        times = Counter[str]()
        for step in plan:
            times[step.text] += 1
            key = step.text if times[step.text] == 1 else f"{step.text} {times[step.text]}"
            panels[key] = {"marks": self._marks(step, homes[step.room])}
        return panels

    def _marks(self, step: PlanStep, home: Floats) -> dict[str, list[float]]:
        stage = self._around(step.room, step.thing.place if step.thing else 0)
        if step.arc and (doorway := self._layout.doorway(step.room, step.arc.door)).is_upright:
            (x, y), heading = _DOORWAYS.get(step.action, _DOORWAYS["other"])
            stage = yawed(doorway.heading - heading, doorway.at) @ yawed(0, (-x, -y, 0))
        to_stage = np.linalg.inv(stage)
        marks = {numbered_room(step.room): _mark(to_stage @ home)}
        for thing in things_in(self._layout.design, step.room):
            if thing.name not in step.arguments:
                x, y, z, _ = _mark(to_stage @ yawed(0, self._floors[step.room].spots[thing.place]))
                marks[thing.name] = [x, y, z, -90]
        return marks

    def _around(self, room: int, place: int) -> Floats:
        """From the stage to the level: about this spot, turned so that the actors and the camera have the most room."""
        floor = self._floors[room]
        spot, turns = floor.spots[place], np.arange(0, 360, 15)
        points = complex(*spot[:2]) + np.outer(np.exp(1j * np.radians(turns)), np.append(_ACTORS, _VIEW))
        is_free = shapely.contains_xy(floor.area, points.real, points.imag)
        worth = np.append(np.full(len(_ACTORS), 3), 2 / np.abs(_VIEW))
        return yawed(turns[(is_free @ worth).argmax()], spot)


def _mark(matrix: Floats) -> list[float]:
    heading = math.degrees(math.atan2(matrix[1, 0], matrix[0, 0]))
    return [round(part, 3) + 0.0 for part in (*matrix[:3, 3].tolist(), heading)]
