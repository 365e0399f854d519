"""How a batch is run. Neither setting changes its results."""

from dataclasses import dataclass

from ...settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class BatchSettings(Settings):
    workers: int | None = setting(
        None, "Workers", "How many runs go at once. Otherwise one for each core", kind=int, minimum=1, maximum=1024
    )
    scheduler: str = setting("", "Scheduler", "The address of a Dask scheduler, whose workers then do the runs")
