"""What could ever hold, or fail to, if nothing were lost on the way. What lies beyond is proven impossible."""

from .task import Task

Fact = tuple[str, ...]


class Reach:
    def __init__(self, task: Task, state: int, known: frozenset[Fact]) -> None:
        """`known` has the facts of that state, with those that never change."""
        true, false, before = state, ~state | task.derived, None
        waiting = [
            (one.needs | needs, one.forbids | forbids, adds, deletes, one.step)
            for one in task.operators
            for needs, forbids, adds, deletes in ((0, 0, one.adds, one.deletes), *one.conditional)
        ] + [(needs, forbids, derives, 0, ()) for needs, forbids, derives in task.axioms]
        self.steps: set[Fact] = set()
        while (true, false) != before:
            before, blocked = (true, false), []
            for rule in waiting:
                needs, forbids, adds, deletes, step = rule
                if needs & true == needs and forbids & false == forbids:
                    true, false = true | adds, false | deletes
                    self.steps.add(step)
                else:
                    blocked.append(rule)
            waiting = blocked
        self.steps.discard(())
        self.may_hold = known | {fact for index, fact in enumerate(task.facts) if true >> index & 1}
        self._must_hold = known - {fact for index, fact in enumerate(task.facts) if false >> index & 1}

    def allows(self, fact: Fact, holds: bool) -> bool:
        if fact[0] == "=":
            return (fact[1] == fact[2]) == holds
        return fact in self.may_hold if holds else fact not in self._must_hold
