"""The work that a search has done, and its budget."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...errors import OutOfBudget


@dataclass
class Effort:
    """An iteration is one piece tried in one place. Seconds are reported, and never steer the search."""

    limit: int
    iterations: int = 0
    fit_failures: int = 0
    collisions: int = 0
    backtracks: int = 0
    restarts: int = 0
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _phase: str = "setting up"
    _since: float = field(default_factory=time.perf_counter)

    def spend(self) -> None:
        if self.iterations >= self.limit:
            raise OutOfBudget
        self.iterations += 1

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Time a block. The seconds of a phase within it count for the inner phase only."""
        outer = self._phase
        self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, name: str) -> None:
        now = time.perf_counter()
        self.seconds[self._phase] += now - self._since
        self._phase = name
        self._since = now
