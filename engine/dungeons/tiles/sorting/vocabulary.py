"""The words by which makers of kits name their pieces. No rule names a kit."""

from ..piece import words_of

WALL = words_of("wall walling partition")
FLOOR = words_of("floor flooring ground tile platform")
CEILING = words_of("ceiling roof")
WINDOW = words_of("window windows archedwindow")
DOORWAY = words_of("doorway doorframe entrance arch archway frame portal gateway")
DOOR = words_of("door gate bars portcullis hatch")
CORNER = words_of("corner junction crossing intersection tsplit")
PILLAR = words_of("pillar column post")
STAIRS = words_of("stairs stair staircase stairway steps ramp")
LIGHT = words_of("light lamp torch lantern candle candelabrum candelabra sconce brazier chandelier lit")
MOUNTED = words_of("wall mounted sconce hanging")
DAMAGED = words_of("broken damaged ruined cracked destroyed rubble hole")
TRAP = words_of("spikes spike trap grate grates pit lava water open")
TRIM = words_of("corner side sides edge inner outer border hallway diagonal transition")
"""Of a floor or a ceiling that is drawn for one place along a wall."""
STRUCTURE = words_of(
    "barrier border fence railing rail balcony foundation block beam scaffold endcap sloped slope trim modular template"
).union(WALL, FLOOR - {"floor"}, CEILING, STAIRS, PILLAR, WINDOW, DOORWAY, DOOR, CORNER)
"""A piece with one of these that fits no role is still no furniture."""
FIGURE = words_of("character enemy player npc hero monster soldier")
PICKUP = words_of("key keyring keycard")
"""A player would take it for one of the level's own keys."""
