"""What an artist can choose about a world, a type of region, and one run."""

from dataclasses import dataclass

from ..settings import Settings, setting

MAX_SIZE = 8193
LARGEST_MESH = 2049
"""A larger mesh would stall Blender; exports keep the full size."""
LARGEST_PREVIEW = 257
"""Up to this size, a terrain that is not scattered has no finer mesh, so that it comes at once."""
NO_ENGINE = "none"
LAYERS_FILE = "layers.npz"
BROKEN_BY_SCULPT = "broken-by-sculpt"
"""The code of a note."""
INSTRUCTIONS_FILE = "IMPORT.txt"
SPLINES_FILE = "splines.json"
MODELS_FOLDER = "models"
TILES_FOLDER = "tiles"
QUEST_FILE = "quest.toml"
SCENE_ARRAYS = "terrain.npz"
SCENERY_ARRAYS = "scenery.npz"
SCENE_PACK = "terrain.zip"

ANYWHERE = "anywhere"
NO_EDGE = "none"
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".tga")

_SIDES = ("north", "south", "east", "west")
_CORNERS = ("north-east", "north-west", "south-east", "south-west")
_METRES = "metres"
"""Not "m", which follows a scene's unit scale: a world is the same in every scene."""


@dataclass(frozen=True, kw_only=True)
class TerrainSettings(Settings):
    size: int = setting(
        513,
        "Samples",
        "The height map's resolution, in samples along each side. Game engines prefer 257, 513, 1025 and so on",
        minimum=17,
        maximum=MAX_SIZE,
    )
    graph_seed: int | None = setting(
        None,
        "Lock Graph",
        "A separate seed for the regions and their links, which then stay the same when the main seed changes",
        kind=int,
        minimum=0,
        maximum=2**63,
        suggestion=0,
    )
    layout_seed: int | None = setting(
        None,
        "Lock Layout",
        "A separate seed for the regions and their outlines, so that the main seed changes only the heights",
        kind=int,
        minimum=0,
        maximum=2**63,
        suggestion=0,
    )
    worlds: int = setting(1, "Worlds", "How many worlds to make, each with a different graph", minimum=1, maximum=100)
    no_erosion: bool = setting(False, "Skip Erosion", "Leave out erosion and rivers, which is quicker")
    layers: str = setting(
        "",
        "Layers",
        f"Lay the sculpting and painting in this {LAYERS_FILE}, from an export, over the terrain",
        is_path=True,
    )
    settle: bool = setting(False, "Settle on Sculpt", "Run rivers and roads over your sculpting, and not under it")


@dataclass(frozen=True, kw_only=True)
class TerrainOutputSettings(Settings):
    export: bool = setting(False, "Export", "Also write 16-bit PNG and RAW height maps, splat masks and glTF")
    engine: str = setting(
        NO_ENGINE,
        "Engine",
        "Export at a size and in the axes that this engine takes, with layer weights, splines and instances",
        choices={
            NO_ENGINE: "Only height maps, a mask for each type of region, and the bare ground as glTF",
            "unreal": "For a Landscape, in centimetres",
            "unity": "For a Terrain",
            "godot": "For Terrain3D",
            "gltf": "For any engine, in glTF's axes",
        },
    )
    tiles: int = setting(
        1, "Tiles", "For a game engine, also cut the maps into this many tiles along each side", minimum=1, maximum=16
    )
    scatter: bool = setting(False, "Scatter", "In a Blender scene, also build towns, and scatter plants and rocks")
    views: bool = setting(
        False, "Views", "Scatter, and add cameras at eye height on a road, in a town, on a shore and at a summit"
    )
    assets: str = setting(
        "", "Assets", "Scatter your own models: a folder of glTF files, or a TOML file of slots", is_path=True
    )
    road_camera: bool = setting(False, "Road Camera", "Also plan a camera that follows the roads to every town")

    @property
    def is_shipped(self) -> bool:
        return self.engine != NO_ENGINE

    @property
    def is_scattered(self) -> bool:
        return self.scatter or self.views or bool(self.assets)


@dataclass(frozen=True, kw_only=True)
class Climate(Settings):
    """The keys at the top of a world file."""

    extent: float = setting(
        4000.0, "Extent", "The length of the map's side, in metres", minimum=10, maximum=1e6, unit=_METRES
    )
    erosion: float = setting(0.5, "Erosion", "How deeply running water has cut the land", minimum=0, maximum=1)
    rivers: float = setting(0.5, "Rivers", "How many streams are large enough to show", minimum=0, maximum=1)
    snow_line: float = setting(
        1e5, "Snow Line", "The height above which snow lies, in metres", minimum=-1e5, maximum=1e5, unit=_METRES
    )
    road_grade: float = setting(
        0.15, "Road Grade", "The steepest that a road may be, as its rise for each metre", minimum=0.01, maximum=1
    )
    map: str = setting("", "Painted Map", "A picture in which each type's Paint colour marks its regions", is_path=True)


