"""The whole of an audit, from a level to its result."""

import dataclasses
import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Mask, vector
from ..games.assembly import Actor, Assembly
from ..games.moving.graph import WayGraph
from ..games.moving.mobility import Mobility
from ..games.moving.starting import explored
from ..games.player import Player
from ..maps.storeys import StoreyCuts
from ..meshes.rays import UP
from ..notes import Note
from ..progress import Progress, portion, silent
from ..words import figure, plural, quoted
from . import floors
from .accepting import id_of, with_acceptance
from .access import NO_ROOM, Access
from .chokes import choke_points
from .markers import MOST_ROUTES, marker_faults, marker_reaches, standing_places
from .misses import MissFinder
from .progression import Progression
from .result import MEASURES, AuditFinding, AuditResult, FindingKind, MarkerReach, Pit, Skip
from .roaming import Roaming
from .sight import answer, questions_in, sightings_of
from .wording import square_metres

NO_FINDING = -1


@dataclass(frozen=True)
class Audit:
    """All but `result` is for drawing it. Each array has an entry for each waypoint."""

    result: AuditResult
    mobility: Mobility
    is_reached: Mask
    is_drawn: Mask
    finding_of: Ints
    """The pit or the place out of reach that it is in, as a number among the findings."""
    exposures: Floats
    storeys: StoreyCuts


def audit_level(
    assembly: Assembly,
    player: Player,
    cell: float | None = None,
    accepted: Sequence[str] = (),
    sees: str = "",
    progress: Progress = silent,
) -> Audit:
    eyes = {one.marker.name: one.marker.position + player.eye_height * UP for one in reversed(assembly.actors)}
    questions = questions_in(sees, eyes)
    mobility, start, notes = explored(assembly, player, cell, None, portion(progress, 0, 0.6))
    progress(0.6, "Trying the keys and doors")
    access = Access(WayGraph(mobility), start)
    roaming = Roaming(access.design)
    is_entered = access.is_entered[mobility.waypoints.zones]
    is_reached = _with_doorways(access, access.waypoints_in(roaming.reached))

    sightings = sightings_of(mobility, is_reached, portion(progress, 0.62, 0.7))
    places = standing_places(access, assembly.actors)
    markers = marker_reaches(access, roaming, places, sightings.exposures, portion(progress, 0.7, 0.85))
    goals = [one for one in markers if one.kind == "goal"]
    finishable = any(one.reached for one in goals) if goals else None

    progress(0.85, "Looking for pits and skipped locks")
    misses = MissFinder(mobility)
    stranded = [
        (actor.marker.name, int(spots[0]))
        for actor, spots in places.items()
        if len(spots) and not access.rooms_of(spots) and actor.marker.kind != "socket"
    ]
    on_floors = list(floors.pits_of(access, roaming, misses)) if roaming.is_exhaustive else []
    on_floors += floors.out_of_reach(access, is_entered, stranded, misses)
    progression = Progression(is_exhaustive=roaming.is_exhaustive)
    progression.add_skips(access, roaming)
    progression.add_lockouts(access, roaming)
    if finishable:
        progression.add_traps(access, roaming.reached - roaming.safe)

    progress(0.95, "Looking for choke points")
    findings = [
        *(one.finding for one in on_floors),
        *progression.findings,
        *floors.ways_out(mobility, is_reached),
        *marker_faults(access, assembly.actors, places),
        *choke_points(access, is_reached, _named_waypoints(mobility, places)),
        *sightings.lines,
    ]
    if finishable is False:
        findings.append(_unfinishable(goals, player, roaming.is_exhaustive))
    order = sorted(range(len(findings)), key=lambda one: typing.get_args(FindingKind).index(findings[one].kind))
    findings = [dataclasses.replace(findings[one], id=id_of(findings[one])) for one in order]
    findings = with_acceptance(findings, accepted, player.height)
    finding_of = np.full(len(is_reached), NO_FINDING)
    for number, one in enumerate(on_floors):
        finding_of[one.waypoints] = order.index(number)

    is_drawn = is_entered | (finding_of != NO_FINDING)
    spacing = mobility.waypoints.tile * mobility.space.cell
    storeys = StoreyCuts(mobility.waypoints.points[is_drawn], mobility.areas[is_drawn], spacing, player.height)
    area = float(mobility.areas[is_reached].sum())
    result = AuditResult(
        summary=summary_of(markers, finishable, findings, area),
        notes=[*notes, *_notes(player, markers, findings, progression.is_exhaustive)],
        markers=markers,
        finishable=finishable,
        skips=[
            Skip(one.subject or "", one.route, one.moves or [])
            for one in findings
            if one.kind == "skip" and one.route is not None
        ],
        pits=[Pit(one.position, one.area or 0) for one in findings if one.kind == "pit"],
        findings=findings,
        player=dataclasses.asdict(player),
        start=vector(mobility.stances.points(np.array([start]))[0]),
        cell=round(mobility.space.cell, 6),
        reached_area=round(area, 1),
        storeys=[round(height, 2) for height in storeys.heights],
        sight_spacing=sightings.spacing,
        sees=[answer(mobility.rays, *question) for question in questions],
    )
    return Audit(result, mobility, is_reached, is_drawn, finding_of, sightings.exposures, storeys)


