"""What an artist can choose about reading a plan."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ScaleSettings(Settings):
    scale: float = setting(
        1.0, "Scale", "Metres for each pixel, grid cell or unit of the drawing", minimum=1e-6, maximum=1e6
    )


@dataclass(frozen=True, kw_only=True)
class MapSettings(ScaleSettings):
    pick: tuple[float, float] | None = setting(
        None,
        "Floor Point",
        "Keep the connected floor under this point of the map. Otherwise the likeliest floor is kept",
        parts=("X", "Y"),
        unit="m",
    )
    floor: str = setting(
        "auto",
        "Floor",
        "Which parts of a picture or drawing are floor",
        choices={
            "auto": "Judge from the shapes of the light, dark and transparent parts",
            "light": "What is lighter than the threshold",
            "dark": "What is darker than the threshold",
            "opaque": "All that is painted",
            "transparent": "All that is not painted",
        },
    )
    threshold: float | None = setting(
        None,
        "Threshold",
        "The brightness that separates floor from wall, from 0 (black) to 1 (white). By default it is detected",
        minimum=0,
        maximum=1,
        suggestion=0.5,
    )
    smallest_feature: float | None = setting(
        None,
        "Smallest Feature",
        "Specks smaller and gaps narrower than this many pixels are ignored. Otherwise it suits the picture",
        minimum=0,
        maximum=1000,
        unit="px",
        suggestion=3.0,
    )
    tolerance: float | None = setting(
        None,
        "Tolerance",
        "How many pixels a straight wall may stray from the picture. Otherwise it suits the picture",
        minimum=0,
        maximum=1000,
        unit="px",
        suggestion=1.0,
    )
    keep_symbols: bool = setting(
        False, "Keep Symbols", "Treat door swings, lettering and icons as walls, in place of ignoring them"
    )
    layer: str = setting(
        "", "Layer", "The layer of an SVG drawing to trace, such as one storey. Otherwise the ground floor, or all"
    )
    corners: tuple[float, ...] | None = setting(
        None,
        "Corners",
        "Correct a slanted screenshot: four pixels, in order, that outline a rectangle on the ground",
        parts=("X1", "Y1", "X2", "Y2", "X3", "Y3", "X4", "Y4"),
        unit="px",
    )
    aspect: float | None = setting(
        None,
        "Aspect",
        "The aspect ratio of the Corners rectangle: first side divided by second. By default it is found from the view",
        minimum=0.01,
        maximum=100,
        suggestion=1.0,
    )


@dataclass(frozen=True, kw_only=True)
class WallSettings(Settings):
    walls: bool = setting(False, "Walls", "In a Blender scene, also extrude the walls as a blockout")
    wall_height: float | None = setting(
        None,
        "Wall Height",
        "How tall walls are; cameras stand at 0.6 of it. Otherwise 2.7 m, or in proportion to an unscaled map",
        minimum=1e-6,
        maximum=1e9,
        unit="m",
        suggestion=2.7,
    )
