"""A game level, written for one engine."""

import shutil
from pathlib import Path

from ...exports import DOCUMENT_FILE, Exported, LevelExport
from ...model.design import Design
from ...notes import Note
from ...progress import Progress, portion
from ...results import SCENE_FOLDER
from ...scratch import scratch_in
from ...studio import Studio
from ...templates import FOLDER
from ...words import listed
from ..game_level import GameLevel
from . import fbx
from .document import SCHEMA_FILE, document_of, light_entries, write_document
from .markers import markers_of
from .modules_file import write_modules
from .names import Namer
from .scene_file import write_scene

_SCRIPTS = {"godot": "walk.gd.txt", "unreal": "place_level.py", "unity": "LevelsmithImport.cs.txt"}
"""A script that would run, or fail to compile, as soon as it lay in a project comes as text."""
_MOST_NAMED = 4


def write_export(
    level: GameLevel, design: Design, engine: str, folder: Path, out: Path, studio: Studio, progress: Progress
) -> Exported:
    """Into `out`, which is the result's `folder` or lies in it."""
    progress(0, "Writing the level")
    out.mkdir(exist_ok=True)
    namer = Namer(engine)
    markers = markers_of(level, design, namer)
    document = document_of(level, design, markers, engine)
    if engine not in fbx.ENGINES:
        files = ["level.glb"]
        missing = write_scene(level, markers, engine, namer, out / files[0])
    else:
        with scratch_in(folder / SCENE_FOLDER) as scratch:
            if engine == "unity":
                contents: dict[str, list[str]] = {"level.fbx": []}
                missing = write_scene(level, markers, engine, namer, scratch / fbx.SOURCE_FILE)
            else:
                modules = write_modules(level, markers, namer, scratch / fbx.SOURCE_FILE)
                contents, missing = modules.files, modules.missing
                document |= modules.keys | {"lights": light_entries(level.assembly.lamps, engine, namer)}
            fbx.convert(studio, engine, contents, scratch, out, portion(progress, 0.2, 1))
        files = list(contents)

    write_document(document | {"files": files}, out)
    copied = [SCHEMA_FILE, *filter(None, [_SCRIPTS.get(engine)])]
    for name in copied:
        shutil.copyfile(FOLDER / "engines" / name.removesuffix(".txt"), out / name)
    doors = sum(marker.hinge is not None for marker in markers)
    parts = [*level.assembly.parts, *(part for marker in markers for part in marker.model)]
    export = LevelExport(
        engine=engine,
        files=[(out / name).relative_to(folder).as_posix() for name in [*files, DOCUMENT_FILE, *copied]],
        drawn_triangles=sum(part.asset.size for part in parts),
        collision_triangles=sum(len(one.triangles) for one in level.collisions.values()),
        navmesh_triangles=len(level.navmesh.corners),
        markers=len(markers) - doors,
        doors=doors,
        finishable=level.finishable,
    )
    return export, [*level.notes, *_about_pictures(missing)]


def _about_pictures(materials: list[str]) -> list[Note]:
    if not materials:
        return []
    names = listed([f'"{name}"' for name in dict.fromkeys(materials)][:_MOST_NAMED])
    return [Note("missing-picture", f"A picture of {names} cannot be read and is left out; put its file back.")]
