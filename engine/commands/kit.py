"""`levelsmith kit`: a kit proposed from a folder of glTF or OBJ files, or a kit file checked."""

from pathlib import Path

from ..progress import Progress, portion
from ..results import PREVIEW_FILE, SCENE_FOLDER, Result
from ..templates import resolve
from ..words import plural
from .job import Command, Request


def _work(request: Request, folder: Path, progress: Progress) -> Result:
    from ..dungeons.kits.checking import checked, faults_of
    from ..dungeons.kits.kit_file import KIT_FILE, kit_text
    from ..dungeons.kits.loading import is_kit_file, load_kit
    from ..model.kit import ROLES

    path = resolve(request.input)
    kit, notes = load_kit(path, portion(progress, 0, 0.8))
    # A proposal is written even if it is flawed, so that it can be corrected.
    notes += checked(kit) if is_kit_file(path) and not request.for_scene else [f.message for f in faults_of(kit)]
    connectors = sum(len(module.connectors) for module in kit.modules)
    summary = [
        ", ".join(plural(len(kit.of_role(role)), role) for role in ROLES),
        f"{plural(connectors, 'connector')}, {plural(len(kit.props), 'prop')}",
    ]
    if not is_kit_file(path):
        (folder / KIT_FILE).write_text(kit_text(kit, kept_in=request.destination(folder)), encoding="utf-8")
    if request.for_scene:
        (folder / SCENE_FOLDER / KIT_FILE).write_text(kit_text(kit), encoding="utf-8")
    if request.preview:
        from ..dungeons.kits.preview import draw_kit_preview

        draw_kit_preview(kit, "   ·   ".join(summary), folder / PREVIEW_FILE)
    return Result(summary=summary, notes=notes)


def _reopen(request: Request, folder: Path, progress: Progress) -> Result:
    """A kit that was only checked is its own file."""
    from ..dungeons.kits.kit_file import KIT_FILE, kit_text, read_kit

    proposed = Path(request.stored) / KIT_FILE
    kit = read_kit(proposed if proposed.is_file() else resolve(request.input))
    (folder / SCENE_FOLDER / KIT_FILE).write_text(kit_text(kit), encoding="utf-8")
    return Result.read(folder)


KIT = Command(
    "kit",
    "Find the connectors and convex parts of a folder of glTF or OBJ files, or check a kit",
    "a folder of glTF or OBJ files, a kit's JSON file, or the name of a template",
    (),
    _work,
    reopen=_reopen,
)
