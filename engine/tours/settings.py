"""What an artist can choose about a tour."""

from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..maps.geometry.settings import BodySettings
from ..settings import Settings, setting

GUARD_COLOURS = ("#1769d6", "#b0339c", "#00969b", "#8a5a18", "#5b4bd1", "#6d8a00")
_POINT: dict[str, Any] = {"parts": ("X", "Y", "Z"), "optional_parts": 1, "unit": "m"}


@dataclass(frozen=True, kw_only=True)
class TourSettings(BodySettings):
    strategy: str = setting(
        "shortest",
        "Strategy",
        "How the walker chooses where to go next",
        choices={
            "shortest": "Plan the whole route, as short as can be found",
            "max-union-distance": "Go where the most new floor is seen for each metre walked",
            "max-union": "Go where the most new floor is seen, however far that is",
            "nearest": "Go to the nearest target not yet visited",
            "nearest-non-visible": "Go to the nearest target that is out of sight",
            "farthest": "Go to the farthest target not yet visited",
        },
    )
    start: tuple[float, ...] | None = setting(
        None,
        "Start",
        "Where the tour begins, on the floor or against a wall. Otherwise the seed chooses a camera",
        **_POINT,
    )
    end: tuple[float, ...] | None = setting(None, "End", "Where the shortest tour must end", **_POINT)
    loop: bool = setting(False, "Loop", "End the shortest tour where it began, as a patrol")
    visit: tuple[tuple[float, ...], ...] = setting(
        (), "Visit", "A place that the shortest tour must pass. Repeat the option for each place", most=1000, **_POINT
    )
    guards: int = setting(
        1, "Guards", "How many walkers share the tour, each walking about as far", minimum=1, maximum=32
    )
    pacing: str = setting(
        "even",
        "Pacing",
        "When the shortest tour reveals the map",
        choices={
            "even": "Keep the shortest route, in whatever order it reveals the map",
            "early": "Show the large spaces first and the nooks last, on a longer route",
            "late": "Hold the large spaces back, on a longer route",
        },
    )
    range: float | None = setting(
        None,
        "Range",
        "How far the walker and the cameras see. Otherwise to the walls",
        minimum=1e-6,
        unit="m",
        suggestion=10.0,
    )
    fov: float = setting(
        360.0,
        "Field of View",
        "The degrees that the walker and each camera take in at once",
        minimum=10,
        maximum=360,
        unit="°",
    )
    roadmap: str = setting(
        "shortest-path",
        "Roadmap",
        "The network of straight walks that the tour follows",
        choices={
            "shortest-path": "From corner to corner, by the shortest way",
            "triangulation": "Through the middle of rooms and doorways",
        },
    )
    target: str = setting(
        "cameras",
        "Target",
        "The places that the walker may choose to go to",
        choices={"cameras": "The cameras", "all": "Every node of the roadmap"},
    )
    granularity: float = setting(
        1.0,
        "Granularity",
        "How many times the walker looks around along a roadmap edge of average length",
        minimum=0.001,
        maximum=1000,
    )
    cameras: str = setting(
        "fewest",
        "Cameras",
        "How the cameras are placed",
        choices={
            "fewest": "On as few corners as can be found that see everything",
            "fisk": "On corners, so that each triangle of the floor has one",
        },
    )
    effort: float = setting(1.0, "Effort", "How long the shortest route is searched for", minimum=0, maximum=100)

    @property
    def is_free(self) -> bool:
        """Whether the route is left to the planner."""
        asked = self.start or self.end or self.loop or self.visit or self.guards > 1
        return not asked and self.strategy == "shortest" and self.pacing == "even"

    def check_combination(self) -> None:
        if self.end and self.loop:
            raise InputError("A tour has either an end or a loop; turn one of them off.")
        planned = {
            "An end": self.end,
            "A loop": self.loop,
            "A place to visit": self.visit,
            "Pacing": self.pacing != "even",
        }
        for name, value in planned.items():
            if value and self.strategy != "shortest":
                raise InputError(f"{name} works only with the strategy shortest.")

    @property
    def only_exact(self) -> str | None:
        """What is asked for that true sight does not offer."""
        asked = {
            "Another strategy than shortest": self.strategy != "shortest",
            "Pacing": self.pacing != "even",
            "A field of view": self.fov < 360,
            "A loop for each of several guards": self.loop and self.guards > 1,
        }
        return next((name for name, is_asked in asked.items() if is_asked), None)

    def check_for_true_sight(self) -> None:
        if self.only_exact:
            raise InputError(
                f"{self.only_exact} works only with exact sight, which has no jumps or terrains; turn it off."
            )


