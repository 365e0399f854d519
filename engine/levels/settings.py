"""What an artist can choose about a level's locks."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ProofSettings(Settings):
    situations: int = setting(
        300_000,
        "Search Limit",
        "The maximum number of game states to check in each search for a solution or a trap",
        minimum=1,
        maximum=20_000_000,
    )


@dataclass(frozen=True, kw_only=True)
class LockedTourSettings(Settings):
    ignore_locks: bool = setting(False, "Ignore Locks", "Tour a dungeon as if all of its doors were open both ways")


@dataclass(frozen=True, kw_only=True)
class LiveSettings(Settings):
    live: bool = setting(True, "Live", "Build the dungeon again after each edit, and move only what must move")
