"""What an export has to tell the artist about the level as a game will have it."""

from collections.abc import Iterator, Sequence

from ..errors import NoSolutionError
from ..levels.locks.proving import Unfinishable
from ..model.layout import Layout
from ..model.markers import DOOR_KINDS
from ..notes import Note
from ..words import figure, plural, quoted
from .assembly import Actor
from .gates import Gate
from .navigation.navmesh import Navmesh
from .navigation.zones import Zones
from .player import Player
from .vocabulary import about_labels

NO_START = Note(
    "no-start", "The level has no start marker, so one was put on its main floor. Add one where the player begins."
)


def unfinished(error: NoSolutionError, player: Player) -> tuple[bool | None, Note]:
    """Whether it can be finished, and why not. A search that gave up does not know."""
    if not isinstance(error, Unfinishable):
        return None, Note("not-proved", "The level has too many keys and doors to prove that it can be finished.")
    advice = "If the player jumps, say so under Moves (--player)." if player.only_walks else "An audit shows where."
    text = f"On the navmesh, the level cannot be finished: {error.fault.message} {advice}"
    return False, Note("unfinishable", text)


def no_floor(player: Player) -> Note:
    size = f"{figure(2 * player.radius)} m wide and {figure(player.height)} m tall"
    return Note("no-navmesh", f"There is no navmesh, since a player {size} can stand nowhere; check the level's scale.")


def about_markers(actors: Sequence[Actor], zones: Zones) -> Iterator[Note]:
    standing = [actor for actor in actors if actor.marker.kind not in (*DOOR_KINDS, "hazard", "socket")]
    if adrift := [actor.marker.name for actor in standing if actor not in zones.spots]:
        yield Note("off-the-floor", f"The player cannot stand near {quoted(adrift)}; put each marker on a clear floor.")
    yield from about_labels(actors)
    names = {actor.marker.name for actor in actors}
    far_ends = {actor.marker.to for actor in actors}
    links = [one.marker for one in actors if one.marker.kind == "link"]
    if broken := [link.name for link in links if link.to not in names and (link.to or link.name not in far_ends)]:
        yield Note("broken-link", f"{quoted(broken)} must name the object that it leads to, in its property `to`.")
    if starts := [actor.marker.name for actor in actors if actor.marker.kind == "start"][1:]:
        yield Note(
            "several-starts", f"The route through the level begins at the first start marker, not at {quoted(starts)}."
        )
    if empty := [actor.marker.name for actor in actors if actor.marker.kind == "hazard" and not actor.model]:
        yield Note("empty-hazard", f"A hazard needs a mesh for its volume, and {quoted(empty)} has none.")


def about_gates(gates: Sequence[Gate], zones: Zones, navmesh: Navmesh) -> Iterator[Note]:
    locks = [number for number, gate in enumerate(gates) if gate.kind != "door" or None in gate.locks]
    if bypassed := [gates[number].name for number in locks if number in zones.bypassed]:
        text = f"The player can walk around {quoted(bypassed)} with every door shut; close the gap beside it."
        yield Note("walk-around", text)
    on_the_floor = {*navmesh.gates.tolist(), *(number for number, gate in enumerate(gates) if gate.hatch_length)}
    if adrift := [gates[one].name for one in locks if one not in on_the_floor and gates[one].edge is None]:
        text = f"No floor leads through {quoted(adrift)}; put each door's origin in the middle of its doorway's sill."
        yield Note("off-the-floor", text)


def about_passages(layout: Layout, unwalked: Sequence[int], player: Player) -> Iterator[Note]:
    design = layout.design
    if unwalked:
        pairs = ["–".join(design.rooms[end].name for end in design.doors[door].ends) for door in unwalked]
        text = (
            f"The navmesh does not pass {plural(len(unwalked), 'passage')}: {quoted(pairs, '{}')}. It is made for a "
            f"player {figure(2 * player.radius)} m wide and {figure(player.height)} m tall; "
            "clear the way, or lower the radius or the headroom."
        )
        yield Note("blocked-doorway", text, design.subjects(doors=unwalked))
