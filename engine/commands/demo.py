"""`levelsmith demo`: each tool on a bundled sample."""

from ..templates import templates
from .job import Request


def demo_requests(seed: int, preview: bool, for_scene: bool) -> dict[str, Request]:
    """The runs, by the folder that each goes in."""
    museum = templates()["museum"].settings | {"walls": True}
    runs = {
        ".": ("tour", "museum", museum),
        "terrain": ("terrain", "archipelago", {"scatter": True}),
        "dungeon": ("dungeon", "stronghold", {}),
        "story": ("story", "quest", {}),
        "level": ("level", "random", {"rooms": 8, "locks": 2}),
    }
    return {name: Request(*run, seed, preview, for_scene, blend=for_scene) for name, run in runs.items()}
