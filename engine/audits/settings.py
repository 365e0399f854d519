"""What a designer can choose about an audit, besides the player."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class AuditSettings(Settings):
    strict: bool = setting(False, "Strict", "Exit with status 3 if any finding has not been accepted")
    accepted: str = setting(
        "",
        "Accepted",
        "A file of accepted findings, one on each line. Otherwise the level's name with .accepted.txt, if there is one",
        is_path=True,
    )
    sees: str = setting(
        "",
        "Sees",
        "Test line of sight between markers or points, as in `guard>vault` or `0,0,1.6>9,4,1.6`. Separate tests with ;",
    )
