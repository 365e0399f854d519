"""A run of a batch as the request that loads it into a scene. It is read from its files, and not run again."""

import dataclasses
from pathlib import Path

from ...errors import InputError
from ..job import Blender, Request
from ..registry import COMMANDS
from .inputs import Inputs, renamed
from .ledger import read_run
from .result import BatchResult


def has_other_inputs(folder: Path) -> bool:
    """Whether the files that the run was made from have changed or moved since."""
    request, home = _stored_request(folder)
    return Inputs(home, folder.parent.resolve()).digest(request) != (read_run(folder) or {}).get("inputs")


def _stored_request(folder: Path) -> tuple[Request, Path]:
    """And the folder from which its paths start."""
    home = (folder.parent / BatchResult.read(folder.parent).jobs_folder).resolve()
    record = read_run(folder) or {}
    try:
        request = Request(**record["request"], seed=record["seed"])
        has_scene = COMMANDS[request.command].has_scene
    except (KeyError, TypeError):
        raise InputError(f"{folder.name} is not a whole run of a batch; run the batch again.") from None
    if not has_scene:
        raise InputError(f"{request.command} makes nothing for a scene; its files are in {folder}.")
    return request, home


def request_to_load(folder: Path, blender: Blender | None) -> Request:
    request, home = _stored_request(folder)
    renderer, fonts = blender.studio() if blender else ((), "")
    return dataclasses.replace(
        renamed(request, lambda name: str(home / name) if (home / name).exists() else name),
        preview=False,
        blend=False,
        for_scene=True,
        earlier=str(folder.absolute()),
        stored=str(folder.absolute()),
        directory=str(home) if home.is_dir() else "",
        renderer=renderer,
        fonts=fonts,
    )
