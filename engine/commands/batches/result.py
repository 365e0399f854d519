"""A batch's own result. Each of its runs has the result of its command."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...documents import by_hand
from ...results import Result


@dataclass(frozen=True, kw_only=True)
class BatchResult(Result):
    COMMANDS = ("batch",)

    statuses: dict[str, int]
    """How many runs ended in each way."""
    jobs_folder: str
    """From the batch's folder. The runs' relative paths start there."""
    kept: int = by_hand(0)
    """How many runs an earlier call had finished."""

    def printed_lines(self) -> Iterable[str]:
        if self.kept:
            yield f"{self.kept:,} were finished before, and were not run again."
