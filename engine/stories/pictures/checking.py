"""A board's templates, colours and files, checked before anything is drawn."""

from pathlib import Path

from ...errors import InputError
from ...json_files import suggestion
from ..boards.casting import Casting
from ..boards.model import Pictured
from .figures import poses
from .models import colour_of, recipes


def check_art(casting: Casting) -> None:
    board = casting.board
    for name, template in board.templates.items():
        for slot in template.actors:
            for value, known, kind in ((slot.pose, poses(), "pose"), (slot.prop, recipes(), "prop")):
                if value and value not in known:
                    raise InputError(
                        f'The template "{name}" has the unknown {kind} "{value}"; {suggestion(value, known)}'
                    )
        if not template.shots or len(template.actors) > 20 or any(slot.size <= 0 for slot in template.actors):
            raise InputError(f'The template "{name}" needs at least one shot, at most 20 actors, and sizes above 0.')
    for colour in [one.colour for one in board.cast.values()] + [one.tint for one in board.atmospheres.values()]:
        colour_of(colour or "ink")
    for name, pose in ((name, pose) for name, one in board.cast.items() for pose in one.clips):
        if pose not in poses():
            raise InputError(f'cast.{name}.clips has the unknown pose "{pose[:80]}"; {suggestion(pose, poses())}')
    owners: list[Pictured] = [*board.cast.values(), *board.atmospheres.values()]
    owners += [art for one in board.cast.values() for art in one.poses.values()]
    for one in owners:
        if one.collection and not one.blend:
            raise InputError(f'The collection "{one.collection}" needs its file; add blend = "art.blend" to the board.')
    for path in map(
        Path, filter(None, [board.font, *(name for one in owners for name in (one.image, one.gltf, one.blend))])
    ):
        if not path.is_file():
            raise InputError(f"The board names {path}, which is not there; put the file back, or correct the path.")
    if any(one.camera and not 1 <= one.camera.lens <= 5000 for one in board.panels.values()):
        raise InputError("A camera's lens must be from 1 to 5,000 mm.")
