"""`levelsmith demo`: the bundled plan, traced and toured."""

from ..templates import templates
from .job import Request


def demo_request(seed: int, preview: bool, for_scene: bool) -> Request:
    settings = templates()["museum"].settings | {"walls": True}
    return Request("tour", "museum", settings, seed, preview, for_scene)
