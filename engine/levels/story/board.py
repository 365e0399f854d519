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
from ...stories.boards.loading import LIBRARY
from ...words import listed
from ..locked_tour import LockedTour
from ..locks.model import noun
from ..looks import LOOKS
from ..pieces import barriers
from .problem import PlanStep, doors_of, power_name, problem_text, room_name, things_in
from .sets import Sets, yawed

BOARD_FILE = "board.toml"
_DOORWAYS = {"go": ((-1.0, 1.7), 120), "other": ((0.7, 1.0), 60)}
"""Where the library's templates expect a doorway, and which way it leads out."""
_ACTORS = np.array([-1.2, -0.6, 0.6, 1.2])
_VIEW = np.outer([1.2, 2, 3, 4, 5], np.exp(1j * np.radians([-125, -108, -90, -72, -55]))).ravel()


def write_story_files(tour: LockedTour, plan: list[PlanStep], title: str, folder: Path, with_sets: bool) -> None:
    """The domain, the problem, its plan, and the board."""
    locks = tour.site.locks
    shutil.copyfile(LIBRARY / "locks.pddl", folder / "domain.pddl")
    board: dict[str, Any] = tomllib.loads((LIBRARY / "locks.toml").read_text(encoding="utf-8"))
    board = {"format": 1, "title": title[:200], **board, "cast": board["cast"] | _cast(tour)}
    board["actions"] = _door_captions(tour, plan) | board["actions"]
    if with_sets:
        board["panels"] = _stage(tour, plan, board["cast"], folder)
    for name, text in (
        ("problem.pddl", problem_text(locks)),
        ("plan.txt", "".join(f"{step.text}\n" for step in plan)),
        (BOARD_FILE, tomlkit.dumps(board)),
    ):
        (folder / name).write_text(text, encoding="utf-8")


def _cast(tour: LockedTour) -> dict[str, Any]:
    locks, cast = tour.site.locks, {}
    for room, own in enumerate(locks.rooms):
        label = own.name[:80] if any(map(str.isalpha, own.name[1:])) else f"room {own.name[:80]}"
        cast[room_name(room)] = {"label": label, "kind": "place", "look": "dungeon"}
        for thing in things_in(locks, room):
            is_foe = thing.kind in ("enemy", "boss")
            label = thing.kind if is_foe else "treasure" if thing.kind == "goal" else noun(thing.label)
            label = "the " * (not label[-1].isdecimal()) + label
            cast[thing.name] = {
                "label": label,
                "kind": "character" if is_foe else "item",
                "look": LOOKS[thing.kind].model,
            }
            if thing.kind in ("boss-key", "item", "switch"):
                cast[power_name(thing.label)] = {"label": label, "kind": "other"}
    for edge, name in doors_of(locks).items():
        look = LOOKS[barriers(locks, *locks.graph.edges[edge].ends)[0][0]]
        cast[name] = {"label": f"the {look.title.lower()}", "kind": "other", "look": look.model, "colour": look.colour}
    return cast


def _door_captions(tour: LockedTour, plan: list[PlanStep]) -> dict[str, Any]:
    """Each barred door says what opens it, and the hero holds that up."""
    locks, actions = tour.site.locks, {}
    for number, step in enumerate(plan):
        if step.words[0] == "open":
            arc = next(arc for arc in locks.exits[step.room] if arc.edge == step.edge)
            things = [one.thing for one in plan[:number] if one.thing and one.thing.label in arc.needs]
            means = listed("the " * (len(word) == 1) + noun(word) for word in sorted(arc.needs))
            held = next((thing.name for thing in things if thing.kind != "switch"), "-")
            actions[" ".join(step.words)] = {"item": held, "caption": f"The door to {{to}} yields to {means}."}
    return actions


def _stage(tour: LockedTour, plan: list[PlanStep], cast: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Writes the sets and gives them to the cast. Each panel moves its set, and all that lies there, into place."""
    site, sets, panels, taken = tour.site, Sets(tour.site), {}, Counter[str]()
    homes = {room: _around(tour, room, 0) for room in dict.fromkeys(step.room for step in plan)}
    for room, home in homes.items():
        cast[room_name(room)]["gltf"] = f"sets/{room_name(room)}.glb"
        sets.write_room(room, np.linalg.inv(home), folder / cast[room_name(room)]["gltf"])
    for step in plan:
        stage = _around(tour, step.room, step.thing.place if step.thing else 0)
        if step.edge is not None and (doorway := site.doorway(step.room, step.edge)).is_upright:
            at, heading = _DOORWAYS.get(step.words[0], _DOORWAYS["other"])
            stage = yawed(doorway.heading - heading, doorway.at) @ yawed(0, (-at[0], -at[1], 0))
        to_stage = np.linalg.inv(stage)
        marks = {room_name(step.room): _mark(to_stage @ homes[step.room])}
        for thing in things_in(site.locks, step.room):
            if thing != step.thing and thing.name not in step.words:
                marks[thing.name] = [*_mark(to_stage @ yawed(0, tour.spots[step.room][thing.place]))[:3], -90]
        taken[step.text] += 1
        panels[step.text + f" {taken[step.text]}" * (taken[step.text] > 1)] = {"marks": marks}
    return panels


def _around(tour: LockedTour, room: int, place: int) -> Floats:
    """From the stage to the dungeon: about this spot, turned so that the actors and the camera have the most room."""
    spot, turns = tour.spots[room][place], np.arange(0, 360, 15)
    points = complex(*spot[:2]) + np.outer(np.exp(1j * np.radians(turns)), np.append(_ACTORS, _VIEW))
    is_free = shapely.contains_xy(tour.floors[room].area, points.real, points.imag)
    return yawed(turns[(is_free @ np.append(np.full(len(_ACTORS), 3), 2 / np.abs(_VIEW))).argmax()], spot)


def _mark(matrix: Floats) -> list[float]:
    return [
        round(part, 3) + 0.0 for part in (*matrix[:3, 3].tolist(), math.degrees(math.atan2(matrix[1, 0], matrix[0, 0])))
    ]
