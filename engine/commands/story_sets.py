"""The real level in which a story is staged: the artist's meshes, or a dungeon that was built before."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..maps.geometry.settings import FloorSettings
from ..notes import Note
from ..progress import Progress
from ..stories.boards.model import Art
from ..stories.pddl.model import doors_among
from ..stories.pictures.site import StorySite
from ..stories.rooms.names import numbered_room, pddl_name
from ..words import listed

if TYPE_CHECKING:
    from ..model.layout import Layout
    from ..stories.telling.inquiry import Inquiry

_MOST_NAMED = 6


def site_of(inquiry: "Inquiry", own_set: str, folder: Path, progress: Progress) -> tuple[StorySite | None, list[Note]]:
    """With a note on each place that it lacks."""
    board, roles = inquiry.casting.board, inquiry.casting.roles
    art = Art(gltf=str(Path(own_set).resolve())) if own_set else board.set
    if not art.gltf and not board.site:
        return None, []
    places = [name for name in roles.level.objects if roles.kind(name) == "place"]
    scenes = inquiry.scenes(inquiry.story)
    visited = {scene.names["place"] for scene in scenes} - {""}
    if not art.gltf:
        return StorySite.read(Path(board.site)), []
    pairs = set(doors_among(roles.level.facts))
    pairs |= {(scene.names["origin"], scene.names["place"]) for scene in scenes if scene.is_travel}
    site = _site_in(art, places, sorted({(min(pair), max(pair)) for pair in pairs}), visited, folder, progress)
    lacking = [inquiry.casting.wording.tag(place) for place in sorted(visited - site.sets.keys())]
    text = f"The set has no room called {listed(lacking[:_MOST_NAMED])}, so bundled sets stand in; add room markers."
    return site, [Note("rooms-not-in-set", text)] if lacking else []


def _site_in(
    art: Art, places: list[str], pairs: list[tuple[str, str]], visited: set[str], folder: Path, progress: Progress
) -> StorySite:
    from ..games.from_nodes import assembly_of
    from ..games.story_site import site_in
    from ..meshes.formats import is_mesh_file
    from ..meshes.loading import load_meshes
    from .stored import dungeon_in, is_result

    path, advice = Path(art.gltf), "choose a glTF file with room markers, or the folder of a dungeon or a level"
    if is_result(path):
        return _site_in_dungeon(dungeon_in(path, advice).layout, places, visited, folder, progress)
    if not is_mesh_file(path):
        raise InputError(f"{path.name} is no set; {advice}.")
    return site_in(assembly_of(path.stem, load_meshes(path).nodes), art, places, pairs, progress)


def _site_in_dungeon(
    layout: "Layout", places: list[str], visited: set[str], folder: Path, progress: Progress
) -> StorySite:
    from ..dungeons.geometry import geometry_of
    from ..levels import stages
    from ..levels.story.scenery import Scenery

    names = []
    for number, room in enumerate(layout.design.rooms):
        own = (pddl_name(room.name), pddl_name(str(room.id)))
        names.append(next((name for name in own if name in places and name not in names), f"?{numbered_room(number)}"))
    if not visited:
        raise InputError("No step of this story is known to be in any place, so it has no use for a set.")
    if visited.isdisjoint(names):
        raise InputError(
            f"The dungeon has no room called {listed(sorted(visited)[:3])}; name its rooms as the story's."
        )
    survey = stages.survey_layout(layout, geometry_of(layout), FloorSettings(), None, progress=progress)
    site = Scenery(layout, survey.rooms).site(names, visited, folder).within(folder)
    return dataclasses.replace(site, spots={})
