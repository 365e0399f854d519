"""What the searches share: a budget of work, and their outcome."""

from dataclasses import dataclass
from typing import Literal

from ...progress import Progress, silent

Verdict = Literal["solved", "dead end", "out of budget"]
Parents = dict[int, tuple[int, int] | None]
"""For each state, the state before it and the operator between."""


@dataclass(frozen=True)
class SearchOutcome:
    verdict: Verdict
    """A dead end is proven."""
    plan: tuple[int, ...] = ()
    """Indices of operators. `realtime` gives those it has taken even when it stops short."""


class Budget:
    """Counts the states that a search evaluates. The progress callback may raise, to interrupt it."""

    def __init__(self, states: int, progress: Progress = silent, whole: "Budget | None" = None) -> None:
        self.states, self.used, self._progress, self._whole = states, 0, progress, whole

    def share(self, states: int) -> "Budget":
        """A smaller budget that draws on this one."""
        return Budget(states, whole=self)

    def spend(self) -> bool:
        if self.used >= self.states or (self._whole and not self._whole.spend()):
            return False
        self.used += 1
        if self.used % 16 == 0:
            self._progress(self.used / self.states, f"Searching: {self.used:,} states")
        return True


def path_to(state: int, parents: Parents) -> tuple[int, ...]:
    plan = []
    while (link := parents[state]) is not None:
        state = link[0]
        plan.append(link[1])
    return tuple(reversed(plan))
