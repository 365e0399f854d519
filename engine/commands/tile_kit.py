"""What `levelsmith kit` shows of a kit of tiles: a contact sheet, thumbnails and a sample room."""

import json
from pathlib import Path

import numpy as np

from ..dungeons.result import SAMPLE_FILE, THUMBNAILS_FILE, layout_document
from ..dungeons.scene_props import write_assembled
from ..dungeons.settings import FurnishingSettings, KitSettings
from ..dungeons.tiles.fitting.tile_set import fitted
from ..dungeons.tiles.sample import sample_room
from ..dungeons.tiles.sheet import draw_sheet, roles_summary, thumbnails_of
from ..errors import InputError
from ..model.kit import Kit
from ..notes import Note
from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER, Result
from .dungeon import fit_of
from .job import Request


def describe_tiles(kit: Kit, request: Request, folder: Path, progress: Progress, must_be_usable: bool) -> Result:
    assert kit.tiles is not None
    progress(0, "Fitting the tiles")
    summary, refused, sample = [f"Tiles: {roles_summary(kit.tiles)}"], {}, None
    try:
        tiles = fitted(kit.tiles, fit_of(request))
    except InputError as error:
        if must_be_usable:
            raise
        notes = [Note("cannot-build", str(error))]
    else:
        notes, refused = tiles.notes, tiles.refused
        summary.append(tiles.summary)
        density = FurnishingSettings.among(request.settings).density
        sample = sample_room(kit, tiles, KitSettings.among(request.settings).sample, density)

    thumbnails = thumbnails_of(kit.tiles, portion(progress, 0.3, 0.8)) if request.is_drawn else []
    if request.for_scene:
        np.save(folder / SCENE_FOLDER / THUMBNAILS_FILE, np.array(thumbnails))
        document = {"refused": refused, "layout": layout_document(sample) if sample else None}
        (folder / SCENE_FOLDER / SAMPLE_FILE).write_text(json.dumps(document), encoding="utf-8")
        if sample:
            write_assembled(sample.kit, folder)
    if request.preview:
        progress(0.8, "Drawing the sheet")
        draw_sheet(kit.tiles, thumbnails, sample, refused, (kit.name, summary[-1]), folder / PREVIEW_FILE)
    return Result(summary=summary, notes=notes)
