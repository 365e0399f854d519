"""The whole of a tour with true sight, from its ground to its result."""

from ...progress import Progress, portion
from ..settings import SightSettings, TourSettings, WalkSettings
from ..touring import SampledFloor, Toured
from .describing import described, storeys_of
from .ground import SampledGround
from .planning import plan_sampled_tour
from .walking import sampled_exposure, sampled_walks


def tour_ground(
    ground: SampledGround,
    settings: TourSettings,
    sight: SightSettings,
    walking: WalkSettings,
    seed: int,
    progress: Progress,
) -> Toured:
    planned = 0.6 if walking.walk else 0.95
    tour = plan_sampled_tour(ground, settings, sight, seed, portion(progress, 0, planned))
    result, is_unseen = described(tour, settings.guards)
    toured = Toured(
        result, SampledFloor(ground.samples, is_unseen, ground.unreached, storeys_of(ground), ground.is_open)
    )
    if not walking.walk:
        return toured
    walks, pictured = sampled_walks(tour, result.guards, settings.range, walking.speed, portion(progress, planned, 0.9))
    progress(0.9, "Timing what is seen")
    return toured.with_walks(walks, pictured, sampled_exposure(tour, result.guards, walks, settings.range))
