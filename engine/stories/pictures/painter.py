"""Getting each panel's picture: from an earlier result, from Blender, or drawn flat."""

import contextlib
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path

from PIL import Image

from ...notes import Note
from ...progress import Progress
from ...studio import Studio, StudioFailed
from .composing import compose
from .flat import draw_flat
from .layout import PANEL_FOLDER
from .lettering import Fonts
from .shot import Shot

DIGEST_KEY = "Levelsmith shot"


class Painter:
    """Each different shot is drawn once, and not at all if an earlier panel has it."""

    def __init__(self, shots: list[Shot], size: tuple[int, int], fonts: Fonts, studio: Studio, scratch: Path) -> None:
        self._shots, self._size, self._fonts, self._studio, self._scratch = shots, size, fonts, studio, scratch
        self.notes: list[Note] = []
        self.drawn, self.look = 0, "flat"

    def pictures(self, look: str, progress: Progress) -> Iterator[tuple[list[int], str, Image.Image]]:
        self.look = look if self._studio.command else "flat"
        try:
            yield from self._in_one_look(progress)
        except StudioFailed as error:
            text = f"Blender could not render, so the panels are flat. It may lack a graphics driver: {error}."
            self.notes.append(Note("flat-panels", text))
            self.look = "flat"
            yield from self._in_one_look(progress)
        if self.look == "flat" and any(art.is_solid for shot in self._shots for art in shot.arts):
            text = "Sets and models of your own show only in panels that Blender renders; bundled ones stand in."
            self.notes.append(Note("stand-in-art", text))

    def _in_one_look(self, progress: Progress) -> Iterator[tuple[list[int], str, Image.Image]]:
        wanted: dict[str, list[int]] = {}
        for index, shot in enumerate(self._shots):
            wanted.setdefault(
                shot.digest(self.look, self._size, self._fonts.regular.name, self._fonts.missing), []
            ).append(index)
        for path in sorted((self._studio.earlier / PANEL_FOLDER).glob("*.png")) if self._studio.earlier else ():
            picture = None
            with contextlib.suppress(OSError, SyntaxError, ValueError), Image.open(path) as panel:
                digest = panel.info.get(DIGEST_KEY, "")
                picture = panel.crop((0, 0, *self._size)).convert("RGB") if digest in wanted else None
            if picture is not None:
                yield wanted.pop(digest), digest, picture
        shots = {digest: self._shots[indices[0]] for digest, indices in wanted.items()}
        with contextlib.closing(self._modelled(shots, progress)) as layers:
            for (digest, shot), modelled in zip(shots.items(), layers, strict=True):
                self.drawn += 1
                yield wanted[digest], digest, compose(shot, modelled, self._fonts)

    def _modelled(self, shots: dict[str, Shot], progress: Progress) -> Generator[Image.Image, None, None]:
        if self.look == "flat" or not shots:
            for number, shot in enumerate(shots.values()):
                progress(number / len(shots), f"Drawing panel {number + 1} of {len(shots)}")
                yield draw_flat(shot, self._size)
            return
        order = {
            "size": self._size,
            "look": self.look,
            "shots": {f"{key}.png": shot.document() for key, shot in shots.items()},
        }
        with tempfile.TemporaryDirectory(prefix="levelsmith-", dir=self._scratch, ignore_cleanup_errors=True) as folder:
            names = [f"{key}.png" for key in shots]
            with contextlib.closing(
                self._studio.deliveries(order, names, Path(folder), progress, "Rendering panel {} of {}")
            ) as paths:
                for path in paths:
                    with Image.open(path) as layer:
                        yield layer.convert("RGBA")
