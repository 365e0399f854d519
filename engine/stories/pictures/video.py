"""The animatic as a video: each step is held for its seconds, and whoever walks comes in first."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image

from ...errors import InputError
from ...progress import Progress, portion
from ...scratch import scratch_in
from ...studio import Studio, StudioFailed
from .layout import FRAMES_A_SECOND, VIDEO_FILE
from .motion import in_betweens
from .painter import Painter
from .shot import Shot

_IN_BETWEENS = 6
_FRAMES_EACH = 4


def write_video(
    shots: Sequence[Shot],
    seconds: Sequence[float],
    painter_of: Callable[[list[Shot]], Painter],
    finished: Callable[[Image.Image, int], Image.Image],
    look: str,
    studio: Studio,
    path: Path,
    progress: Progress,
) -> None:
    """`finished` puts a step's plan and caption on a picture."""
    moments: list[tuple[int, Shot, int]] = []
    for step, (shot, held) in enumerate(zip(shots, seconds, strict=True)):
        frames = max(1, round(held * FRAMES_A_SECOND))
        before = in_betweens(shot, min(_IN_BETWEENS, (frames - 1) // _FRAMES_EACH))
        moments += [(step, one, _FRAMES_EACH) for one in before]
        moments.append((step, shot, frames - _FRAMES_EACH * len(before)))
    with scratch_in(path.parent) as folder:
        files = [folder.resolve() / f"{number}.png" for number in range(len(moments))]
        painter = painter_of([shot for _, shot, _ in moments])
        for numbers, _, picture in painter.pictures(look, portion(progress, 0, 0.85)):
            for number in numbers:
                finished(picture, moments[number][0]).save(files[number], compress_level=1)
        lengths = [frames / FRAMES_A_SECOND for _, _, frames in moments]
        order = {"video": VIDEO_FILE, "frames": list(map(str, files)), "seconds": lengths}
        try:
            for video in studio.deliveries(
                order, [VIDEO_FILE], folder, portion(progress, 0.85, 1), "Writing the video"
            ):
                video.replace(path)
        except StudioFailed:
            raise InputError("Blender could not write the video; this build of it may lack FFmpeg.") from None
