"""Runs in a child Blender: renders or converts what a folder's order asks for."""

import json
from pathlib import Path

from ...engine.errors import LevelsmithError
from ...engine.studio import ORDER_FILE, REFUSAL_FILE, SAVED_FILE
from ..dungeons.converting import write_pieces
from ..games.converting import write_fbx, write_meshes
from ..scene.filming import film
from ..scene.standalone import write_blend
from ..stories.studio import render_story


def work(folder_name: str) -> None:
    """The folder is removed when its job is cancelled, and the next write then ends this process."""
    folder = Path(folder_name)
    order = json.loads((folder / ORDER_FILE).read_text(encoding="utf-8"))
    try:
        if "result" in order:
            write_blend(order["result"])
        elif "fbx" in order:
            write_fbx(order["fbx"], order["files"], folder)
        elif "pieces" in order:
            write_pieces(order["pieces"], order["collection"], folder)
        elif "meshes" in order:
            write_meshes(order["meshes"], folder)
        else:
            (film if "blend" in order else render_story)(order, folder)
        (folder / SAVED_FILE).touch()
    except LevelsmithError as error:
        (folder / "unfinished.txt").write_text(str(error), encoding="utf-8")
        (folder / "unfinished.txt").replace(folder / REFUSAL_FILE)
