"""Showing the way in Play. The navmesh is made by a job, while the player walks on."""

import json
import math
from pathlib import Path

import bpy

from ...engine.arrays import Floats
from ...engine.commands.job import Request
from ...engine.errors import LevelsmithError
from ...engine.exports import DOCUMENT_FILE, MOVES_FILE, NAVMESH_FILE
from ...engine.games.navigation.navmesh import Navmesh
from ...engine.games.navigation.off_mesh import read_moves
from ...engine.games.play.game import Game
from ...engine.games.play.guide import Guide
from ...engine.games.vocabulary import key_of
from ...engine.meshes.model import FileNode
from ...engine.results import SCENE_FOLDER
from ..jobs.running import runner
from ..scene.layout import write_layout
from .handover import write_nodes
from .state import ChosenLevel

_OWNER = "levelsmith.play_level"
_STRAYED = 1.5
"""In heights of the player: how far from where the way was found it is found again."""


class Guiding:
    def __init__(self, game: Game, level: ChosenLevel, nodes: list[FileNode], values: dict[str, object]) -> None:
        self.is_on = False
        self.text = ""
        self.path: Floats | None = None
        self._game = game
        self._level = level
        self._nodes = nodes
        self._values = values
        self._guide: Guide | None = None
        self._is_waiting = False
        self._found_at: tuple[Floats, int] | None = None

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self.text, self.path, self._found_at = "", None, None
        if self.is_on and not self._guide and not self._is_waiting:
            runner.begin(_OWNER, self._request)
            self._is_waiting = True

    def update(self) -> None:
        if self._is_waiting:
            self._take_navmesh()
        if self._game.recording.is_finished:
            self.text, self.path, self.is_on = "", None, False
        if not self.is_on or not self._guide or not self._is_stale():
            return
        game = self._game
        self._found_at = game.body.feet.copy(), len(game.taken)
        self.text, self.path = "Nothing more can be reached from here", None
        if way := self._guide.way():
            marker, self.path = way[0].marker, way[1]
            self.text = "To the goal" if marker.kind == "goal" else f"To {key_of(marker).definite}"

    def stop(self) -> None:
        if self._is_waiting:
            runner.end()
        self._is_waiting = False

    def _request(self, folder: Path) -> Request:
        write_layout(bpy.context.scene, self._level.result, folder)
        source = write_nodes(self._level, self._nodes, folder)
        return Request("export", str(source), self._values, preview=False, for_scene=True)

    def _take_navmesh(self) -> None:
        try:
            if not runner.finished():
                self.text = f"Finding the way: {runner.share:.0%}" * self.is_on
                return
            solution = json.loads((runner.folder / DOCUMENT_FILE).read_text(encoding="utf-8"))["solution"]
            targets = [step["target"] for step in solution["steps"]] if solution else []
            folder = runner.folder / SCENE_FOLDER
            self._guide = Guide(
                self._game, Navmesh.read(folder / NAVMESH_FILE), targets, read_moves(folder / MOVES_FILE)
            )
        except LevelsmithError as error:
            self.text, self.is_on = str(error), False
        self.stop()

    def _is_stale(self) -> bool:
        if self._found_at is None:
            return True
        place, taken = self._found_at
        game = self._game
        return taken != len(game.taken) or math.dist(game.body.feet, place) > _STRAYED * game.player.height
