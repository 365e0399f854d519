"""The proof and the dungeon follow each edit of a design, in a worker of their own. No button waits for them."""

import atexit
import dataclasses
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ...engine.commands.job import Request
from ...engine.commands.runner import Runner
from ...engine.dungeons.scene_listing import DungeonListing
from ...engine.errors import LevelsmithError
from ...engine.levels.result import REVIEW_FILE, ProofResult
from ...engine.memory import no_collecting
from ..dungeons.inputs import BUILT_FROM, KitText, build_digest
from ..dungeons.order import DungeonOrder
from ..dungeons.state import drawn_design_of
from ..jobs.job_operator import artist_is_busy
from ..jobs.running import runner as buttons_runner
from ..properties import settings_of
from ..scene.results import results_of
from . import undoing
from .documents import drawing_of

# In seconds: between looks at a job, between looks at the settings, and the work that one look may do.
_WORKING = 0.008
IDLE = 0.25
_SLICE = 0.004


class Live:
    """
    review   the proof of the design as it was last sent, which is `review_of` by its session id
    failure  why the dungeon could not follow
    """

    def __init__(self) -> None:
        self.runner = Runner()
        self.review: ProofResult | None = None
        self.review_of = 0
        self.failure = ""
        self._sent: tuple[Any, ...] | None = None
        self._order: DungeonOrder | None = None
        self._awaits_review = False
        self._steps: Iterator[None] | None = None
        self._props: Path | None = None
        self._kits: dict[int, KitText] = {}
        # What undo or a file has just brought back is left as it is. To build would end the way to redo.
        self.may_build = False

    @property
    def is_working(self) -> bool:
        return self.runner.busy

    @property
    def is_building(self) -> bool:
        return self.runner.busy and self._order is not None

    def tick(self) -> float:
        """Do a little, and say when to be called again."""
        scene = bpy.context.scene
        design = scene and drawn_design_of(scene)
        if not design or not drawing_of(design).rooms:
            self.forget()
            return IDLE
        if buttons_runner.busy:
            self._kits.clear()
        try:
            wanted = design.session_uid, build_digest(scene, design), settings_of(scene).following.live
            if wanted != self._sent and not buttons_runner.busy:
                self.may_build |= self._sent is not None
                self._send(scene, design, wanted)
            elif self.runner.busy:
                self._advance(scene)
        except LevelsmithError as error:
            self.failure = str(error)
            self._end()
        return _WORKING if self.runner.busy else IDLE

    def forget(self) -> None:
        """What is being worked on is out of date, and the design is looked at afresh."""
        self._end()
        self._sent = None
        self._kits.clear()

    def _end(self) -> None:
        if self.runner.busy:
            self.runner.drop()
            _redraw()
        self._order = self._steps = None

    def _send(self, scene: bpy.types.Scene, design: bpy.types.Object, wanted: tuple[Any, ...]) -> None:
        self._end()
        self._sent, self.failure = wanted, ""
        if design.session_uid != self.review_of:
            self.review, self.review_of = None, design.session_uid
        builds = settings_of(scene).following.live and self.may_build and standing_of(scene, design).is_behind

        def request(folder: Path) -> Request:
            order = DungeonOrder(bpy.context, design, folder, self._kit_of(scene))
            self._order = order if builds else None
            values = {**order.request.settings, **settings_of(scene).proof.read(), "live": builds}
            return dataclasses.replace(
                order.request, command="follow", settings=values, earlier=str(self._props_of(order))
            )

        self._awaits_review = True
        try:
            self.runner.begin("live", request, is_warmed=True)
        except LevelsmithError:
            # No newer proof will come, and the last must not pass for this design's.
            self.review = None
            raise
        _redraw()

    def _kit_of(self, scene: bpy.types.Scene) -> KitText:
        """A kit of rooms in the scene may change at any time. The crypt never does, and tiles only through a job."""
        collection = settings_of(scene).kit
        key = collection.session_uid if collection else 0
        if key not in self._kits or (collection and not self._kits[key].is_tiles):
            self._kits[key] = KitText.of(scene, collection)
        return self._kits[key]

    def _props_of(self, order: DungeonOrder) -> Path:
        """The worker writes each prop of a kit of tiles once, and not for each edit."""
        self._props = self._props or Path(tempfile.mkdtemp(prefix="levelsmith-"))
        return self._props / order.models_digest

    def _advance(self, scene: bpy.types.Scene) -> None:
        folder = self.runner.folder
        assert folder is not None
        if self._awaits_review and (folder / REVIEW_FILE).is_file():
            self.review, self._awaits_review = ProofResult.read(folder / REVIEW_FILE), False
            _redraw()
        elif (
            self._steps is None
            and self.runner.finished()
            and not (self._awaits_review and (folder / REVIEW_FILE).is_file())
        ):
            self._steps = self._placing(scene.session_uid, folder)
        if self._steps is None or _is_in_use():
            return
        until = time.perf_counter() + _SLICE
        with no_collecting():
            # The last step is the longest, so it gets a turn of its own after any other that took time.
            if any(time.perf_counter() > until for _ in self._steps):
                return
        self._end()

    def _placing(self, scene: int, folder: Path) -> Iterator[None]:
        if order := self._order:
            listing = DungeonListing.read(folder)
            yield
            yield from order.following(scene, listing, self._props_of(order))
            undoing.store_dungeon()

    def shut_down(self) -> None:
        self.forget()
        self.runner.shut_down()
        if self._props:
            shutil.rmtree(self._props, ignore_errors=True)
        self._props = self.review = None


def standing_of(scene: bpy.types.Scene, design: bpy.types.Object) -> undoing.Standing:
    built = (record.details.get(BUILT_FROM) for _, record in results_of(scene, "dungeon", design)[-1:])
    return undoing.Standing(build_digest(scene, design), next(built, None))


def _is_in_use() -> bool:
    """Whether a change to the dungeon would now pull it from under the artist."""
    windows = bpy.context.window_manager.windows
    is_played = any(one.bl_idname == "LEVELSMITH_OT_play_level" for window in windows for one in window.modal_operators)
    return is_played or artist_is_busy(bpy.context)


def _redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


session = Live()
atexit.register(session.shut_down)


def give_way() -> None:
    """To a button that builds the dungeon itself."""
    session.forget()


def review_of(design: bpy.types.Object) -> ProofResult | None:
    return session.review if session.review_of == design.session_uid else None
