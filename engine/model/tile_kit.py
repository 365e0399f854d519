"""A kit of tiles: floors, walls, doorways, stairs and props, and what each piece is taken for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

TILE_ROLES = {
    "floor": "Is laid in rooms and corridors",
    "ceiling": "Covers rooms and corridors",
    "wall": "Stands on the edge of a cell. Low blocks are stacked",
    "window": "A wall that is used where the design has a window",
    "doorway": "A wall with a way through, an arch, or the block over a way through",
    "door": "Stands in a doorway",
    "corner": "Joins two, three or four walls",
    "pillar": "Stands where walls meet, and in halls",
    "stairs": "Lead to the next floor",
    "wall prop": "Hangs on a wall",
    "floor prop": "Stands on the floor, or on a table if it is small",
    "light": "Gets a lamp",
    "unused": "Is left out",
}
TURNS = (0, 90, 180, 270)
MAX_TILES = 2000


@dataclass(frozen=True)
class TileUse:
    role: str
    turn: int = 0
    """The degrees about Z that make its front face -Y. The front of stairs is their foot."""
    weight: float = 1.0
    """How often it is chosen, against the others of its role. With 0, never."""


@dataclass(frozen=True)
class Tile:
    name: str
    geometry: str
    """The path of its glTF or OBJ file."""
    use: TileUse
    guess: TileUse
    """What it was taken for. Where `use` differs, the artist has corrected it."""
    remark: str = ""
    """Why the guess leaves it out, if it does."""

    @property
    def is_used(self) -> bool:
        return self.use.role != "unused" and self.use.weight > 0


@dataclass(frozen=True)
class TileKit:
    tiles: tuple[Tile, ...]
    scale: float | None = None
    """The artist's own. Otherwise one is found at which the player fits."""
    purposes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What rooms of each purpose get, where the artist has changed that."""

    def of_role(self, role: str) -> list[Tile]:
        """Those that are in use."""
        return [tile for tile in self.tiles if tile.use.role == role and tile.is_used]


@dataclass(frozen=True)
class Fit:
    """What the player needs, in metres."""

    radius: float = 0.3
    headroom: float = 1.8
    step_height: float = 0.45
    slope: float = 50.0

    @property
    def way_width(self) -> float:
        """With some to spare, since a game's navmesh keeps farther from walls than the body does."""
        return 2 * self.radius + 0.22 * self.headroom

    @property
    def way_height(self) -> float:
        return 1.12 * self.headroom

    @property
    def metre(self) -> float:
        """A metre to a person, for a player of any size."""
        return self.headroom / Fit.headroom