@dataclass(frozen=True, kw_only=True)
class SightSettings(Settings):
    sight: str = setting(
        "auto",
        "Sight",
        "How sight is counted on level geometry",
        choices={
            "auto": "Use true sight on open ground, or if the player jumps, drops or takes very high steps; else exact",
            "exact": "Within each storey, with a guarantee that nothing is missed",
            "true": "Also across storeys and voids, by rays between samples of the floor. It needs fewer cameras",
        },
    )
    see: float | None = setting(
        None,
        "Floor to See",
        "With true sight, how much of the floor the tour must see. By default 100%, or 95% of land over 20 hectares",
        minimum=1,
        maximum=100,
        unit="%",
        suggestion=95.0,
    )
    roads: bool = setting(False, "By Road", "On a terrain, keep to its roads")


@dataclass(frozen=True, kw_only=True)
class WalkSettings(Settings):
    walk: bool = setting(False, "Walk", "Also make a camera walk the tour, with a fog of war and heat maps")
    speed: float | None = setting(
        None,
        "Speed",
        "The camera's walking speed in metres per second. By default a stroll, which is 1.4 at human scale",
        minimum=1e-6,
        suggestion=1.4,
        unit="m/s",
    )
    export: bool = setting(False, "Export", "Also write the cameras, routes and walk as tour.glb and tour.json")


@dataclass(frozen=True, kw_only=True)
class TourDisplaySettings(Settings):
    show_roadmap: bool = setting(False, "Show Roadmap", "In a Blender scene, also add the roadmap as edges")
    show_views: bool = setting(False, "Show Views", "In a Blender scene, also add the floor that each camera sees")


@dataclass(frozen=True, kw_only=True)
class StudySettings(Settings):
    starts: int = setting(
        100,
        "Starts",
        "The maximum number of cameras to start from. If the map has more, the seed picks which to use",
        minimum=1,
        maximum=10_000,
    )


@dataclass(frozen=True, kw_only=True)
class FilmSettings(Settings):
    only: str = setting(
        "both",
        "Render",
        "What is rendered",
        choices={"both": "All that the scene has", "video": "The walk-through", "sheet": "The contact sheet"},
    )
    look: str = setting(
        "solid",
        "Look",
        "How the level is shaded",
        choices={
            "solid": "Quick, evenly lit, with textures",
            "lit": "With the scene's own engine and lights. Where it has no lamps, the walker carries a lantern",
        },
    )
    samples: int = setting(16, "Samples", "For the lit look, the samples of each pixel", minimum=1, maximum=4096)
    width: int = setting(
        1280, "Width", "The video's width in pixels; it is 16 to 9", minimum=64, maximum=7680, unit="px"
    )
    fps: int = setting(24, "Frame Rate", "The video's frames a second", minimum=1, maximum=120)
    seconds: float | None = setting(
        None, "Seconds", "Render only the first so many seconds. Otherwise the whole walk", minimum=0.1, suggestion=20.0
    )
    guard: int = setting(1, "Guard", "Which guard's walk is shown", minimum=1, maximum=32)
    tour: str = setting("", "Tour", "The name of the tour's collection. Otherwise the latest")
