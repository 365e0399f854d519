"""Where the player begins, in a level that may have no start marker."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...meshes.cutting import normals_of
from ...model.geometry import transformed
from ...model.transforms import heading_of
from ...words import figure
from ..assembly import Assembly
from ..player import Player
from .body import Surroundings, overlap

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_TRIES = 150
_LEVELS_TRIED = 5


def starting_place(
    assembly: Assembly, surroundings: Surroundings, player: Player, pointer: Floats | None
) -> tuple[Floats, float]:
    """The feet and the heading: at the start marker, the `pointer`, the first room or a main floor, in that order."""
    if starts := assembly.of_kind("start"):
        marker = starts[0].marker
        if (feet := _standing_near(np.array(marker.position), surroundings, player)) is None:
            raise InputError(
                f'There is no room to stand near "{marker.name}"; put it on a clear floor. {_size(player)}'
            )
        return feet, marker.heading
    rooms = sorted(assembly.rooms, key=lambda room: not room.contents)
    nearby = [] if pointer is None else [(pointer, 0.0)]
    nearby += [(room.matrix[:3, 3], heading_of(room.matrix)) for room in rooms[:1]]
    for place, heading in nearby:
        if (feet := _standing_near(place, surroundings, player)) is not None:
            return feet, heading
    for place in _on_main_floors(assembly, player):
        if (feet := _standing_at(place, surroundings, player)) is not None:
            return feet, 90.0
    raise InputError(f"No place to stand was found; put the 3D cursor on the level's floor. {_size(player)}")


def _size(player: Player) -> str:
    return f"The player is {figure(2 * player.radius)} m wide and {figure(player.height)} m tall."


def _standing_at(place: Floats, surroundings: Surroundings, player: Player) -> Floats | None:
    floor = surroundings.floor(place, player.height)
    if floor is None:
        return None
    feet = np.append(place[:2], floor)
    is_clear = not overlap(complex(*feet[:2]), surroundings.walls(feet), player.radius)[0]
    return feet if is_clear and surroundings.has_headroom(feet) else None


def _standing_near(place: Floats, surroundings: Surroundings, player: Player) -> Floats | None:
    """Places are tried along a spiral, as the seeds of a sunflower lie."""
    turns = np.arange(_TRIES)
    offsets = 0.8 * player.radius * np.sqrt(turns) * np.exp(1j * _GOLDEN_ANGLE * turns)
    places = place + np.column_stack([offsets.real, offsets.imag, 0 * turns])
    return next((feet for one in places if (feet := _standing_at(one, surroundings, player)) is not None), None)


def _on_main_floors(assembly: Assembly, player: Player) -> Iterator[Floats]:
    """The middles of the largest flat faces, at the few heights that have the most floor, from the lowest up."""
    triangles = np.concatenate([transformed(part.asset.solid, part.matrix) for part in assembly.parts])
    normals = normals_of(triangles)
    is_flat = normals[:, 2] > 0.9 * np.linalg.norm(normals, axis=1)
    # Faces may be flipped, but the underside of a floor faces down too.
    is_flat = is_flat if is_flat.any() else np.abs(normals[:, 2]) > 0.9 * np.linalg.norm(normals, axis=1)
    middles, areas = triangles[is_flat].mean(axis=1), np.abs(normals[is_flat, 2])
    _, levels = np.unique((middles[:, 2] / player.height * 8).round(), return_inverse=True)
    totals = np.bincount(levels, areas)
    main = np.argsort(-totals)[:_LEVELS_TRIED]
    for level in sorted(main, key=lambda one: (totals[one] < totals.max() / 4, one)):
        faces = np.flatnonzero(levels == level)
        yield from middles[faces[np.argsort(-areas[faces])[: _TRIES // _LEVELS_TRIED]]]
