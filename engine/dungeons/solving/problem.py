"""A design, a kit and settings as one constraint problem, refused at once if it plainly has no solution."""

import math
from collections.abc import Iterable
from functools import cache

import networkx as nx

from ...errors import InputError, NoSolutionError
from ...json_files import suggestion
from ...model.design import SIDES, Design, Room
from ...model.kit import Kit, Module
from ...notes import Note
from ...words import plural
from ..settings import DungeonSettings
from .assignment import Assignment
from .corridors.moves import Corridors
from .corridors.routing import Router
from .domains import Domain, Domains
from .effort import Effort
from .masks import supported
from .poses import Kind, Poses, mate
from .site import BuildingSite

# Stands for "as many as it takes". It is also the most that the setting allows.
_UNLIMITED_CHAIN = 1000
CHAIN_TO_GO_ROUND = 12
# A door is on a side if it faces within 45° of it.
_FACING = 0.7


class Problem:
    """All that the searches are given.

    corridors   the pieces for an edge that asks for none in particular
    routers     for each edge, the router over the pieces that it may use; `plain_router` is over the `corridors`
    max_chain   the most pieces between two rooms; with 0, rooms join directly
    can_cross   whether the stairs and the floors let one corridor pass over another
    network     the design's graph
    loop_edges  the edges that lie on a loop
    counts      how often a module may appear, at least and at most, where that is limited
    pinned      what must stay where it is
    wished      the module that a room takes if it can
    notes       what had to be changed about the pins
    """

    def __init__(self, design: Design, kit: Kit, settings: DungeonSettings, effort: Effort, tilt: bool) -> None:
        self.design = design
        self.kit = kit
        self.settings = settings
        self.effort = effort
        self.pinned = Assignment()
        self.wished: dict[int, str] = {}
        self.notes: list[Note] = []
        self.poses = Poses(kit, tilt)
        self.corridors = Corridors(self.poses, self._corridor_modules(names=(), tags=()))
        self.max_chain = self._max_chain()
        asked = {node: room.floor for node, room in enumerate(design.rooms) if room.floor is not None}
        self.site = BuildingSite(self.poses, settings, self.corridors.stair_rise, asked)
        floors = self.site.floors or math.inf
        self.can_cross = bool(self.corridors.stair_rise) and floors > self.corridors.flights_to_cross
        self.plain_router = Router(self.corridors, self.site, effort, self.max_chain)
        self.routers = self._routers()

        self.network: nx.Graph = nx.empty_graph(len(design.rooms))
        self.network.add_edges_from(door.ends for door in design.doors)
        bridges = set(map(frozenset, nx.bridges(self.network)))
        self.loop_edges = {edge for edge, door in enumerate(design.doors) if frozenset(door.ends) not in bridges}
        self.loop_edges |= design.twin_doors

        self._rooms = {module.name: module for module in kit.of_role("room")}
        _check_names(design.counts, self._rooms, "The counts name")
        self.counts = {module: module.count for module in self._rooms.values() if module.count}
        self.counts |= {self._rooms[name]: count for name, count in design.counts.items()}

    def min_count(self, module: Module) -> int:
        return self.counts[module][0] if module in self.counts else 0

    def max_count(self, module: Module) -> float:
        return self.counts[module][1] if module in self.counts else math.inf

    def wants_corridor(self, edge: int) -> bool:
        """An edge that names its modules or tags gets at least one of them."""
        door = self.design.doors[edge]
        return bool(self.max_chain and (door.modules or door.tags))

    def faces_its_side(self, node: int, edge: int, rotation: int) -> bool:
        """False for a way in that is not on the side which its room asks for."""
        side = self.design.rooms[node].entrance
        if not side or edge != self.design.entrance_door(node):
            return True
        x, y, _ = self.poses.forwards[rotation]
        return x * SIDES[side][0] + y * SIDES[side][1] > _FACING

    def domains(self) -> Domains:
        """Already arc-consistent. Raises if some room can take no module."""

        @cache
        def reach_by(router: Router, kind: Kind) -> set[Kind]:
            return router.corridors.reach(kind) if self.max_chain else {mate(kind)}

        def reach(edge: int, kind: Kind) -> set[Kind]:
            return reach_by(self.routers[edge], kind)

        nodes = range(len(self.design.rooms))
        domains = Domains(self.design, self.poses, [self._domain(node) for node in nodes], reach)
        if not domains.propagate(list(nodes)):
            assert domains.wipeout is not None
            here, there = map(self.design.name, domains.wipeout)
            adapter = ", or a corridor from one plug to the other" if self.max_chain else ""
            raise NoSolutionError(
                f"No module for {here} has plugs that meet those of {there} and of its other neighbours; "
                f"add a room with the plugs that it needs{adapter}."
            )
        return domains

    def _max_chain(self) -> int:
        has_corridors = self.corridors.lookalikes or any(door.modules for door in self.design.doors)
        if self.settings.method == "paper" or not has_corridors:
            return 0
        return _UNLIMITED_CHAIN if self.settings.corridors is None else self.settings.corridors

    def _routers(self) -> list[Router]:
        """Edges that ask for the same pieces share a router, and so its tables."""
        shared: dict[tuple, Router] = {((), ()): self.plain_router}
        for door in self.design.doors:
            if (door.modules, door.tags) not in shared:
                corridors = Corridors(self.poses, self._corridor_modules(door.modules, door.tags))
                shared[door.modules, door.tags] = Router(corridors, self.site, self.effort, self.max_chain)
        return [shared[door.modules, door.tags] for door in self.design.doors]

    def _domain(self, node: int) -> Domain:
        """What the room could take if it had no neighbours to suit."""
        if node in self.pinned.rooms:
            modules = [self.pinned.rooms[node].oriented.module]
        else:
            modules = self._room_modules(self.design.rooms[node])
        self._check_enough_doors(node, modules)
        plugs = [self.design.doors[edge].plug for edge, _ in self.design.links[node]]
        domain = {}
        for module in modules:
            if len(module.connectors) < len(plugs):
                continue
            allowed = tuple(_connectors_with(module, plug) for plug in plugs)
            masks = supported(self._by_entrance(node, module, allowed)) or supported(allowed)
            if masks is not None:
                domain[module] = masks
        if not domain:
            listed = ", ".join(plug or "any" for plug in plugs)
            raise NoSolutionError(
                f"No module for {self.design.name(node)} has the plugs that its passages ask for ({listed}); add one."
            )
        return {module: masks for module, masks in domain.items() if module.name == self.wished.get(node)} or domain

    def _by_entrance(self, node: int, module: Module, masks: tuple[int, ...]) -> tuple[int, ...]:
        """With the way in kept to the module's entrance. That takes corridors, which can go round to it."""
        if not module.entrance or self.max_chain < CHAIN_TO_GO_ROUND or node in self.pinned.rooms:
            return masks
        entrance = sum(1 << bit for bit, connector in enumerate(module.connectors) if connector.name == module.entrance)
        edges = (edge for edge, _ in self.design.links[node])
        way_in = self.design.ways_in[node]
        return tuple(mask & entrance if edge == way_in else mask for edge, mask in zip(edges, masks, strict=True))

    def _check_enough_doors(self, node: int, modules: list[Module]) -> None:
        needed = len(self.design.links[node])
        largest = max(len(module.connectors) for module in modules)
        if largest >= needed:
            return
        need = f"{self.design.name(node)} needs {plural(needed, 'door')}"
        if node in self.pinned.rooms:
            raise NoSolutionError(f"The pinned {need} and has {largest}; unpin it.")
        which = "" if len(modules) == len(self._rooms) else " that it may use"
        raise NoSolutionError(
            f"The kit is too small: {need}; "
            f"the largest module{which} has {largest}. Add a larger room, or remove a passage."
        )

    def _room_modules(self, room: Room) -> list[Module]:
        _check_names(room.modules, self._rooms, f"Room {room.name} asks for")
        modules = []
        for name in room.modules or self._rooms:
            module = self._rooms[name]
            # A module of weight 0 is used only where a name, a tag or a count asks for it.
            is_wanted = module.weight or room.modules or room.tags or self.min_count(module)
            if is_wanted and self.max_count(module) and set(room.tags) <= set(module.tags):
                modules.append(module)
        if not modules:
            need = f"has the tags {', '.join(room.tags)} and " if room.tags else ""
            raise NoSolutionError(f"No module for room {room.name} {need}has a weight and a count above 0; add one.")
        return modules

    def _corridor_modules(self, names: tuple[str, ...], tags: tuple[str, ...]) -> list[Module]:
        known = {module.name: module for module in self.kit.of_role("corridor")}
        _check_names(names, known, "A passage asks for", "corridor")
        if names:
            modules = [known[name] for name in names]
        else:
            modules = [module for module in known.values() if module.weight or tags]
        modules = [module for module in modules if set(tags) <= set(module.tags)]
        if tags and not modules:
            raise NoSolutionError(f"No corridor has the tags that a passage asks for ({', '.join(tags)}); add one.")
        return modules


def _connectors_with(module: Module, plug: str | None) -> int:
    """As a mask. Any connector will do if no plug is named."""
    return sum(1 << bit for bit, connector in enumerate(module.connectors) if plug in (None, connector.plug))


def _check_names(names: Iterable[str], known: dict[str, Module], who: str, role: str = "room") -> None:
    for name in names:
        if name not in known:
            raise InputError(f'{who} "{name}", which is not a {role} of the kit; {suggestion(name, known)}')
