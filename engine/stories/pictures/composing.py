"""A panel from its layers, back to front: the paper's aggregation."""

import math
from pathlib import Path

from PIL import Image, ImageChops, ImageOps

from ...errors import InputError
from .labels import Labels
from .lettering import Fonts
from .models import colour_of
from .plan_inset import on_screen
from .shot import Shot, StagePiece

_MOST_PIXELS = 50_000_000


def compose(shot: Shot, modelled: Image.Image, fonts: Fonts) -> Image.Image:
    """`modelled` has all that is not an image, and is transparent elsewhere."""
    size, sky = modelled.size, colour_of(shot.sky)
    haze = tuple(min(255, round(part * 1.18 + 14)) for part in sky)
    picture = ImageOps.colorize(Image.linear_gradient("L").resize(size), sky, haze, whitepoint=150).convert("RGBA")
    for art in [*(mood.art for mood in shot.moods), shot.environment.art]:
        if art.image:
            picture.alpha_composite(ImageOps.fit(_opened(art.image), size))
    picture.alpha_composite(modelled)
    for piece in sorted((piece for piece in shot.pieces if piece.art.image), key=lambda piece: -piece.at[1]):
        _paste_sprite(picture, shot, piece)
    picture = picture.convert("RGB")
    for mood in shot.moods:
        if mood.tint:
            wash = Image.new("RGB", size, colour_of(mood.tint))
            edges = (
                Image.radial_gradient("L")
                .resize(size)
                .point(lambda level, most=mood.strength: min(255, most * (25 + level**2 / 110)))
            )
            picture.paste(Image.blend(ImageChops.multiply(picture, wash), wash, 0.55), mask=edges)
    lettering = Image.new("RGBA", (2 * size[0], 2 * size[1]))
    Labels(lettering, shot, fonts).draw()
    return Image.alpha_composite(picture.convert("RGBA"), lettering.reduce(2)).convert("RGB")


def _opened(path: str) -> Image.Image:
    try:
        with Image.open(path) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise InputError(
                    f"{Path(path).name} is past the limit of {_MOST_PIXELS // 10**6} megapixels; scale it down."
                )
            upright = ImageOps.exif_transpose(image)
            # Pillow clips 16-bit greys when it converts them.
            return (upright.point(lambda level: level / 257) if upright.mode == "I;16" else upright).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{Path(path).name} is not a picture that can be read; save it as PNG or JPEG.") from None


def _paste_sprite(picture: Image.Image, shot: Shot, piece: StagePiece) -> None:
    """As large as the bundled model would be. A picture faces right, and is mirrored to face left."""
    if box := on_screen(shot, piece, picture.size):
        sprite, reach = _opened(piece.art.image), min(max(box[2] - box[0], box[3] - box[1]), 4 * picture.height)
        sprite = sprite.crop(sprite.getchannel("A").getbbox())
        sprite = sprite.resize(
            [max(1, round(side * reach / max(sprite.size))) for side in sprite.size], Image.Resampling.LANCZOS
        )
        sprite = ImageOps.mirror(sprite) if math.cos(math.radians(piece.turn)) < -0.1 else sprite
        picture.paste(sprite, (round((box[0] + box[2] - sprite.width) / 2), round(box[3] - sprite.height)), sprite)
