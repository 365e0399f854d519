"""A design drawn as a mesh: each vertex is a room, each edge a passage, and each vertex group a label."""

from typing import Any

from ...engine.dungeons.graphs.assembling import assemble
from ...engine.errors import InputError
from ...engine.model.design import MAX_ROOMS, Design, RoomId
from ...engine.model.labels import LOCK_WORDS
from ..scene.objects import matrix_of


def drawn_design(drawing: Any) -> Design:
    """A group that is named as a lock labels each edge that has both ends in it. The others label their rooms."""
    mesh, matrix = drawing.data, matrix_of(drawing)
    if len(mesh.vertices) > MAX_ROOMS:
        raise InputError(f"{drawing.name} has {len(mesh.vertices):,} vertices, past the limit of {MAX_ROOMS:,} rooms.")
    groups = [
        [drawing.vertex_groups[one.group].name for one in vertex.groups if one.weight] for vertex in mesh.vertices
    ]
    # Blender numbers a second group of one name.
    locks = {group.name: LOCK_WORDS.get(group.name.lower().partition(".")[0]) for group in drawing.vertex_groups}
    rooms: dict[RoomId, Any] = {
        vertex.index: {"position": tuple((matrix @ vertex.co).xy), "label": [name for name in own if not locks[name]]}
        for vertex, own in zip(mesh.vertices, groups, strict=True)
    }
    passages = [
        (first, second, {"label": [locks[name] for name in groups[first] if locks[name] and name in groups[second]]})
        for first, second in (edge.vertices for edge in mesh.edges)
    ]
    return assemble(rooms, passages, directed=False)


def renumbered(earlier: list[list[float]], drawing: Any) -> dict[str, str]:
    """The present id of each room of a drawn graph, whose vertices Blender renumbers when one is deleted."""
    now = {tuple(place): str(number) for number, place in enumerate(vertex_places(drawing))}
    unmoved = {str(number): now[tuple(place)] for number, place in enumerate(earlier) if tuple(place) in now}
    if all(old == new for old, new in unmoved.items()):
        return {str(number): str(number) for number in range(len(drawing.data.vertices))}
    return unmoved


def vertex_places(drawing: Any) -> list[list[float]]:
    return [list(vertex.co) for vertex in drawing.data.vertices]