@dataclass(frozen=True, kw_only=True)
class GroundSource(Settings):
    """The keys of `[ground]`: the artist's own heights."""

    file: str = setting("", "File", "A 16-bit PNG, RAW, GeoTIFF, .npy, glTF or OBJ file", is_path=True)
    low: float | None = setting(None, "Low", "The height of black, in metres", suggestion=0.0, unit=_METRES)
    high: float | None = setting(None, "High", "The height of white, in metres", suggestion=500.0, unit=_METRES)
    sea_level: float = setting(0.0, "Sea Level", "If the world has a sea, the height of its water", unit=_METRES)
    erode: bool = setting(False, "Erode", "Cut gullies at the scales that are finer than the file's samples")


@dataclass(frozen=True, kw_only=True)
class Placing(Settings):
    """The keys of a region type that say where its regions are."""

    at: str = setting(
        ANYWHERE,
        "At",
        "The part of the map where the region's centre lies",
        choices={ANYWHERE: "Wherever it fits"}
        | {part: f"In the {part} third of the map" for part in ("middle", *_SIDES, *_CORNERS)},
    )
    edge: str = setting(
        NO_EDGE,
        "Runs Off",
        "The edge of the map that the region extends past",
        choices={NO_EDGE: "It lies within the map"} | {side: f"Off the {side} side" for side in _SIDES},
    )
    paint: str = setting("", "Paint", "Its colour in the world's painted map, as #rrggbb")


@dataclass(frozen=True, kw_only=True)
class LineShape(Settings):
    """The keys of a line that size it. Without them, it suits the map."""

    width: float | None = setting(
        None,
        "Width",
        "The width of a river's water, a valley's floor or a ridge's base, in metres",
        minimum=0.1,
        maximum=1e6,
        suggestion=200.0,
        unit=_METRES,
    )
    height: float | None = setting(
        None,
        "Height",
        "The height of a ridge, a cliff or a valley's sides, in metres",
        minimum=0,
        maximum=1e5,
        suggestion=100.0,
        unit=_METRES,
    )


@dataclass(frozen=True, kw_only=True)
class Relief(Settings):
    """The keys of a region type that shape and dress its ground."""

    water: bool = setting(False, "Water", "A sea or lake")
    level: bool = setting(False, "Level", "Flatten the ground that it stands on, as for a town")
    size: tuple[float, ...] | None = setting(
        None,
        "Size",
        "The region's minimum and maximum diameter in metres, as a circle of equal area. By default it is sized to fit",
        parts=("Min", "Max"),
        minimum=0,
        maximum=1e6,
        suggestion=(300.0, 500.0),
        unit=_METRES,
    )
    ragged: float = setting(0.6, "Ragged", "How broken the outline is", minimum=0, maximum=1)
    height: tuple[float, ...] = setting(
        (0.0, 20.0),
        "Height",
        "The range of heights in metres, above the ground or water that it lies in",
        parts=("Low", "High"),
        minimum=-1e5,
        maximum=1e5,
        unit=_METRES,
    )
    blend: float = setting(
        0.6,
        "Blend",
        "How far the region blends into the ground around it, as a fraction of the way from its edge to its centre",
        minimum=0.02,
        maximum=1,
    )
    noise: str = setting(
        "smooth",
        "Noise",
        "The character of the ground",
        choices={
            "smooth": "Rolling",
            "ridged": "Sharp crests",
            "billowy": "Round humps with creases between",
            "dunes": "Crests across a wind",
        },
    )
    scale: float = setting(
        700.0, "Scale", "The width of the largest features, in metres", minimum=0.01, maximum=1e7, unit=_METRES
    )
    octaves: int = setting(7, "Octaves", "How many layers of ever finer detail", minimum=1, maximum=12)
    persistence: float = setting(
        0.45, "Persistence", "The height of each noise layer, relative to the previous layer", minimum=0, maximum=1
    )
    lacunarity: float = setting(2.0, "Lacunarity", "How many times finer each layer is", minimum=1.1, maximum=4)
    trees: float = setting(0.0, "Trees", "How thickly trees are scattered", minimum=0, maximum=1)
    palms: float = setting(0.0, "Palms", "How thickly palms are scattered", minimum=0, maximum=1)
    rocks: float = setting(0.0, "Rocks", "How thickly rocks are scattered", minimum=0, maximum=1)
    houses: float = setting(0.0, "Houses", "How thickly houses are scattered", minimum=0, maximum=1)
    dungeon: str = setting(
        "", "Dungeon", "Each such region has the entrance to a dungeon of this graph: a file, a template, or random"
    )
    kit: str = setting("crypt", "Kit", "The kit of that dungeon: a file, a folder or a template")
