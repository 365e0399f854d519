"""What can be wrong with a terrain: a rule, a line or a promise of ours that does not hold on it."""

from collections import Counter
from dataclasses import dataclass

from ..errors import NoSolutionError
from .world import Line, RegionRule, RegionType


@dataclass(frozen=True)
class Fault:
    demand: str
    """As the subject of a sentence, such as `the rule "village touches lake"`."""
    detail: str = ""
    regions: tuple[int, ...] = ()


class Failures(Counter[str]):
    """How many tries each demand has spoilt."""

    def __init__(self) -> None:
        super().__init__()
        self._tries = 0
        self._details: dict[str, str] = {}

    def record(self, faults: list[Fault]) -> None:
        self._tries += 1
        self._details |= {fault.demand: fault.detail for fault in faults if fault.detail}
        self.update(dict.fromkeys((fault.demand for fault in faults), 1))

    def error(self, advice: str = "") -> NoSolutionError:
        demand, count = self.most_common(1)[0]
        detail = f" ({self._details[demand]})" if demand in self._details else ""
        return NoSolutionError(
            f"No layout was found in {self._tries} tries. What failed most, {count} times, was {demand}{detail}; "
            f"loosen that, make the regions smaller{advice}, or try another seed."
        )


def rule_demand(rule: RegionRule) -> str:
    return f'the rule "{rule.name}"'


def line_demand(line: Line) -> str:
    return f'the line "{line.name}"'


def third_demand(kind: RegionType) -> str:
    return f"the rule that each {kind.name} is at the {kind.placing.at}"


def edge_demand(kind: RegionType) -> str:
    return f"the rule that each {kind.name} runs off the {kind.placing.edge} edge"
