"""The job behind Storyboard in the Play panel: a scene and a recorded run in, the story of that run out."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..levels import stages
from ..levels.result import STORY_FOLDER
from ..maps.geometry.settings import BodySettings, FloorSettings
from ..progress import Progress, portion
from ..results import Result
from ..stories.settings import PanelSettings
from .export import PLAYER_SETTINGS
from .job import Command, Request, part_of
from .level_story import LevelStory


def _work(request: Request, folder: Path, progress: Progress) -> Result:
    from ..dungeons.geometry import geometry_of
    from ..games.game_level import game_level
    from ..games.retelling import rooms_passed, way_through, zones_passed
    from ..games.snapshot import RUN_FILE
    from ..levels.story.scenery import Scenery
    from .game_input import load_game_input

    floors = FloorSettings.among(request.settings)
    source = load_game_input(request, folder, portion(progress, 0, 0.05))
    level = game_level(source.assembly, source.player, floors.cell, source.layout, portion(progress, 0.05, 0.3))
    rooms = zones_passed(level, np.load(Path(request.input).with_name(RUN_FILE)))
    if not rooms:
        raise InputError("The run is nowhere on the level's floor; play it again.")
    design, scenery = level.zones.design, None
    if source.layout and level.is_as_designed(source.layout.design):
        layout, radius = source.layout, BodySettings.among(request.settings).radius
        survey = stages.survey_layout(layout, geometry_of(layout), floors, radius, progress=portion(progress, 0.3, 0.4))
        design, scenery = layout.design, Scenery(layout, survey.rooms, floors.eye_height)
        rooms = rooms_passed(level, rooms, design)
    way = way_through(design, rooms)
    own, place = part_of(request, folder, STORY_FOLDER, request.input)
    story = LevelStory(f"A run of {level.assembly.name}", design, way).tell(
        scenery, own, place, portion(progress, 0.4, 1)
    )
    return Result(summary=story.summary)


RETELL = Command("retell", "Tell a recorded run as a storyboard", "a scene", (*PLAYER_SETTINGS, PanelSettings), _work)