def summary_of(
    markers: list[MarkerReach], finishable: bool | None, findings: list[AuditFinding], area: float
) -> list[str]:
    verdict = {None: [], True: ["Can be finished"], False: ["CANNOT be finished"]}[finishable]
    reached = (
        [f"{sum(one.reached for one in markers):,} of {plural(len(markers), 'marker')} reached"] if markers else []
    )
    faults = [one for one in findings if one.kind not in MEASURES]
    count = plural(len(faults), "finding") if faults else "No faults found"
    if accepted := sum(one.accepted for one in faults):
        count += f", {accepted:,} accepted"
    return [*verdict, *reached, f"{square_metres(area)} of floor reached", count]


def _with_doorways(access: Access, is_reached: Mask) -> Mask:
    """With the floor in each door that has been come to."""
    graph, waypoints = access.graph, access.graph.mobility.waypoints
    doorways = waypoints.zones[graph.heads[is_reached[graph.tails]]]
    return is_reached | np.isin(waypoints.zones, doorways[access.rooms[doorways] == NO_ROOM])


def _named_waypoints(mobility: Mobility, places: dict[Actor, Ints]) -> list[tuple[str, int]]:
    """Of the markers worth naming, with goals and keys first."""
    kinds = ("goal", "boss-key", "key", "item", "switch", "boss", "pickup")
    named = sorted((one for one in places if one.marker.kind in kinds), key=lambda one: kinds.index(one.marker.kind))
    return [(one.marker.name, int(mobility.waypoints.of[places[one][0]])) for one in named if len(places[one])]


def _unfinishable(goals: list[MarkerReach], player: Player, is_exhaustive: bool) -> AuditFinding:
    text = f"No way leads to {quoted(goal.name for goal in goals)}. The findings below say what is in the way."
    return AuditFinding(
        kind="unfinishable",
        title="The level cannot be finished" if is_exhaustive else "No way to finish the level was found",
        text=text,
        position=goals[0].position,
        size=3 * player.height,
        subject=goals[0].name,
    )


def _notes(
    player: Player, markers: list[MarkerReach], findings: list[AuditFinding], is_exhaustive: bool
) -> Iterator[Note]:
    if player.only_walks and any(one.miss and one.miss.cause in ("ledge", "gap", "drop") for one in findings):
        yield Note("walker", "This player only walks. If yours jumps, choose a shooter or a platformer (--player).")
    if not is_exhaustive:
        text = "The keys and doors allow too many orders to try all, so a pit, a trap, a skip or a way may be missing."
        yield Note("not-exhaustive", text)
    if sum(one.reached for one in markers) > MOST_ROUTES:
        yield Note("many-markers", f"Routes are given for {figure(MOST_ROUTES)} markers, goals and keys first.")
    for kind, noun in (("out-of-reach", "places out of reach"), ("way-out", "ways out of the world")):
        if sum(one.kind == kind for one in findings) >= floors.MOST_OF_A_KIND:
            yield Note("many-findings", f"Only the {floors.MOST_OF_A_KIND} largest {noun} are listed.")
