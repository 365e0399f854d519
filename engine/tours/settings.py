"""What an artist can choose about a tour."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class TourSettings(Settings):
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
    start: tuple[float, float] | None = setting(
        None,
        "Start",
        "Where the tour begins, on the floor or against a wall. Otherwise the seed chooses a camera",
        parts=("X", "Y"),
        unit="m",
    )
    end: tuple[float, float] | None = setting(
        None, "End", "Where the shortest tour must end", parts=("X", "Y"), unit="m"
    )
    loop: bool = setting(False, "Loop", "End the shortest tour where it began, as a patrol")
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


@dataclass(frozen=True, kw_only=True)
class TourDisplaySettings(Settings):
    show_roadmap: bool = setting(False, "Show Roadmap", "In a Blender scene, also add the roadmap as edges")
    show_views: bool = setting(False, "Show Views", "In a Blender scene, also add the floor that each camera sees")


@dataclass(frozen=True, kw_only=True)
class StudySettings(Settings):
    starts: int = setting(
        100, "Starts", "The most cameras to start from; of more, the seed chooses these", minimum=1, maximum=10_000
    )
