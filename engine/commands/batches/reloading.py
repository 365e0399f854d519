"""A run of a batch as the request that makes it again, this time for a scene."""

import dataclasses
from pathlib import Path

from ...errors import InputError
from ...results import read_result
from ..job import Blender, Request
from ..registry import COMMANDS
from .inputs import Inputs, renamed
from .ledger import read_run


def request_again(folder: Path, blender: Blender | None) -> Request:
    try:
        record, home = read_run(folder) or {}, (folder.parent / read_result(folder.parent)["jobs_folder"]).resolve()
        request = Request(**record["request"], seed=record["seed"])
        has_scene = COMMANDS[request.command].has_scene
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"{folder.name} is not a whole run of a batch; run the batch again.") from None
    if not has_scene:
        raise InputError(f"{request.command} makes nothing for a scene; its files are in {folder}.")
    if Inputs(home, folder.parent.resolve()).digest(request) != record.get("inputs"):
        raise InputError(
            f"The files in {home} that {folder.name} was made from have changed or moved; run the batch again."
        )
    renderer, fonts = blender.studio() if blender else ((), "")
    return dataclasses.replace(
        renamed(request, lambda name: str(home / name) if (home / name).exists() else name),
        preview=False,
        blend=False,
        for_scene=True,
        earlier=str(folder),
        directory=str(home) * home.is_dir(),
        renderer=renderer,
        fonts=fonts,
    )
