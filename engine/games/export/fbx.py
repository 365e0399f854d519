"""FBX files, which a child Blender writes from our glTF."""

from pathlib import Path

from ...errors import InputError
from ...progress import Progress
from ...studio import NO_BLENDER, SAVED_FILE, Studio, StudioFailed

ENGINES = ("unreal", "unity")
SOURCE_FILE = "source.glb"


def check_engine(engine: str, studio: Studio) -> None:
    """Before any work is done."""
    if engine in ENGINES and not studio.command:
        raise InputError(f"--engine {engine} writes FBX, which {NO_BLENDER}.")


def convert(
    studio: Studio, engine: str, files: dict[str, list[str]], scratch: Path, out: Path, progress: Progress
) -> None:
    """From SOURCE_FILE in `scratch`. `files` has the nodes for each file in `out`; with none, it takes all."""
    for file in files:
        (out / file).parent.mkdir(exist_ok=True)
    order = {"fbx": engine, "files": {str((out / file).resolve()): nodes for file, nodes in files.items()}}
    try:
        list(studio.deliveries(order, [SAVED_FILE], scratch, progress, "Writing FBX"))
    except StudioFailed as error:
        raise InputError(
            f"Blender could not write the FBX files: {error}. The engine `gltf` needs no Blender."
        ) from None
