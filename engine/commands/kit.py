"""`levelsmith kit`: a kit proposed from a folder of pieces, or a kit file checked."""

import dataclasses
from pathlib import Path

from ..dungeons.settings import FurnishingSettings, KitSettings
from ..edits import MERGED_FILE
from ..model.kit import ROLES, Kit
from ..notes import Note
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER, Result
from ..studio import Studio
from ..templates import resolve
from ..words import plural
from .export import BODY_SETTINGS
from .job import Command, Request


def _work(request: Request, folder: Path, progress: Progress) -> Result:
    from ..dungeons.kits.kit_file import KIT_FILE, kit_text
    from ..dungeons.kits.loading import corrected, is_kit_file, kit_path

    path, destination = kit_path(resolve(request.input)), request.destination(folder)
    kit, notes = _loaded(path, request, portion(progress, 0, 0.5))
    if is_kit_file(path) and request.for_scene and not request.earlier and path.parent != folder:
        # The panel has left its corrections here.
        kit, _ = corrected(kit, folder / KIT_FILE)
    if not is_kit_file(path):
        merged, lost = corrected(kit, destination / KIT_FILE)
        if merged is not kit and not lost and request.earlier:
            (folder / MERGED_FILE).touch()
        kit, notes = merged, notes + lost
        text = kit_text(_with_own_pieces(kit, path, request, folder), kept_in=destination)
        (folder / KIT_FILE).write_text(text, encoding="utf-8")
    described = _described(kit, request, folder, portion(progress, 0.5, 1), must_be_usable=is_kit_file(path))
    return dataclasses.replace(described, notes=[*notes, *described.notes])


def _loaded(path: Path, request: Request, progress: Progress) -> tuple[Kit, list[Note]]:
    from ..dungeons.kits.converting import converted
    from ..dungeons.kits.loading import load_kit

    settings, studio = KitSettings.among(request.settings), Studio(request.renderer)
    if not settings.collection:
        return load_kit(path, progress, settings.pieces, studio)
    # The panel hands over a copy of a collection, and says where that is from.
    pieces = converted(path, studio, portion(progress, 0, 0.5), settings.collection, "\n".join(request.further_inputs))
    kit, notes = load_kit(pieces, portion(progress, 0.5, 1), settings.pieces)
    return dataclasses.replace(kit, name=settings.collection), notes


def _with_own_pieces(kit: Kit, source: Path, request: Request, folder: Path) -> Kit:
    """What Blender converted is copied beside the kit's file, so that both can go to another machine."""
    from ..dungeons.kits.converting import copy_pieces, needs_blender
    from ..dungeons.kits.kit_file import with_folder
    from ..dungeons.kits.meshes import PIECES_FOLDER

    if not needs_blender(source) or not request.earlier:
        return kit
    copy_pieces(Path(kit.folder), folder / PIECES_FOLDER)
    return with_folder(kit, request.destination(folder).resolve() / PIECES_FOLDER)


def _described(kit: Kit, request: Request, folder: Path, progress: Progress, must_be_usable: bool) -> Result:
    """With its preview, and with what a scene needs. A proposal is shown even if it is flawed, to be corrected."""
    from ..dungeons.kits.checking import checked, faults_of
    from ..dungeons.kits.kit_file import KIT_FILE, kit_text
    from ..dungeons.scene_props import write_assembled
    from .tile_kit import describe_tiles

    must_be_usable = must_be_usable and not request.for_scene
    if request.for_scene:
        (folder / SCENE_FOLDER / KIT_FILE).write_text(kit_text(kit), encoding="utf-8")
        write_assembled(kit, folder)
    if kit.tiles:
        return describe_tiles(kit, request, folder, progress, must_be_usable)
    notes = checked(kit) if must_be_usable else [fault.message for fault in faults_of(kit)]
    connectors = sum(len(module.connectors) for module in kit.modules)
    summary = [
        ", ".join(plural(len(kit.of_role(role)), role) for role in ROLES),
        f"{plural(connectors, 'connector')}, {plural(len(kit.props), 'prop')}",
    ]
    if request.preview:
        from ..dungeons.kits.preview import draw_kit_preview

        draw_kit_preview(kit, "   ·   ".join(summary), folder / PREVIEW_FILE)
    return Result(summary=summary, notes=notes)


def _reopen(request: Request, folder: Path, progress: Progress) -> Result:
    """A kit that was only checked is its own file."""
    from ..dungeons.kits.kit_file import KIT_FILE, read_kit
    from ..dungeons.kits.loading import kit_path

    proposed = Path(request.stored) / KIT_FILE
    kit = read_kit(proposed if proposed.is_file() else kit_path(resolve(request.input)))
    _described(kit, dataclasses.replace(request, preview=False), folder, progress, must_be_usable=False)
    return Result.read(folder)


KIT = Command(
    "kit",
    "Sort a folder of tiles, find the connectors of a folder of rooms, or check a kit",
    "a folder of glTF, OBJ, FBX or .blend files, a kit's JSON file, or the name of a template",
    (KitSettings, FurnishingSettings, *BODY_SETTINGS),
    _work,
    reopen=_reopen,
)
