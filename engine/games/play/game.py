"""One play of a level: the body, and what happens to it at keys, doors, links, hazards and the goal."""

import cmath
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...meshes.nearby import NearbyTriangles
from ...model.labels import Key, Lock
from ...words import figure, listed
from ..assembly import Actor, Assembly, geometry_of
from ..gates import Gate, gates_of
from ..hazards import hazards_of
from ..player import Player
from ..vocabulary import KEY_KINDS, key_of
from .body import Body, Surroundings, overlap
from .inventory import Inventory
from .recording import Recording
from .starting import starting_place

# In heights of the player.
_ARMS_REACH = 0.55
_LINK_REACH = 0.35
_BOTTOMLESS = 6
_FALL_SLACK = 0.02
_LONGEST_STEP = 0.1
"""Seconds. After a slower frame the player does not lurch."""
_EYE_LAG = 0.07
"""Seconds in which the eye follows the feet up a step."""
_STEEPEST_LOOK = 88


class Controls(NamedTuple):
    forward: float = 0.0
    right: float = 0.0
    is_running: bool = False
    is_jumping: bool = False


class Happening(NamedTuple):
    text: str
    gone: tuple[Actor, ...] = ()
    """What is no longer to be seen."""


class Game:
    def __init__(self, assembly: Assembly, player: Player, pointer: Floats | None = None) -> None:
        """Without a start marker, the player begins near the `pointer` if there is one."""
        modelled = assembly.solids()
        if not len(modelled.placed):
            raise InputError("The level has no solid faces; choose meshes that do.")
        solids = NearbyTriangles(modelled)
        self.gates = gates_of(assembly.actors, solids, player)
        if leaves := [part for gate in self.gates if not gate.is_barrier for part in gate.leaves]:
            solids = NearbyTriangles(
                geometry_of((part.asset.solid, part.matrix) for part in (*assembly.parts, *leaves))
            )
        self.assembly = assembly
        self.player = player
        self._surroundings = Surroundings(solids, player)
        self.start, self.heading = starting_place(assembly, self._surroundings, player, pointer)
        self.pitch = 0.0
        self.body = Body(self._surroundings, player, self.start)
        self.inventory = Inventory()
        self.opened: set[Gate] = set()
        self.taken: set[Actor] = set()
        self.recording = Recording(assembly.name)
        self.seconds = 0.0

        self._eye_level = float(self.start[2])
        self._bottom = solids.bounds[0, 2] - _BOTTOMLESS * player.height
        self._hazards = hazards_of(assembly)
        self._things = assembly.of_kind(*KEY_KINDS, "pickup", "goal")
        self._thing_places = np.reshape([actor.marker.position for actor in self._things], (-1, 3))
        self._barriers = [gate for gate in self.gates if gate.is_barrier]
        self._sills = np.reshape([gate.position for gate in self._barriers], (-1, 3))
        self._half_widths = np.array([max(gate.width, gate.hatch_length) / 2 for gate in self._barriers])
        self.links = list(_links_of(assembly))
        self._link_places = np.reshape([entry.marker.position for entry, *_ in self.links], (-1, 3))
        self._is_on_a_link = False
        self._record(is_forced=True)

    @property
    def eye(self) -> Floats:
        return np.append(self.body.feet[:2], self._eye_level + self.player.eye_height)

    def turn(self, left: float, up: float) -> None:
        """In degrees."""
        self.heading += left
        self.pitch = min(max(self.pitch + up, -_STEEPEST_LOOK), _STEEPEST_LOOK)

    def step(self, controls: Controls, seconds: float) -> list[Happening]:
        if self.recording.is_finished:
            return []
        seconds = min(seconds, _LONGEST_STEP)
        self.seconds += seconds
        way = complex(controls.forward, -controls.right) * cmath.exp(1j * math.radians(self.heading))
        if controls.is_jumping:
            self.body.jump()
        happenings: list[Happening] = []
        doors = self._shut_doors(way, happenings)
        self.body.move(way / max(abs(way), 1) * self.body.speed(controls.is_running), seconds, doors)
        self._eye_level += (self.body.feet[2] - self._eye_level) * min(seconds / _EYE_LAG, 1)
        self._record()
        return [*happenings, *self._take_things(), *self._use_links(), *self._perish()]

    def _shut_doors(self, way: complex, happenings: list[Happening]) -> np.ndarray:
        """(N, 2): the doors nearby that stay shut, in plan. Those that the player walks up to and can open, open."""
        player, feet, walls = self.player, self.body.feet, list[Any]()
        is_near = np.linalg.norm(self._sills - feet, axis=1) < self._half_widths + 2 * player.height
        for gate in (self._barriers[number] for number in np.flatnonzero(is_near)):
            along, across, up = gate.local(feet).tolist()
            if not -player.height < up < gate.height + bool(gate.hatch_length) * player.height:
                continue
            lock = gate.locks[int(gate.sides(feet))]
            if gate.hatch_length:
                walls += self._hatch_rim(gate, lock, way, happenings)
                continue
            facing = complex(*gate.matrix[:2, 0]) * (-1 if along > 0 else 1)
            is_at_hand = abs(along) < _ARMS_REACH * player.height and abs(across) < gate.width / 2
            # One who only brushes past a lock does not spend a key on it.
            if is_at_hand and (way * facing.conjugate()).real > abs(way) / 2:
                happenings += self._try(gate, lock)
            if not self.is_passable(gate, lock) or gate not in self.opened:
                half = 1j * facing * (gate.width / 2 + player.radius)
                walls.append([complex(*gate.position[:2]) - half, complex(*gate.position[:2]) + half])
        return np.reshape(walls, (-1, 2)).astype(complex)

    def _hatch_rim(self, gate: Gate, lock: Lock | None, way: complex, happenings: list[Happening]) -> list[Any]:
        """A shut hatch is fenced off. It opens for one who walks up to it."""
        along, across, _ = gate.local(self.body.feet).tolist()
        outside = max(abs(along) - gate.hatch_length / 2, abs(across) - gate.width / 2)
        toward = complex(*(gate.position - self.body.feet)[:2])
        if outside < _ARMS_REACH * self.player.height and (way * toward.conjugate()).real > abs(way * toward) / 2:
            happenings += self._try(gate, lock)
        if gate in self.opened and self.is_passable(gate, lock):
            return []
        corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) / 2
        rim = (corners.real * gate.hatch_length + 1j * corners.imag * gate.width) * complex(*gate.matrix[:2, 0])
        return list(complex(*gate.position[:2]) + np.column_stack([rim, np.roll(rim, 1)]))

    def is_passable(self, door: Gate | Actor, lock: Lock | None) -> bool:
        """Without spending anything."""
        return (
            lock is not None and not self.inventory.costs_a_key(lock, door) and not self.inventory.lacking(lock, door)
        )

    def _try(self, gate: Gate, lock: Lock | None) -> list[Happening]:
        if lock is None:
            return [Happening("This is a one-way door; it opens from the other side")]
        if lacking := self.inventory.lacking(lock, gate):
            return [Happening(f"Locked: it takes {listed(_wanted(key) for key in lacking)}")]
        if gate in self.opened and self.is_passable(gate, lock):
            return []
        self.inventory.unlock(lock, gate)
        self.opened.add(gate)
        text = "Bombed the cracked wall" if lock.is_walled else ""
        return [Happening(f"Opened with {listed(map(_wanted, lock.keys))}" if lock.keys else text, gate.actors)]

    def _within(self, places: Floats, reach: float) -> list[int]:
        """Those of (N, 3) markers that are this near in plan, and between the floor and the player's raised hand."""
        offsets = (places - self.body.feet) / self.player.height
        is_level = (offsets[:, 2] > -0.5) & (offsets[:, 2] < 1.2)
        return np.flatnonzero((np.hypot(offsets[:, 0], offsets[:, 1]) < reach) & is_level).tolist()

    def _take_things(self) -> Iterator[Happening]:
        for number in self._within(self._thing_places, _ARMS_REACH):
            actor = self._things[number]
            if actor in self.taken or self._is_walled_off(self._thing_places[number]):
                continue
            self.taken.add(actor)
            if actor.marker.kind == "goal":
                self.recording.is_finished = True
                self._record(is_forced=True)
                yield Happening("You have reached the goal")
            elif actor.marker.kind == "pickup":
                yield Happening(f"Took {actor.marker.name}", (actor,))
            else:
                key = key_of(actor.marker)
                self.inventory.keys[key] += 1
                verb = "Pulled" if key.kind == "switch" else "Took"
                yield Happening(f"{verb} {_wanted(key)}", (actor,) * (key.kind != "switch"))

    def _is_walled_off(self, place: Floats) -> bool:
        """Whether something stands in the way at eye height."""
        eye = self.eye
        walls = self._surroundings.walls(self.body.feet + np.array([0, 0, self.player.eye_height / 2]), reach=4)
        middles = complex(*eye[:2]) + complex(*(place - eye)[:2]) * np.linspace(0.1, 0.9, 9)
        return any(overlap(one, walls, _ARMS_REACH * self.player.height / 18)[0] for one in middles.tolist())

    def _use_links(self) -> Iterator[Happening]:
        """One must step off a link before it works again, or a two-way one would send the player to and fro."""
        near = [self.links[number] for number in self._within(self._link_places, _LINK_REACH)]
        was_on_a_link, self._is_on_a_link = self._is_on_a_link, bool(near)
        for _, exit_, link, lock in () if was_on_a_link else near[:1]:
            if lacking := self.inventory.lacking(lock, link):
                yield Happening(f"Locked: it takes {listed(_wanted(key) for key in lacking)}")
                return
            self.inventory.unlock(lock, link)
            self._put_at(np.array(exit_.marker.position))

    def _perish(self) -> Iterator[Happening]:
        feet = self.body.feet
        hazard = next((one for one in self._hazards if one.holds(feet[None], self.player)[0]), None)
        if hazard or feet[2] < self._bottom:
            self._put_at(self.start)
            yield Happening(f"Killed by {hazard.name}; back to the start" if hazard else "Fell out of the level")
        # A walker has no safe drop to go by, and is let fall.
        elif (
            not self.player.only_walks
            and (fall := self.body.deepest_fall) > self.player.safe_fall + _FALL_SLACK * self.player.height
        ):
            self._put_at(self.start)
            yield Happening(
                f"Fell {fall:.1f} m, and the safe drop is {figure(self.player.safe_fall)} m; back to the start"
            )

    def _put_at(self, feet: Floats) -> None:
        self._record(is_forced=True)
        self.body = Body(self._surroundings, self.player, feet)
        self._eye_level = float(feet[2])
        self._record(is_forced=True)

    def _record(self, is_forced: bool = False) -> None:
        self.recording.add(self.seconds, self.body.feet, self.heading, self.pitch, is_forced)


class LinkWay(NamedTuple):
    entry: Actor
    exit: Actor
    link: Actor
    lock: Lock


def _links_of(assembly: Assembly) -> Iterator[LinkWay]:
    named = {actor.marker.name: actor for actor in reversed(assembly.actors)}
    for link in assembly.of_kind("link"):
        if other := named.get(link.marker.to or ""):
            for ends, lock in zip(((link, other), (other, link)), link.locks, strict=True):
                if lock is not None:
                    yield LinkWay(*ends, link, lock)


def _wanted(key: Key) -> str:
    return "a small key" if key.kind == "key" else key.definite
