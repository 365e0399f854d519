"""The names that a level declares. A slip whose meaning is clear becomes a warning."""

import difflib
from collections.abc import Collection, Iterable
from typing import Any

from ...words import plural
from .model import ANY_TYPE, Fact, Parameter
from .syntax import Finding, Form, Word, fault

_MOST_FINDINGS = 200


def nearest(name: str, known: Collection[str]) -> str:
    """A question that offers the closest name, or nothing."""
    close = difflib.get_close_matches(name[:200], [other for other in known if other != name][:5000], 1, 0.7)
    return f' Did you mean "{close[0]}"?' if close else ""


class Vocabulary:
    def __init__(self, findings: list[Finding]) -> None:
        self.findings = findings
        self.parents: dict[str, set[str]] = {ANY_TYPE: set()}
        self.objects: dict[str, set[str]] = {}
        self.constants: set[str] = set()
        self.predicates: dict[str, tuple[Parameter, ...]] = {}
        self._warned: set[str] = set()

    def is_new_slip(self, key: str) -> bool:
        """Each slip is told once, where it first appears."""
        is_new = key not in self._warned and len(self._warned) < _MOST_FINDINGS
        if is_new:
            self._warned.add(key)
        return is_new

    def warn(self, item: Word | Form, message: str) -> None:
        if self.is_new_slip(message):
            self.findings.append(Finding(item.where, message))

    def typed_list(self, items: Iterable[Word | Form]) -> list[tuple[Word, tuple[Word, ...]]]:
        named: list[tuple[Word, tuple[Word, ...]]] = []
        waiting: list[Word] = []
        stream = iter(items)
        for item in stream:
            if isinstance(item, Form):
                raise fault(item, "A list of names has no brackets in it; remove these.")
            if not item.startswith("-"):
                waiting.append(item)
                continue
            if item != "-":
                self.warn(item, f'"{item}" is read as "- {item[1:]}"; add the space.')
            kind = next(stream, None) if item == "-" else Word.at(item[1:], item.where)
            kinds: list[Any] = kind[1:] if isinstance(kind, Form) and kind.head == "either" else [kind]
            if not kinds or not all(isinstance(one, Word) and not one.startswith("?") for one in kinds):
                raise fault(item, 'A type must follow "-".')
            named += [(name, tuple(kinds)) for name in waiting]
            waiting = []
        return named + [(name, (Word.at(ANY_TYPE, name.where),)) for name in waiting]

    def declare_types(self, items: Iterable[Word | Form]) -> None:
        for name, parents in self.typed_list(items):
            self.parents.setdefault(str(name), set()).update(map(str, parents))
            for parent in parents:
                self.parents.setdefault(str(parent), set())

    def supertypes(self) -> dict[str, frozenset[str]]:
        found = {}
        for name in self.parents:
            above = [name]
            for kind in above:
                above += self.parents[kind].difference(above)
            found[name] = frozenset([*above, ANY_TYPE])
        return found

    def known_types(self, kinds: Iterable[Word]) -> tuple[str, ...]:
        for kind in kinds:
            if kind not in self.parents:
                self.warn(kind, f'The type "{kind}" is not in :types.{nearest(kind, self.parents) or " Add it."}')
                self.parents[str(kind)] = set()
        return tuple(map(str, kinds))

    def declare_objects(self, items: Iterable[Word | Form], are_constants: bool) -> None:
        for name, kinds in self.typed_list(items):
            if name.startswith("?"):
                raise fault(name, f'An object\'s name has no "?"; write "{name[1:]}".')
            if name in self.objects:
                both = name in self.constants and not are_constants
                self.warn(name, f'"{name}" is {"both a constant and an object" if both else "listed twice"}; keep one.')
            self.objects.setdefault(str(name), set()).update(self.known_types(kinds))
            if are_constants:
                self.constants.add(str(name))

    def declare_predicate(self, form: Word | Form) -> None:
        if not isinstance(form, Form) or not form.head:
            raise fault(form, "A predicate is declared in brackets, such as (at ?who ?place).")
        parameters = tuple(Parameter(str(name), self.known_types(kinds)) for name, kinds in self.typed_list(form[1:]))
        if any(not parameter.name.startswith("?") for parameter in parameters):
            self.warn(form, f'The predicate "{form.head}" is declared with a name for a ?variable; add the "?".')
        earlier = self.predicates.get(form.head)
        if earlier is not None:
            self.warn(form, f'The predicate "{form.head}" is declared more than once; keep one.')
        if earlier is not None and len(earlier) == len(parameters):
            pairs = zip(earlier, parameters, strict=True)
            parameters = tuple(Parameter(one.name, one.types + other.types) for one, other in pairs)
        self.predicates[str(form.head)] = parameters

    def check_predicate(self, form: Form, fact: Fact) -> None:
        name, declared = fact[0], self.predicates.get(fact[0])
        if name == "=":
            if len(fact) != 3:
                raise fault(form, '"=" compares two names.')
        elif declared is None:
            if self.is_new_slip(f"predicate {name}"):
                advice = nearest(name, self.predicates) or " Add it."
                self.findings.append(Finding(form.where, f'The predicate "{name}" is not in :predicates.{advice}'))
        elif len(declared) != len(fact) - 1:
            wanted = f"{plural(len(declared), 'argument')} ({' '.join(one.name for one in declared)})"
            self.warn(form, f'"{name}" takes {wanted} but has {len(fact) - 1} here, which makes it a different fact.')

    def check_object(self, name: Word, in_domain: bool) -> None:
        if name not in self.objects:
            if self.is_new_slip(f"object {name}"):
                advice = nearest(name, self.objects) or f" Add it to {':constants' if in_domain else ':objects'}."
                self.findings.append(Finding(name.where, f'"{name}" is not a declared object.{advice}'))
            self.objects[str(name)] = {ANY_TYPE}
            self.constants.add(str(name))
        elif in_domain and name not in self.constants:
            self.warn(name, f'The domain names "{name}", an object of the problem; move it to :constants.')
