"""The model that shows a marker, in the scene and in an export alike."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..model.kit import Kit, Prop, Vector
from ..model.markers import CLOSING_KINDS, Marker
from ..model.transforms import yawed
from ..stories.pictures.figures import outfits
from ..stories.pictures.shot import StagePiece
from ..stories.pictures.solids import bounds
from .looks import LOOKS, colour_of_mark

_SIZES = {"key": 3.0, "boss-key": 3.0, "goal": 3.0, "item": 1.5, "one-way": 1.5}
_USUAL_EYE = 1.6
_USUAL_UNIT = 4.0
"""In metres: the sizes for which the bundled models are made."""


@dataclass(frozen=True)
class Appearance:
    """One of the kit's props, a bundled model, or nothing."""

    prop: Prop | None = None
    bundled: StagePiece | None = None
    turn: float = 0.0
    """In degrees, from the marker's heading."""
    scale: Vector = (1.0, 1.0, 1.0)
    is_guide: bool = False
    """It only shows the designer what the game will put there."""

    def matrix(self, marker: Marker) -> Floats:
        return yawed(marker.heading + self.turn, marker.position) @ np.diag([*self.scale, 1])


def shown_doors(markers: Iterable[Marker]) -> set[Marker]:
    """A doorway has one door, however many things it takes. Its other locks have no model."""
    closing = [one for one in markers if one.kind in CLOSING_KINDS]
    closing.sort(key=lambda one: -CLOSING_KINDS.index(one.kind))
    return set({one.door: one for one in closing}.values())


def appearance_of(marker: Marker, kit: Kit, eye_height: float) -> Appearance:
    """A prop that is tagged with the marker's kind comes first, then the kit's own door, and then a bundled model."""
    if prop := next((prop for prop in kit.props if marker.kind in prop.tags), None):
        return Appearance(prop, turn=prop.angle, is_guide=marker.kind == "one-way")
    if marker.kind != "wall" and (prop := next((prop for prop in kit.props if prop.name == marker.prop), None)):
        # It swings into its room, as it does where there is no lock.
        return Appearance(prop, turn=180 + prop.angle)
    look = LOOKS[marker.kind]
    if not look.model:
        return Appearance()
    is_figure = look.model in outfits()
    is_at_door = marker.door is not None
    colour = colour_of_mark(marker.kind, marker.label)
    model = StagePiece("figure" if is_figure else "prop", look.model, colour if is_at_door or marker.label[1:] else "")
    size = _SIZES.get(marker.kind, 1) * (kit.unit / _USUAL_UNIT if is_at_door else eye_height / _USUAL_EYE)
    scale = size, size, size
    if marker.kind in CLOSING_KINDS and marker.width and marker.height:
        width, _, height = np.ptp(bounds(model.model), axis=0).tolist()
        scale = marker.width / width, size, marker.height / height
    is_guide = is_figure or marker.kind == "one-way"
    # Figures and the arrow face +X, and props -Y.
    return Appearance(None, model, 0 if is_guide else 90, scale, is_guide)
