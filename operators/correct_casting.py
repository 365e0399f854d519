"""The casting table of a storyboard, written as a board."""

# mypy: disable-error-code="valid-type, misc"
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ExportHelper

from ..addon.jobs.choosing import showing
from ..addon.jobs.job_operator import allowed
from ..addon.stories.corrections import corrections
from ..addon.stories.state import board_of, story_of
from ..engine.errors import LevelsmithError
from ..engine.formats import BOARD_FORMAT
from ..engine.publishing import publish_text
from ..engine.stories.boards.tables import board_text, overlaid
from .tell_story import NO_BOARD


class LEVELSMITH_OT_save_casting(bpy.types.Operator, ExportHelper):
    """Write the casting, with your corrections, as a board that the command line also reads"""

    bl_idname = "levelsmith.save_casting"
    bl_label = "Save as Board"
    filename_ext = ".toml"

    filter_glob: showing([".toml"])
    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        board = board_of(context.scene)
        return allowed(cls, None if board and "casting" in board.stage else NO_BOARD)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        board: Any = board_of(context.scene)
        table = overlaid(board.stage["casting"], corrections(story_of(context.scene), board))
        try:
            publish_text(Path(bpy.path.abspath(self.filepath)), board_text({"format": BOARD_FORMAT.version} | table))
        except LevelsmithError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


CLASSES = (LEVELSMITH_OT_save_casting,)
