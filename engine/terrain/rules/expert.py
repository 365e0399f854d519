"""An expert's own clingo constraints: rules only, which can forbid graphs but not rewrite the model."""

import re
from pathlib import Path
from typing import Any

import clingo
from clingo import ast

from ...errors import InputError
from ..world import World
from .candidates import type_term

_MOST_GROUND_RULES = 1_000_000
_READABLE = "region/1, type/2, parent/2, inside/2, land/2 and link/2"


class _TypeNames(ast.Transformer):
    """Turns `city` and `"city"` into the solver's number for that type."""

    def __init__(self, world: World) -> None:
        self._world = world

    def visit_SymbolicTerm(self, term: ast.AST) -> ast.AST:
        symbol = term.symbol
        if symbol.type not in (clingo.SymbolType.String, clingo.SymbolType.Function):
            return term
        name = symbol.string if symbol.type == clingo.SymbolType.String else symbol.name
        return term.update(symbol=clingo.Number(type_term(self._world, name))) if name in self._world.types else term

    def visit_Function(self, function: ast.AST) -> ast.AST:
        function = function.update(**self.visit_children(function))
        kind = function.arguments[1] if function.name == "type" and len(function.arguments) == 2 else None
        if (
            kind is not None
            and kind.ast_type == ast.ASTType.SymbolicTerm
            and kind.symbol.type != clingo.SymbolType.Number
        ):
            raise _fault(function, f"there is no region type {kind}; use one of {', '.join(self._world.types)}")
        return function


class _RuleCounter:
    def __init__(self) -> None:
        self._count = 0

    def rule(self, *_: Any) -> None:
        self._count += 1
        if self._count > _MOST_GROUND_RULES:
            raise InputError(f"The constraints expand past the limit of {_MOST_GROUND_RULES:,} rules; simplify them.")


def add_constraints(control: clingo.Control, world: World, text: str) -> None:
    """They go in the program part `expert`, to be grounded after the model."""
    if directive := re.search(r"#\s*(include|script)", text):
        raise InputError(f"The constraints may hold only rules, not {directive[0]}.")
    statements: list[ast.AST] = []
    messages: list[str] = []
    try:
        # clingo cuts a stray accented letter in two when it complains, and cannot then decode its own message.
        bare = re.sub(r'"(?:\\.|[^"\\\n])*"|[^\x01-\x7f]', lambda found: found[0] if found[0][1:] else "?", text)
        ast.parse_string(bare, statements.append, logger=lambda _, message: messages.append(message))
    except RuntimeError:
        raise complaint(messages) from None
    model = Path(__file__).with_name("regions.lp").read_text(encoding="utf-8")
    if world.is_directed:
        model += re.sub(r"%.*", "", Path(__file__).with_name("places.lp").read_text(encoding="utf-8")) + " stop( runs("
    reserved = set(re.findall(r"\b([a-z_]+)[(/]", model))
    with ast.ProgramBuilder(control) as builder:
        builder.add(statements[0].update(name="expert"))
        for statement in statements[1:]:
            if statement.ast_type == ast.ASTType.Comment:
                continue
            if statement.ast_type != ast.ASTType.Rule:
                raise _fault(statement, "only rules are allowed, not directives")
            choices = getattr(statement.head, "elements", [])
            heads = [str(choice.literal) for choice in choices if hasattr(choice, "literal")]
            if taken := reserved.intersection(re.findall(r"\b([a-z_]+)\(", " ".join(heads) or str(statement.head))):
                raise _fault(
                    statement, f"{min(taken)} belongs to the model; constrain it with `:-`, or use another name"
                )
            builder.add(_TypeNames(world)(statement))


def ground_constraints(control: clingo.Control, messages: list[str]) -> None:
    """`messages` is where the control logs."""
    messages.clear()
    control.register_observer(_RuleCounter())  # type: ignore[arg-type]
    try:
        control.ground([("expert", [])])
    except RuntimeError:
        raise complaint(messages) from None
    for message in messages:
        if "does not occur" in message:
            raise complaint([f"{message}; the model offers {_READABLE}"])


def complaint(messages: list[str]) -> InputError:
    message = " ".join((messages or ["it cannot be read"])[0].split())
    line = re.match(r"<\w+>:(\d+)\S* \w+: ", message)
    where = f"Line {line[1]} of the constraints" if line else "The constraints"
    return InputError(f"{where}: {message[line.end() if line else 0 :][:200].rstrip('.')}.")


def _fault(node: ast.AST, message: str) -> InputError:
    return InputError(f"Line {node.location.begin.line} of the constraints: {message}.")
