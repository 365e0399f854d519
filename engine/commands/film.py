"""`levelsmith film`: a scene with a tour in, its walk-through as a video and its cameras as a contact sheet out."""

from pathlib import Path

from ..errors import InputError
from ..files import MEGABYTE, check_file
from ..progress import Progress
from ..results import PREVIEW_FILE
from ..studio import Studio
from ..tours.output.result import FilmResult
from ..tours.settings import FilmSettings
from ..tours.walkthrough.film import SHEET_FILES, render_film
from .job import Command, Request


def _work(request: Request, folder: Path, progress: Progress) -> FilmResult:
    blend = Path(request.input) / "scene.blend" if Path(request.input).is_dir() else Path(request.input)
    if blend.suffix.lower() != ".blend":
        raise InputError(f"{blend.name} is no .blend; make one with `levelsmith tour --walk --blend`.")
    check_file(blend, 64 * 1024 * MEGABYTE)
    if not request.renderer:
        raise InputError(
            'A film needs Blender: run `blender --background --command levelsmith`, or install "levelsmith[blender]".'
        )
    result = render_film(blend, FilmSettings.among(request.settings), Studio(request.renderer), folder, progress)
    if request.preview and result.cameras:
        from PIL import Image

        with Image.open(folder / SHEET_FILES.replace("*", "1")) as sheet:
            sheet.save(folder / PREVIEW_FILE, compress_level=1)
    return result


FILM = Command(
    "film",
    "Render a tour's walk-through as a video, and its cameras as a contact sheet",
    "a .blend with a tour in it, or the folder that `tour --blend` wrote",
    (FilmSettings,),
    _work,
    numbered=(SHEET_FILES,),
    reads_results=True,
)
