"""The kind of work that the sidebar shows. It follows the selection and each new result, until the artist picks."""

from dataclasses import dataclass
from typing import Any

import bpy

from .designs.documents import is_design
from .scene.results import OWNER, results_in

LEVEL, TERRAIN, MAP, STORY = "LEVEL", "TERRAIN", "MAP", "STORY"
_CHOICES = (
    (LEVEL, "Level", "Draw or generate a dungeon, then play, check and export it", "MOD_BUILD", 0),
    (TERRAIN, "Terrain", "Make a landscape from rules, with its towns, roads and plants", "RNDCURVE", 1),
    (MAP, "Map", "Trace a plan or open a grid map, then tour and measure it", "IMAGE_DATA", 2),
    (STORY, "Story", "Solve a level in a play style, and draw it as a storyboard", "SEQUENCE", 3),
)
_NAMES = [choice[0] for choice in _CHOICES]
_WORK_OF_RESULT = {"dungeon": LEVEL, "level": LEVEL, "terrain": TERRAIN, "map": MAP, "rooms": MAP, "grid": MAP}
"""Other results, such as tours and audits, belong to several kinds of work."""


@dataclass
class _Seen:
    """What a scene was like when it was last looked at."""

    work: str = LEVEL
    active: int = 0
    collections: tuple[int, ...] = ()
    serial: int = 0


_seen: dict[int, _Seen] = {}


def work_in(scene: bpy.types.Scene, active: bpy.types.Object | None) -> str:
    """Every panel asks at every redraw, so the scene's results are read only when something has changed."""
    seen = _seen.setdefault(scene.session_uid, _Seen())
    uid, collections = active.session_uid if active else 0, tuple(one.session_uid for one in scene.collection.children)
    if (uid, collections) == (seen.active, seen.collections):
        return seen.work
    records = [record for _, record in results_in(scene) if record.kind in _WORK_OF_RESULT]
    newest = records[-1].serial if records else 0
    if newest > seen.serial and collections != seen.collections:
        seen.work = _WORK_OF_RESULT[records[-1].kind]
    elif active and uid != seen.active:
        owners = (_WORK_OF_RESULT[record.kind] for record in records if record.identity == active.get(OWNER))
        seen.work = LEVEL if is_design(active) else next(owners, seen.work)
    seen.active, seen.collections, seen.serial = uid, collections, newest
    return seen.work


def _shown(_: Any) -> int:
    return _NAMES.index(work_in(bpy.context.scene, bpy.context.view_layer.objects.active))


def _pick(manager: Any, number: int) -> None:
    # What has changed until now must not undo the artist's choice.
    _shown(manager)
    _seen[bpy.context.scene.session_uid].work = _NAMES[number]


def register() -> None:
    manager: Any = bpy.types.WindowManager
    manager.levelsmith_work = bpy.props.EnumProperty(
        name="Work", description="Which tools the sidebar shows", items=_CHOICES, get=_shown, set=_pick, options=set()
    )


def unregister() -> None:
    manager: Any = bpy.types.WindowManager
    del manager.levelsmith_work
    _seen.clear()
