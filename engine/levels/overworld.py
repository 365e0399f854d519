"""A terrain's region graph as the map of a story, with a small quest on it to begin from."""

from typing import Any

import networkx as nx

from ..terrain.journey import towns
from ..terrain.model import Terrain

MOST_PLACES = 999
_LOOKS = {"city": "village", "forest": "forest", "island": "beach", "desert": "beach", "mountain": "ruin"}
_LOOKS |= {"range": "ruin", "castle": "ruin"}


def quest_of(terrain: Terrain) -> dict[str, Any] | None:
    """The land is the rooms. Nesting and roads are doors, and so are ferries between the shores of one water."""
    types, regions = terrain.world.types, terrain.graph.regions
    names = {one.id: one.name for one in regions if not types[one.type].relief.water}
    if not 0 < len(names) <= MOST_PLACES:
        return None
    network = nx.Graph([link for link in terrain.graph.links if names.keys() >= set(link)])
    network.add_nodes_from(names)
    mainland = min(names)
    for region in (regions[one] for one in names):
        around = region.parent
        while around is not None and around not in names:
            around = regions[around].parent
        if (other := mainland if around is None else around) != region.id:
            network.add_edge(other, region.id)
    rooms = [{"name": names[one], "look": _LOOKS.get(types[regions[one].type].landform, "field")} for one in names]
    doors = [{"from": names[first], "to": names[second]} for first, second in network.edges]
    settled = towns(terrain)
    home = next((town for town in settled if town in names), min(names))
    nearest_first = list(nx.single_source_shortest_path_length(network, home))
    lair = max(nearest_first, key=lambda one: (bool(types[regions[one].type].relief.dungeon), nearest_first.index(one)))
    forge = next((town for town in reversed(nearest_first) if town in settled and town != lair), home)
    if types[regions[lair].type].relief.dungeon or lair == home:
        rooms.append({"name": f"dungeon of {names[lair]}", "look": "dungeon"})
        doors.append({"from": names[lair], "to": rooms[-1]["name"]})
        names[-1], lair = rooms[-1]["name"], -1
    return {
        "title": "The Lost Crown",
        "rooms": rooms,
        "doors": doors,
        "items": [{"name": "smith's sword", "in": "smith", "look": "sword"}, {"name": "lost crown", "in": names[lair]}],
        "characters": [
            {"name": "traveller", "in": names[home], "role": "player", "look": "ranger"},
            {"name": "queen", "in": names[home], "wants": "lost crown"},
            {"name": "smith", "in": names[forge]},
            {"name": "troll", "in": names[lair], "role": "enemy", "weakness": "smith's sword"},
        ],
        "objectives": [{"do": "satisfy", "what": "queen"}],
    }
