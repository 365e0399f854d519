"""`levelsmith demo`: each tool on a bundled sample."""

from ..templates import templates
from .job import Request


def demo_requests(seed: int, preview: bool, for_scene: bool) -> dict[str, Request]:
    """The runs, by the folder that each goes in."""
    museum = templates()["museum"].settings | {"walls": True}
    return {
        ".": Request("tour", "museum", museum, seed, preview, for_scene),
        "terrain": Request("terrain", "archipelago", {"scatter": True}, seed, preview, for_scene),
        "dungeon": Request("dungeon", "stronghold", {}, seed, preview, for_scene),
        "story": Request("story", "quest", {}, seed, preview, for_scene),
    }
