"""A design, a kit and settings as one problem, refused at once if it plainly has no solution."""

import math
from collections.abc import Iterable
from functools import cache

import networkx as nx

from ...errors import InputError, NoSolutionError
from ...json_files import suggestion
from ...model.design import Design, Door, Room
from ...model.kit import Kit, Module
from ...words import plural
from ..settings import DungeonSettings
from .corridors.moves import Corridors
from .corridors.routing import Router
from .domains import Domain, Domains, supported
from .poses import Kind, Poses, mate
from .site import Assignment, BuildingSite, Effort

_LONGEST_CHAIN = 1000


class Problem:
    """`pinned` holds what must stay; `looped` has the edges that lie on a loop."""

    def __init__(self, design: Design, kit: Kit, settings: DungeonSettings, effort: Effort, tilt: bool) -> None:
        self.design, self.kit, self.settings, self.effort = design, kit, settings, effort
        self.poses, self.pinned = Poses(kit, tilt), Assignment()
        self.max_chain = (
            0 if settings.method == "paper" else _LONGEST_CHAIN if settings.corridors is None else settings.corridors
        )
        self.corridors = Corridors(self.poses, self._corridor_modules(Door(id="", ends=(0, 0))))
        self.max_chain *= bool(self.corridors.lookalikes) or any(edge.modules for edge in design.doors)
        self.site = BuildingSite(self.poses, settings, self.corridors.flight[0])
        floors, flights = self.site.floors or math.inf, self.corridors.flights_to_cross
        self.can_cross = bool(self.corridors.flight[0]) and floors > flights
        routers: dict[tuple, Router] = {((), ()): Router(self.corridors, self.site, effort, self.max_chain)}
        for edge in design.doors:
            if (edge.modules, edge.tags) not in routers:
                corridors = Corridors(self.poses, self._corridor_modules(edge))
                routers[edge.modules, edge.tags] = Router(corridors, self.site, effort, self.max_chain)
        self.routers = [routers[edge.modules, edge.tags] for edge in design.doors]

        self.network: nx.Graph = nx.empty_graph(len(design.rooms))
        self.network.add_edges_from(edge.ends for edge in design.doors)
        bridges = set(map(frozenset, nx.bridges(self.network)))
        self.loop_edges = {number for number, edge in enumerate(design.doors) if frozenset(edge.ends) not in bridges}
        rooms = {module.name: module for module in kit.of_role("room")}
        _check_names(design.counts, rooms, "The counts name")
        self.counts = {module: module.count for module in rooms.values() if module.count}
        self.counts |= {rooms[name]: count for name, count in design.counts.items()}
        self._rooms = rooms

    def wants_corridor(self, edge: int) -> bool:
        """An edge that names its modules or tags gets at least one of them."""
        return bool(self.max_chain and (self.design.doors[edge].modules or self.design.doors[edge].tags))

    def domains(self) -> Domains:
        """Raises if some room can take no module."""
        of_kind = cache(lambda router, kind: router.corridors.reach(kind) if self.max_chain else {mate(kind)})

        def reach(edge: int, kind: Kind) -> set[Kind]:
            return of_kind(self.routers[edge], kind)

        nodes = range(len(self.design.rooms))
        domains = Domains(self.design, self.poses, [self._domain(node) for node in nodes], reach)
        if not domains.propagate(list(nodes)):
            assert domains.wiped is not None
            here, there = map(self.design.name, domains.wiped)
            adapter = ", or a corridor from one plug to the other" * bool(self.max_chain)
            raise NoSolutionError(
                f"No module for {here} has plugs that meet those of {there} and of its other neighbours; "
                f"add a room with the plugs that it needs{adapter}."
            )
        return domains

    def _domain(self, node: int) -> Domain:
        links, name = self.design.links[node], self.design.name(node)
        modules = (
            [self.pinned.rooms[node].oriented.module]
            if node in self.pinned.rooms
            else self._room_modules(self.design.rooms[node])
        )
        largest = max(len(module.connectors) for module in modules)
        if largest < len(links):
            if node in self.pinned.rooms:
                raise NoSolutionError(
                    f"The pinned {name} needs {plural(len(links), 'door')} and has {largest}; unpin it."
                )
            which = "" if len(modules) == len(self._rooms) else " that it may use"
            raise NoSolutionError(
                f"The kit is too small: {name} needs {plural(len(links), 'door')}; "
                f"the largest module{which} has {largest}. Add a larger room, or remove a passage."
            )
        plugs = [self.design.doors[edge].plug for edge, _ in links]
        domain = {}
        for module in (module for module in modules if len(module.connectors) >= len(links)):
            masks = (
                sum(1 << bit for bit, door in enumerate(module.connectors) if plug in (None, door.plug))
                for plug in plugs
            )
            if (left := supported(tuple(masks))) is not None:
                domain[module] = left
        if not domain:
            listed = ", ".join(plug or "any" for plug in plugs)
            raise NoSolutionError(f"No module for {name} has the plugs that its passages ask for ({listed}); add one.")
        return domain

    def _room_modules(self, node: Room) -> list[Module]:
        _check_names(node.modules, self._rooms, f"Room {node.name} asks for")
        modules = [
            module
            for module in map(self._rooms.__getitem__, node.modules or self._rooms)
            if set(node.tags) <= set(module.tags) and self.counts.get(module, (0, 1))[1]
            if module.weight or node.modules or node.tags or self.counts.get(module, (0, 0))[0]
        ]
        if not modules:
            need = f"has the tags {', '.join(node.tags)} and " * bool(node.tags)
            raise NoSolutionError(f"No module for room {node.name} {need}has a weight and a count above 0; add one.")
        return modules

    def _corridor_modules(self, edge: Door) -> list[Module]:
        known = {module.name: module for module in self.kit.of_role("corridor")}
        _check_names(edge.modules, known, "A passage asks for", "corridor")
        chosen = [known[name] for name in edge.modules] or [
            module for module in known.values() if module.weight or edge.tags
        ]
        chosen = [module for module in chosen if set(edge.tags) <= set(module.tags)]
        if edge.tags and not chosen:
            raise NoSolutionError(
                f"No corridor has the tags that a passage asks for ({', '.join(edge.tags)}); add one."
            )
        return chosen


def _check_names(names: Iterable[str], known: dict[str, Module], who: str, role: str = "room") -> None:
    for name in names:
        if name not in known:
            raise InputError(f'{who} "{name}", which is not a {role} of the kit; {suggestion(name, known)}')
