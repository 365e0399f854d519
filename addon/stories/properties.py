"""What a scene stores for storyboards, in `Scene.levelsmith_story`."""

# mypy: disable-error-code="valid-type, arg-type, misc"
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ...engine.commands.job import SeedSettings
from ...engine.errors import LevelsmithError
from ...engine.stories.settings import PanelSettings, StorySettings
from ...engine.templates import resolve, templates
from ...engine.toml_files import read_toml
from ..declared import group_for
from ..paths import plan_path
from ..versions import RELATIVE_PATHS
from . import cast, corrections, quest, state, views

_SETTINGS = group_for(StorySettings), group_for(PanelSettings)


def _path(label: str, description: str, **more: Any) -> Any:
    return StringProperty(name=label, description=description, subtype="FILE_PATH", options=RELATIVE_PATHS, **more)


def _styles(story: Any, context: bpy.types.Context, text: str) -> list[str]:
    if board := state.board_of(context.scene):
        return board.result.style_names
    try:
        return list(read_toml(resolve(plan_path(story.level))).get("styles", ["normal", "stealth", "violent"]))
    except LevelsmithError:
        return []


def _targets(art: Any, context: bpy.types.Context, text: str) -> list[str]:
    board = state.board_of(context.scene)
    return (
        [*board.stage["things"], *board.stage["places"], *board.stage["atmospheres"]] if board else _drawn_cast(context)
    )


def _drawn_cast(context: bpy.types.Context) -> list[str]:
    """Before there is a board, those of the rooms here or of the drawn design."""
    design = context.scene.levelsmith.design  # type: ignore[attr-defined]
    quests = [state.story_of(context.scene).quest, *([design.levelsmith_design.mission] if design else [])]
    return ["hero", "enemy*", "boss*", *(one.name for own in quests for one in (*own.characters, *own.items))]


def _keep_caption(row: Any, context: bpy.types.Context) -> None:
    state.BoardScene(row.id_data).direct(row.name, caption=row.caption if row.caption != row.plain else None)


def _open_panel(story: Any, context: bpy.types.Context) -> None:
    try:
        views.open_panel(state.BoardScene(story.id_data))
    except LevelsmithError as error:
        story.trouble = str(error)


class LEVELSMITH_PG_story_row(bpy.types.PropertyGroup):
    """Its name is the panel's key."""

    caption: StringProperty(
        name="Caption", description="Your own words for this panel, which regeneration keeps", update=_keep_caption
    )
    plain: StringProperty(options={"HIDDEN"})
    image: PointerProperty(type=bpy.types.Image, options={"HIDDEN"})


def _clips(row: Any, context: bpy.types.Context, text: str) -> list[str]:
    return cast.clip_names(row.id_data.path_resolve(row.path_from_id().rpartition(".")[0]))


class LEVELSMITH_PG_story_clip(bpy.types.PropertyGroup):
    """Its name is a pose."""

    clip: StringProperty(
        name="Clip", description="The rig's clip for this pose. End it with @0.3 to choose the moment", search=_clips
    )


class LEVELSMITH_PG_story_art(bpy.types.PropertyGroup):
    target: StringProperty(
        name="For",
        description="A place, character, item or atmosphere. With a *, such as guard*, all that match",
        search=_targets,
    )
    pose: StringProperty(name="Pose", description="Only in this pose, such as walk, or in this disguise")
    collection: PointerProperty(name="Collection", description="Your own model or set", type=bpy.types.Collection)
    image: _path("Image", "Your own picture, in place of a collection")
    model: _path("Model", "A glTF file. A rigged figure is posed with its own clips")
    rig: PointerProperty(
        name="Rig",
        description="An armature of yours, which is posed with its own actions",
        type=bpy.types.Object,
        poll=lambda art, member: member.type == "ARMATURE",
        update=cast.take_rig,
    )
    clips: CollectionProperty(type=LEVELSMITH_PG_story_clip)


class LEVELSMITH_PG_story(bpy.types.PropertyGroup):
    kind: EnumProperty(
        name="Level",
        description="Where the level comes from",
        options=set(),
        items=[
            ("FILE", "File", "PDDL, a TOML file or a bundled level"),
            ("ROOMS", "Rooms", "A level that you set up here"),
            (
                "DESIGN",
                "Design",
                "The drawn design and its mission, on bundled sets. Build Level stages it in the dungeon",
            ),
        ],
    )
    level: _path(
        "Level",
        "A PDDL domain, a TOML file, or "
        f"{' or '.join(name for name, one in templates().items() if one.path.parent.name == 'stories')}",
        default="casino",
    )
    problem: _path("Problem", "The PDDL problem, if the level is a PDDL domain")
    board: _path("Board", "A TOML file of styles, captions, panel templates and art")
    style: StringProperty(
        name="Style", description="The play style. Without one, the level's own is used", search=_styles
    )
    stepwise: BoolProperty(
        name="Choose Each Step", description="Plan nothing beyond the steps that you choose", options=set()
    )
    search: PointerProperty(type=_SETTINGS[0])
    pictures: PointerProperty(type=_SETTINGS[1])
    chance: PointerProperty(type=group_for(SeedSettings))
    quest: PointerProperty(type=quest.LEVELSMITH_PG_quest)
    art: CollectionProperty(type=LEVELSMITH_PG_story_art)
    set: PointerProperty(
        name="Set", description="Your own level, with a room marker for each place", type=bpy.types.Collection
    )
    roles: CollectionProperty(type=corrections.LEVELSMITH_PG_story_role)
    cues: CollectionProperty(type=corrections.LEVELSMITH_PG_story_cue)
    role: IntProperty(name="Object", description="The object to correct", min=0, options=set())
    cue: IntProperty(name="Action", description="The action to correct", min=0, options=set())
    # Of a board's own scene
    rows: CollectionProperty(type=LEVELSMITH_PG_story_row)
    row: IntProperty(
        name="Panel", description="Click a panel to open its scene", min=0, update=_open_panel, options=set()
    )
    trouble: StringProperty(options={"HIDDEN"})


_CLASSES = (
    *_SETTINGS,
    LEVELSMITH_PG_story_row,
    LEVELSMITH_PG_story_clip,
    LEVELSMITH_PG_story_art,
    corrections.LEVELSMITH_PG_story_role,
    corrections.LEVELSMITH_PG_story_cue,
    LEVELSMITH_PG_story,
)


def register() -> None:
    for group in _CLASSES:
        bpy.utils.register_class(group)
    bpy.types.Scene.levelsmith_story = PointerProperty(type=LEVELSMITH_PG_story)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Scene.levelsmith_story  # type: ignore[attr-defined]
    for group in reversed(_CLASSES):
        bpy.utils.unregister_class(group)
