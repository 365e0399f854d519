"""What an artist can choose about a dungeon."""

from dataclasses import dataclass

from ..model.design import MAX_ROOMS
from ..settings import Settings, setting

RANDOM_GRAPH = "random"
RECIPE = "recipe"
GRAPH_SUFFIXES = (".dot", ".gv", ".graphml", ".json")


@dataclass(frozen=True, kw_only=True)
class DungeonSettings(Settings):
    corridors: int | None = setting(
        None,
        "Limit Corridors",
        "The maximum corridor pieces between two rooms; with 0, rooms join directly. By default there is no limit",
        kind=int,
        minimum=0,
        maximum=1000,
        suggestion=8,
    )
    floors: int | None = setting(
        None,
        "Limit Floors",
        "The most floors, each one flight of stairs high",
        kind=int,
        minimum=1,
        maximum=1000,
        suggestion=2,
    )
    bounds: tuple[float, ...] | None = setting(
        None,
        "Limit Size",
        "The size of a box that holds the dungeon, standing on the origin",
        parts=("X", "Y", "Z"),
        minimum=1e-6,
        maximum=1e7,
        unit="m",
        suggestion=(160.0, 160.0, 20.0),
    )
    spread: float = setting(
        0.2, "Spread", "How far apart rooms stand, from packed to long corridors", minimum=0, maximum=1
    )
    tilt: bool = setting(False, "Allow Tilting", "Let modules lie on their sides, as in a space station")
    iterations: int | None = setting(
        None,
        "Limit Iterations",
        "How many pieces may be tried before giving up. By default the limit grows with the graph",
        kind=int,
        minimum=1,
        maximum=10**9,
        suggestion=500_000,
    )
    method: str = setting(
        "best",
        "Method",
        "How to search",
        choices={
            "best": "Route corridors, and mend the layout where it jams",
            "paper": "Veldhuis's plain backtracking, with no corridors",
        },
    )


@dataclass(frozen=True, kw_only=True)
class FurnishingSettings(Settings):
    density: float = setting(
        1.0, "Density", "How much furniture the rooms get, from none to twice the usual", minimum=0, maximum=2
    )


@dataclass(frozen=True, kw_only=True)
class KitSettings(Settings):
    pieces: str = setting(
        "auto",
        "Pieces",
        "What the kit's pieces are",
        choices={
            "auto": "Tell by their shapes",
            "tiles": "Floors, walls, doorways and props",
            "rooms": "Whole rooms and corridors",
        },
    )
    collection: str = setting("", "Collection", "In a .blend, the collection whose contents are the pieces")
    sample: str = setting("barracks", "Sample", "The purpose of the sample room of a kit of tiles")


@dataclass(frozen=True, kw_only=True)
class RandomGraphSettings(Settings):
    rooms: int = setting(20, "Rooms", "In a random graph, how many rooms", minimum=1, maximum=MAX_ROOMS)
    loops: int | None = setting(
        None,
        "Set Loops",
        "In a random graph, how many loops. By default one for every six rooms",
        kind=int,
        minimum=0,
        maximum=MAX_ROOMS,
        suggestion=3,
    )
    branches: int | None = setting(
        None,
        "Set Branches",
        "In a random graph, how many dead ends. By default about one for every four rooms",
        kind=int,
        minimum=0,
        maximum=MAX_ROOMS,
        suggestion=5,
    )
    locks: int | None = setting(
        None,
        "Set Locks",
        "How many locks to add to a random graph, or to a plan without locks. Their keys never strand the player."
        " By default a dungeon gets none, and a whole level gets one for every five rooms",
        kind=int,
        minimum=0,
        maximum=500,
        suggestion=4,
    )
    graph_seed: int | None = setting(
        None,
        "Keep Graph",
        "A separate seed for the random graph or recipe, so that the main seed changes only the layout. By "
        "default a dungeon with pinned rooms keeps its graph",
        kind=int,
        minimum=0,
        maximum=2**63,
        suggestion=0,
    )


@dataclass(frozen=True, kw_only=True)
class RecipeSettings(Settings):
    main_path: int = setting(
        9, "Main Path", "In a recipe, the rooms on the way from the start to the goal", minimum=2, maximum=500
    )
    lock_cycles: int = setting(
        2,
        "Lock and Key",
        "In a recipe, how often a lock is met before its key",
        minimum=0,
        maximum=99,
    )
    two_ways: int = setting(
        1, "Two Ways Round", "In a recipe, how often the way forks and joins again", minimum=0, maximum=99
    )
    shortcuts: int = setting(
        1, "Shortcuts", "In a recipe, how many doors open from behind onto an earlier room", minimum=0, maximum=99
    )
    returns: int = setting(
        1, "One-Way Returns", "In a recipe, how many one-way doors lead back to an earlier room", minimum=0, maximum=99
    )
    side_rooms: int = setting(3, "Side Rooms", "In a recipe, how many dead ends with a reward", minimum=0, maximum=500)
    boss: str = setting(
        "locked",
        "Boss",
        "In a recipe, what stands before the goal",
        choices={"locked": "A boss, behind the boss key's lock", "open": "A boss", "none": "No boss"},
    )


@dataclass(frozen=True, kw_only=True)
class DungeonFiles(Settings):
    kit: str = setting("crypt", "Kit", "A kit's JSON file, a folder of its pieces, or the name of a template")
    keep: str = setting("", "Keep", "An earlier result.json whose rooms stay where they are")
    follow: str = setting("", "Follow", "An earlier result.json whose rooms move only if the graph's changes need it")
    pin: str = setting("", "Pin", "With --keep or --follow, the only rooms that must stay, as ids with commas between")


@dataclass(frozen=True, kw_only=True)
class DungeonDisplaySettings(Settings):
    ceilings: bool = setting(
        False, "Ceilings", "In a Blender scene, show the ceilings, which hide the rooms from above"
    )
