"""A PDDL interpreter that shares nothing with the engine: it replays plans, and searches small levels exhaustively."""

import heapq
import itertools
import re


def _parse(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", re.sub(r";.*", "", text.lower()).replace(" -", " - ")):
        if token == "(":
            stack.append([])
        elif token == ")":
            closed = stack.pop()
            stack[-1].append(closed)
        else:
            stack[-1].append(token)
    return stack[0][0]


def _typed(items):
    pairs, names, stream = [], [], iter(items)
    for item in stream:
        if item == "-":
            kind = next(stream)
            pairs, names = pairs + [(name, kind) for name in names], []
        else:
            names.append(item)
    return pairs + [(name, "object") for name in names]


class Replay:
    def __init__(self, domain, problem):
        sections = _parse(domain)[2:] + _parse(problem)[2:]

        def part(name):
            return [item for section in sections if section[0] == name for item in section[1:]]

        self.parents, self.objects = _typed(part(":types")), _typed(part(":constants")) + _typed(part(":objects"))
        self.actions = {s[1]: dict(zip(s[2::2], s[3::2], strict=True)) for s in sections if s[0] == ":action"}
        self.rules = {s[1][0]: (_typed(s[1][1:]), s[2]) for s in sections if s[0] == ":derived"}
        axioms = [dict(zip(s[1::2], s[2::2], strict=True)) for s in sections if s[0] == ":axiom"]
        self.rules |= {
            a[":implies"][0]: (_typed(a[":vars"]), a[":context"][-1]) for a in axioms if a[":implies"][0] != "not"
        }
        self.values = {tuple(fact[1]): float(fact[2]) for fact in part(":init") if fact[0] == "="}
        self.start = frozenset(tuple(fact) for fact in part(":init") if fact[0] not in ("=", "not"))
        self.goal, self.has_costs = part(":goal")[0], bool(part(":metric"))

    def members(self, kind):
        kinds = kind[1:] if isinstance(kind, list) else [kind]
        for above in kinds:
            kinds += [child for child, parent in self.parents if parent == above and child not in kinds]
        return list(dict.fromkeys(name for name, own in self.objects if own in kinds or "object" in kinds))

    def cases(self, variables, scope):
        pairs = _typed(variables)
        for values in itertools.product(*(self.members(kind) for _, kind in pairs)):
            yield scope | dict(zip((name for name, _ in pairs), values, strict=True))

    def holds(self, form, state, scope):
        head, *rest = form or ["and"]
        if head in ("and", "or"):
            return (all if head == "and" else any)(self.holds(part, state, scope) for part in rest)
        if head in ("forall", "exists"):
            return (all if head == "forall" else any)(
                self.holds(rest[1], state, case) for case in self.cases(rest[0], scope)
            )
        if head in ("not", "imply"):
            return not self.holds(rest[0], state, scope) or (head == "imply" and self.holds(rest[1], state, scope))
        names = [scope.get(name, name) for name in rest]
        if head in self.rules:
            variables, body = self.rules[head]
            return self.holds(body, state, dict(zip((name for name, _ in variables), names, strict=True)))
        return names[0] == names[1] if head == "=" else (head, *names) in state

    def outcomes(self, form, state, scope):
        head, *rest = form or ["and"]
        if head == "and":
            return [found for part in rest for found in self.outcomes(part, state, scope)]
        if head == "forall":
            return [found for case in self.cases(rest[0], scope) for found in self.outcomes(rest[1], state, case)]
        if head == "when":
            return self.outcomes(rest[1], state, scope) if self.holds(rest[0], state, scope) else []
        if head == "increase":
            return [
                (
                    "cost",
                    float(rest[1])
                    if isinstance(rest[1], str)
                    else self.values[tuple(scope.get(n, n) for n in rest[1])],
                )
            ]
        return [
            ("delete" if head == "not" else "add", tuple(scope.get(n, n) for n in (rest[0] if head == "not" else form)))
        ]

    def after(self, state, step):
        """The next state and the cost, or None if the step is not possible."""
        action = self.actions[step[0]]
        pairs = list(zip(_typed(action.get(":parameters", [])), step[1:], strict=True))
        scope = {name: value for (name, _), value in pairs}
        is_typed = all(kind == "object" or value in self.members(kind) for (_, kind), value in pairs)
        if not is_typed or not self.holds(action.get(":precondition", []), state, scope):
            return None
        found = self.outcomes(action.get(":effect", []), state, scope)
        deleted, added, costs = ([value for kind, value in found if kind == key] for key in ("delete", "add", "cost"))
        return state - set(deleted) | set(added), sum(costs) if self.has_costs else 1

    def cost(self, plan):
        """Of a plan's text, or None if it does not work."""
        state, total = self.start, 0
        for line in plan.splitlines():
            if (found := self.after(state, _parse(line))) is None:
                return None
            state, total = found[0], total + found[1]
        return total if self.holds(self.goal, state, {}) else None

    def least_cost(self):
        steps = [
            (name, *case.values())
            for name, action in self.actions.items()
            for case in self.cases(action.get(":parameters", []), {})
        ]
        queue, seen, order = [(0, 0, self.start)], set(), itertools.count(1)
        while queue:
            cost, _, state = heapq.heappop(queue)
            if self.holds(self.goal, state, {}):
                return cost
            if state not in seen:
                seen.add(state)
                for following, price in filter(None, (self.after(state, step) for step in steps)):
                    heapq.heappush(queue, (cost + price, next(order), following))
        return None


def replay_of(domain, problem):
    return Replay(*(path.read_text(encoding="latin-1") for path in (domain, problem)))
