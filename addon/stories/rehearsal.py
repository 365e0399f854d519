"""What the artist has done on the stage: changes to the world, and choices of camera and position."""

import json
import math
import re
from typing import Any

import bpy

from ...engine.stories.rooms.names import pddl_name
from .board import OWN
from .stage import OUT_OF_PLAY, PAD, SHOWN, THING, camera_of
from .state import BoardScene, story_of


def _shown(board: BoardScene) -> tuple[Any, dict[str, Any]] | None:
    scene = board.stage_scene
    return (scene, json.loads(scene[SHOWN])) if scene is not None and scene.get(SHOWN) else None


def _zone(shown: dict[str, Any], at: Any) -> str | None:
    """The pad that a point is over; None on the stage itself."""
    pads = (name for name, (x, y) in shown["pads"].items() if max(abs(at[0] - x), abs(at[1] - y)) <= PAD / 2)
    return next(pads, None)


def _handles(scene: Any) -> dict[str, Any]:
    return {member[THING]: member for member in scene.objects if THING in member and member.get(OWN) == member.name}


def newcomers(board: BoardScene) -> dict[str, Any]:
    """The props that have been brought onto the stage, by the name that each has or gets in the level."""
    scene, shown = _shown(board) or (None, {})
    found = {}
    for member in scene.objects if scene else ():
        is_prop = member.parent is None and (member.type == "MESH" or member.instance_collection is not None)
        if is_prop and member.get(OWN) != member.name and member.name not in shown["others"]:
            name = pddl_name(re.sub(r"\.\d{3,}$", "", member.name)) or "prop"
            labelled = (key for key, piece in board.stage["things"].items() if name in (key, pddl_name(piece["tag"])))
            name = member.get(THING) or next(labelled, name)
            # Something named after a place is taken for scenery, and a second of one name keeps its number.
            if name not in board.stage["places"]:
                found[pddl_name(member.name.replace(".", " ")) if name in found else name] = member
    return found


def questions(board: BoardScene) -> str:
    """As `--what-if` takes them."""
    scene, shown = _shown(board) or (None, {})
    if scene is None:
        return ""
    asked, handles, arrivals = [], _handles(scene), newcomers(board)
    for name in dict.fromkeys([*shown["marks"], *arrivals]):
        member = arrivals.get(name) or handles.get(name)
        before = _zone(shown, shown["marks"][name]) if name in shown["marks"] else OUT_OF_PLAY
        after = _zone(shown, member.location) if member else OUT_OF_PLAY
        place = shown["place"] if after is None else after
        if after != before and (place or after == OUT_OF_PLAY):
            verb = "put" if name in board.stage["things"] else "add"
            asked.append(f"remove {name}" if after == OUT_OF_PLAY else f"{verb} {name} in {place}")
    return "; ".join(f"{shown['index'] + 1}: {question}" for question in asked)


def keep_direction(board: BoardScene) -> None:
    """Remember a camera that has been moved, and where things on the stage have been put."""
    scene, shown = _shown(board) or (None, {})
    if scene is None:
        return
    camera, marks = camera_of(scene), dict(board.direction.get(shown["key"], {}).get("marks", {}))
    for name, member in (_handles(scene) | newcomers(board)).items():
        now = [*member.location, math.degrees(member.rotation_euler.z)]
        if _zone(shown, now) is None and math.dist(now, shown["marks"].get(name, [math.inf] * 4)) > 0.002:
            marks[name] = [round(part, 3) for part in now]
    board.direct(shown["key"], marks=marks, **({"camera": camera} if camera and camera != shown["camera"] else {}))


def adopt_newcomers(board: BoardScene) -> None:
    """An artist's own prop becomes the art of its item, so that the panels show it."""
    story = story_of(board.scene)
    for name, member in newcomers(board).items():
        if THING in member or any(art.target == name for art in story.art):
            continue
        collection = member.instance_collection
        if collection is None:
            collection = bpy.data.collections.new(member.name)
            collection.instance_offset = member.location
            for part in (member, *member.children_recursive):
                collection.objects.link(part)
        art = story.art.add()
        art.target, art.collection = name, collection


def dismiss_newcomers(board: BoardScene) -> None:
    """Take off the stage those that now have a stand-in there. Their collections keep them."""
    kept = {art.collection for art in story_of(board.scene).art}
    stage: Any = board.stage_scene
    for member in newcomers(board).values():
        if THING in member or member.instance_collection in kept - {None} or kept.intersection(member.users_collection):
            for part in (member, *member.children_recursive):
                for holder in {stage.collection, *stage.collection.children_recursive}.intersection(
                    part.users_collection
                ):
                    holder.objects.unlink(part)


def close(board: BoardScene) -> None:
    """The stage shows a panel of an earlier story, so nothing on it counts any more."""
    if board.stage_scene is not None:
        board.stage_scene[SHOWN] = ""
