"""The kinds of thing that stand on a terrain, the layers of its material, and what an artist can choose of them."""

from dataclasses import dataclass, field
from typing import Any

from ...settings import Settings, setting

ASSETS_FILE = "assets.toml"
PAINT_PREFIX = "paint_"
UNPAINTED = 128
"""In a slot's painted mask, black is none, white is full, and this grey is what the world's regions give."""
MASK_GAMMA = 2.2
"""Blender holds a painted mask as light, in which the grey that one sees as halfway is far darker."""
LAYERS = ("grass", "soil", "sand", "scree", "rock", "snow", "road")
"""From the bottom up. Each covers those before it."""
LAYER_PREFIX = "layer_"
EYE_HEIGHT = 1.7
SUN_HEADING = 235.0
SUN_HEIGHT = 36.0
"""Where the sun stands: in degrees from +X, and above the horizon."""
CLUMP_EDGE = 0.25
"""The share of the clumping noise over which a clump thins out."""


@dataclass(frozen=True, kw_only=True)
class SlotSettings(Settings):
    density: float = setting(
        1.0, "Density", "How many there are, as a multiple of what the world's regions ask for", minimum=0, maximum=20
    )
    size: tuple[float, ...] = setting(
        (0.85, 1.15),
        "Size",
        "The least and greatest size, as multiples of each model's own",
        parts=("Min", "Max"),
        minimum=0.01,
        maximum=100,
    )
    slope: float = setting(38.0, "Slope", "The steepest ground that they stand on, in degrees", minimum=0, maximum=90)
    clumping: float = setting(
        0.6, "Clumping", "From evenly spread to tight groups. Houses gather round the square", minimum=0, maximum=1
    )


@dataclass(frozen=True)
class ScenerySlot:
    description: str
    words: tuple[str, ...]
    """In the name of a file or a folder, these say that it belongs here."""
    defaults: dict[str, Any] = field(default_factory=dict)
    is_building: bool = False

    @property
    def settings(self) -> SlotSettings:
        return SlotSettings(**self.defaults)


_BUILT = {"size": (1.0, 1.0), "slope": 12.0, "clumping": 0.0}
SLOTS = {
    "trees": ScenerySlot(
        "Woods and copses. Models that come later by name grow higher up",
        ("tree", "pine", "fir", "spruce", "oak", "birch", "willow"),
        {"clumping": 0.8},
    ),
    "palms": ScenerySlot("On islets and in oases", ("palm", "cactus", "cacti")),
    "bushes": ScenerySlot("Around woods and towns", ("bush", "shrub", "hedge", "fern", "plant")),
    "grass": ScenerySlot(
        "Tufts and flowers, near roads, towns and views", ("grass", "flower", "tuft"), {"clumping": 0.4}
    ),
    "rocks": ScenerySlot("Stones and boulders", ("rock", "stone", "boulder"), {"slope": 48.0, "clumping": 0.8}),
    "houses": ScenerySlot(
        "Along the streets. Each faces -Y, as Blender's front view sees it",
        ("house", "hut", "cottage", "cabin", "inn", "shop", "barn", "tent", "building"),
        _BUILT | {"density": 0.85, "clumping": 0.7},
        is_building=True,
    ),
    "landmarks": ScenerySlot(
        "One on each town's square", ("landmark", "tower", "church", "chapel", "temple", "hall"), _BUILT, True
    ),
    "keeps": ScenerySlot("One inside each castle's walls", ("keep", "castle", "fort"), _BUILT, True),
    "props": ScenerySlot(
        "On squares and beside streets",
        ("prop", "well", "stall", "barrel", "crate", "cart", "lamp", "bench", "fence"),
        _BUILT,
        is_building=True,
    ),
}
"""A .blend stores a slot by its place here, so a new one goes last."""
