import time
from typing import Any

import bpy

from ..addon.games.guiding import Guiding
from ..addon.games.handover import new_game, nodes_of, notes_about
from ..addon.games.play_view import PlayView
from ..addon.games.runs import summary_of
from ..addon.games.state import chosen_level, last_run, player_values
from ..addon.jobs.job_operator import allowed, redraw_sidebars
from ..engine.errors import LevelsmithError
from ..engine.games.play.game import Controls
from ..engine.games.vocabulary import about_labels

_FRAME_SECONDS = 1 / 60
_DEGREES_A_PIXEL = 0.15
_DEGREES_A_SECOND = 120
_HELD_KEYS = (
    "W",
    "A",
    "S",
    "D",
    "UP_ARROW",
    "DOWN_ARROW",
    "LEFT_ARROW",
    "RIGHT_ARROW",
    "LEFT_SHIFT",
    "RIGHT_SHIFT",
    "SPACE",
)
_NOTE_SECONDS = 6


class LEVELSMITH_OT_play_level(bpy.types.Operator):
    """Walk through the level in first person, with its keys, locks and goal. Esc puts everything back"""

    bl_idname = "levelsmith.play_level"
    bl_label = "Play"
    bl_options = {"BLOCKING", "GRAB_CURSOR"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.area is None or context.area.type != "VIEW_3D":
            return allowed(cls, "Play from a 3D viewport")
        return allowed(cls, None if context.mode == "OBJECT" else "Switch to Object Mode first")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        # Blender without a window has no module to draw with.
        from ..addon.games.heads_up import HeadsUp

        scene, level = context.scene, chosen_level(context)
        try:
            nodes = nodes_of(context, level)
            self.game = new_game(context, level, nodes)
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.guiding = Guiding(self.game, level, nodes, player_values(scene))
        self._region = next(region for region in reversed(context.area.regions) if region.type == "WINDOW")
        with context.temp_override(region=self._region):
            self._view = PlayView(context, level, self.game)
            self._heads_up = HeadsUp(context, self.game)
        for note in (*notes_about(level, nodes), *about_labels(self.game.assembly.actors)):
            self._heads_up.say(note.text, _NOTE_SECONDS)
        self._held: set[str] = set()
        self._has_jumped = False
        self._mouse = event.mouse_x, event.mouse_y
        self._scene, self._stepped = scene, time.perf_counter()
        self._timer = context.window_manager.event_timer_add(_FRAME_SECONDS, window=context.window)
        context.window.cursor_modal_set("NONE")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            if event.type == "ESC" and event.value == "PRESS":
                last_run.keep(self._scene, self.game.recording)
                self.report({"INFO"}, summary_of(self.game.recording))
                self.cancel(context)
                return {"FINISHED"}
            self._take(event)
        except BaseException:
            self.cancel(context)
            raise
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender also calls this when it loads another file or closes the window."""
        self.guiding.stop()
        self._heads_up.remove()
        self._view.restore()
        context.window_manager.event_timer_remove(self._timer)
        if context.window is not None:
            context.window.cursor_modal_restore()
        redraw_sidebars(context)

    def _take(self, event: bpy.types.Event) -> None:
        if event.type == "TIMER":
            self._step()
        elif event.type in ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE"):
            (x, y), self._mouse = self._mouse, (event.mouse_x, event.mouse_y)
            self.game.turn(_DEGREES_A_PIXEL * (x - event.mouse_x), _DEGREES_A_PIXEL * (event.mouse_y - y))
        elif event.type in _HELD_KEYS:
            (self._held.discard if event.value == "RELEASE" else self._held.add)(event.type)
            # A quick tap is over before the next frame.
            self._has_jumped |= event.type == "SPACE" and event.value == "PRESS"
        elif event.type == "H" and event.value == "PRESS" and not event.is_repeat:
            self.guiding.toggle()
        elif event.type == "WINDOW_DEACTIVATE":
            # Another window gets the keys' release.
            self._held.clear()

    def _step(self) -> None:
        now = time.perf_counter()
        seconds, self._stepped = min(now - self._stepped, 0.1), now

        def axis(more: set[str], less: set[str]) -> int:
            return bool(self._held & more) - bool(self._held & less)

        self.game.turn(_DEGREES_A_SECOND * seconds * axis({"LEFT_ARROW"}, {"RIGHT_ARROW"}), 0)
        is_running = bool(self._held & {"LEFT_SHIFT", "RIGHT_SHIFT"})
        controls = Controls(
            axis({"W", "UP_ARROW"}, {"S", "DOWN_ARROW"}),
            axis({"D"}, {"A"}),
            is_running,
            self._has_jumped or "SPACE" in self._held,
        )
        self._has_jumped = False
        for happening in self.game.step(controls, seconds):
            self._view.hide(actor.marker.name for actor in happening.gone)
            if happening.text:
                self._heads_up.say(happening.text)
        self.guiding.update()
        self._heads_up.guide(self.guiding.text, self.guiding.path)
        self._view.follow(self.game)
        self._region.tag_redraw()
