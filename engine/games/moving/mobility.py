"""All that a player can do in a level: the floors, and the moves and links between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, Mask, least_of_each, numbered
from ...errors import InputError
from ...meshes.limits import check_count
from ...meshes.rays import Rays
from ...model.geometry import Geometry
from ...model.markers import DOOR_KINDS
from ...networks import components
from ...progress import Progress, portion, silent
from ...words import figure
from ..assembly import Actor, Locks
from ..gates import Gate
from ..hazards import Hazard
from ..navigation.navmesh import NO_GATE
from ..player import Player
from .jumps import JumpFinder, blocks_of
from .ledges import edge_moves
from .moves import HOP, JUMP, Moves, moves
from .obstacles import Obstacles
from .space import BodySpace
from .spots import SpotFinder
from .stances import Stances
from .waypoints import Waypoints


class LinkRide(NamedTuple):
    """One way along one of the artist's links, between two stances."""

    tail: int
    head: int
    link: Actor
    side: int
    """Which of the link's locks holds."""


@dataclass(frozen=True)
class Barrier:
    """A door or a link that is not open to everyone."""

    name: str
    locks: Locks
    position: Floats

    @property
    def is_locked(self) -> bool:
        return any(lock and lock.keys for lock in self.locks)


class Mobility:
    """Moves are looked for only from the floors that `explore` is given, and from those that they lead to."""

    def __init__(
        self,
        solids: Geometry,
        gates: Sequence[Gate],
        hazards: Sequence[Hazard],
        player: Player,
        cell: float | None,
        progress: Progress,
        heeds_every_door: bool = False,
    ) -> None:
        if not len(solids.placed):
            raise InputError("The level has no solid faces; choose meshes that do.")
        check_count("The level", int(solids.sizes.sum()))
        self.player = player
        self.triangles = solids.triangles()
        self.space = BodySpace(self.triangles, player, cell, portion(progress, 0, 0.6))
        progress(0.6, "Finding where the player can stand")
        self.sills = {actor: gate.position for gate in gates for actor in gate.actors}
        self.gates = [
            gate for gate in gates if heeds_every_door or any(lock is None or lock.keys for lock in gate.locks)
        ]
        """A plain door opens for anyone, so it is none of these unless every door is heeded."""
        self.stances = Stances(self.space, Obstacles(self.gates, hazards, player, self.space.cell))
        if not self.stances.is_firm.any():
            size = " × ".join(map(figure, np.ptp(self.triangles, axis=(0, 1))))
            raise InputError(
                f"Nowhere in this level of {size} m is there room to stand; "
                "check its scale, or lower the radius or the headroom."
            )
        progress(0.8, "Finding where the player can stand")
        self.waypoints = Waypoints(self.stances)
        self.rays = Rays(self.triangles)
        self.finder = SpotFinder(self.stances, self.waypoints, self.rays)

        self.spots: dict[Actor, Ints] = {}
        """For each marker, the stances from which it is touched."""
        self.rides: list[LinkRide] = []
        self.moves = moves()
        self.falls = moves()
        """Out of the world."""
        self.is_explored = np.zeros(self.waypoints.zone_count, bool)

    def zones_of(self, stances: Ints) -> Ints:
        return self.waypoints.zones[self.waypoints.of[stances]]

    def place_markers(self, actors: Sequence[Actor]) -> None:
        named = {actor.marker.name: actor for actor in reversed(actors)}
        for actor in actors:
            if actor.marker.kind not in (*DOOR_KINDS, "hazard"):
                find = self.finder.arriving if actor.marker.kind in ("start", "socket") else self.finder.touching
                self.spots[actor] = find(np.array(actor.marker.position))
        for link in actors:
            if link.marker.kind == "link" and (other := named.get(link.marker.to or "")):
                for side, (entry, exit_) in enumerate(((link, other), (other, link))):
                    if link.locks[side] is not None:
                        tails = self.finder.touching(np.array(entry.marker.position)).tolist()
                        heads = self.finder.arriving(np.array(exit_.marker.position)).tolist()
                        self.rides += [LinkRide(tail, head, link, side) for tail in tails for head in heads]

    def explore(self, starts: Ints, progress: Progress) -> None:
        """From the floors of these stances, and of every marker."""
        waypoints = self.waypoints
        found = [self.moves]
        arrivals = np.concatenate([starts, *self.spots.values(), [ride.head for ride in self.rides]]).astype(np.intp)
        while (is_new := self._newly_entered(arrivals)).any():
            done = float(waypoints.counts[self.is_explored[waypoints.zones]].sum() / waypoints.counts.sum())
            progress(done, "Trying jumps and drops")
            self.is_explored |= is_new
            landed, fallen = self.moves_from(is_new, portion(progress, done, done))
            self.falls = np.concatenate([self.falls, fallen])
            found.append(landed)
            arrivals = landed["head"]
        self.moves = np.concatenate(found)

    def moves_from(self, is_source: Mask, progress: Progress = silent) -> tuple[Moves, Moves]:
        """From these zones: the moves that land, and the falls out of the world."""
        edges = np.flatnonzero(self.stances.is_edge)
        tried = edge_moves(self.stances, edges[is_source[self.zones_of(edges)]])
        is_fall = tried["head"] == self.stances.none
        landed = tried[:0] if self.player.only_walks else tried[~is_fall]
        if self.player.jump_distance:
            landed = np.concatenate([landed, self._jumps.jumps_from(is_source, progress)])
        return self._thinned(landed), tried[is_fall]

    @cached_property
    def clearances(self) -> Ints:
        """For each stance that has been explored, how many cells it is from an edge."""
        is_wanted = np.append(self.is_explored[self.waypoints.zones], False)[self.waypoints.of]
        return self.stances.clearances(is_wanted)

    @cached_property
    def areas(self) -> Floats:
        """Of each waypoint, with the strip along its walls where the body's middle cannot be."""
        owners = self.waypoints.of[np.concatenate(self._along_walls)]
        strips = np.bincount(owners, minlength=len(self.waypoints)) * (self.space.radius + 0.5)
        return (self.waypoints.counts + strips) * self.space.cell**2

    @cached_property
    def is_walled(self) -> Mask:
        """For each stance, whether a wall is one step away."""
        is_walled = np.zeros(self.stances.none + 1, bool)
        is_walled[np.concatenate(self._along_walls)] = True
        return is_walled

    @cached_property
    def _along_walls(self) -> list[Ints]:
        """For each side, the stances that have a wall there."""
        space, stances = self.space, self.stances
        found: list[Ints] = []
        for link, offset in zip(stances.links, stances.offsets, strict=True):
            edges = np.flatnonzero(stances.is_firm & (link == stances.none))
            beside, _ = space.at(space.cells[edges] + offset, space.rests[edges] + space.headroom - 1)
            found.append(edges[space.rests[beside] > space.rests[edges] + space.step])
        return found

    @cached_property
    def _jumps(self) -> JumpFinder:
        return JumpFinder(self.stances, self.waypoints)

    @cached_property
    def _walk_groups(self) -> Ints:
        """For each zone, a number shared by those that doors join."""
        return components(self.waypoints.zone_count, *self.waypoints.zones[self.waypoints.pairs])

    def _newly_entered(self, arrivals: Ints) -> Mask:
        return np.isin(self._walk_groups, self._walk_groups[self.zones_of(arrivals)]) & ~self.is_explored

    def _thinned(self, tried: Moves) -> Moves:
        """The easiest move from each block to each floor, through each door and past all."""
        stances = self.stances
        tails, heads = stances.points(tried["tail"]), stances.points(tried["head"])
        # Within one floor, only a drop from one storey to another is a short cut.
        is_elsewhere = self.zones_of(tried["tail"]) != self.zones_of(tried["head"])
        is_wanted = is_elsewhere | (np.abs(tails - heads)[:, 2] > 2 * self.player.step_height)
        effort = np.hypot(*(tails - heads)[:, :2].T) + np.isin(tried["kind"], (JUMP, HOP)) * self.player.height
        # A corner has few links, and little room for error.
        for end in ("tail", "head"):
            effort += (stances.links[:, tried[end]] == stances.none).sum(axis=0).clip(1) * self.player.radius
        tried, effort = tried[is_wanted], effort[is_wanted]
        for end in ("tail", "head"):
            tried["gate"] = np.where(tried["gate"] == NO_GATE, stances.gates[tried[end]], tried["gate"])
        blocks = blocks_of(stances, self.waypoints, tried["tail"])
        return tried[least_of_each(numbered(blocks, self.zones_of(tried["head"]), tried["gate"]), effort)]
