"""Graphviz's DOT language as nodes and edges, by recursive descent of its published grammar.

It also takes two things that Graphviz refuses and people write: an attribute with no value, and the wrong kind of edge.
"""

import itertools
from dataclasses import dataclass, field

from .assembling import check_size
from .dot_tokens import DotSyntaxError, Markup, Token, tokens_of

Keys = dict[str, str]
MAX_DEPTH = 100


@dataclass
class DotGraph:
    is_directed: bool = False
    keys: Keys = field(default_factory=dict)
    """Its own attributes, with those of its subgraphs."""
    nodes: dict[str, Keys] = field(default_factory=dict)
    edges: list[tuple[str, str, Keys]] = field(default_factory=list)
    has_wrong_edges: bool = False
    """Whether it has `->` in a graph, or `--` in a digraph."""


@dataclass
class _Scope:
    """A graph or a subgraph. A node or an edge takes the defaults that hold where it first appears."""

    parent: "_Scope | None" = None
    defaults: dict[str, Keys] = field(default_factory=lambda: {"node": {}, "edge": {}})
    members: dict[str, None] = field(default_factory=dict)
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)

    def chain(self) -> list["_Scope"]:
        """From the whole graph down to this."""
        return [*self.parent.chain(), self] if self.parent else [self]

    def inherited(self, kind: str) -> Keys:
        return {key: value for scope in self.chain() for key, value in scope.defaults[kind].items()}


def parse_dot(text: str) -> DotGraph:
    return _Parser(text).graph()


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = tokens_of(text)
        self._next = next(self._tokens)
        self._graph = DotGraph()
        self._is_strict = False
        self._named_edges: dict[tuple[str, str, str], Keys] = {}

    def graph(self) -> DotGraph:
        self._is_strict = self._takes("strict")
        self._graph.is_directed = self._takes("digraph")
        if not self._graph.is_directed:
            self._expect("graph")
        if self._next.kind == "name":
            self._name()
        closing = self._body(_Scope())
        while self._takes(";"):
            pass
        if self._next.kind != "end":
            raise DotSyntaxError(closing.start, 'it goes on after its graph ends there; remove a "}", or the rest')
        return self._graph

    def _body(self, scope: _Scope) -> Token:
        """Returns its closing brace."""
        if len(scope.chain()) > MAX_DEPTH:
            raise DotSyntaxError(self._next.start, f"it nests its braces past the limit of {MAX_DEPTH}")
        self._expect("{")
        while not self._is_at("}"):
            if not self._takes(";"):
                self._statement(scope)
        return self._advance()

    def _statement(self, scope: _Scope) -> None:
        if self._is_at("graph", "node", "edge"):
            kind = self._advance().text
            (self._graph.keys if kind == "graph" else scope.defaults[kind]).update(self._attributes())
            return
        first = self._name() if self._next.kind == "name" else None
        if first is not None and self._takes("="):
            self._graph.keys[first] = self._name()
            return
        groups = [self._group(scope, first)]
        while self._is_at("->", "--"):
            self._graph.has_wrong_edges |= (self._advance().text == "->") != self._graph.is_directed
            groups.append(self._group(scope, self._name() if self._next.kind == "name" else None))
        keys = self._attributes()
        if len(groups) == 1 and first is not None:
            for node in groups[0]:
                self._graph.nodes[node].update(keys)
        for tails, heads in itertools.pairwise(groups):
            check_size(0, len(self._graph.edges) + len(tails) * len(heads))
            for tail, head in itertools.product(tails, heads):
                self._edge(scope, tail, head, keys)

    def _group(self, scope: _Scope, first: str | None) -> list[str]:
        """The nodes of a list that begins with `first`, or else of a subgraph."""
        if first is None:
            return list(self._subgraph(scope).members)
        nodes = [self._node(scope, first)]
        while self._takes(","):
            nodes.append(self._node(scope, self._name()))
        return nodes

    def _subgraph(self, parent: _Scope) -> _Scope:
        if not self._is_at("subgraph", "{"):
            raise self._unexpected("a room's name")
        scope = _Scope(parent)
        if self._takes("subgraph") and self._next.kind == "name":
            # One that is opened again still has its nodes and its defaults.
            scope = parent.subgraphs.setdefault(self._name(), scope)
            if not self._is_at("{"):
                return scope
        self._body(scope)
        return scope

    def _node(self, scope: _Scope, name: str) -> str:
        # A port only says where on its node an edge is drawn.
        while self._takes(":"):
            self._name()
        name = str(name)
        if name not in self._graph.nodes:
            self._graph.nodes[name] = scope.inherited("node")
            check_size(len(self._graph.nodes), 0)
        for holder in scope.chain():
            holder.members[name] = None
        return name

    def _edge(self, scope: _Scope, tail: str, head: str, keys: Keys) -> None:
        """In a strict graph, or with the same `key`, an edge that is given again is the same edge."""
        first, second = (tail, head) if self._graph.is_directed else sorted((tail, head))
        name = "" if self._is_strict else keys.get("key")
        if name is not None and (first, second, name) in self._named_edges:
            self._named_edges[first, second, name].update(keys)
            return
        own = scope.inherited("edge") | keys
        self._graph.edges.append((tail, head, own))
        if name is not None:
            self._named_edges[first, second, name] = own

    def _attributes(self) -> Keys:
        keys = {}
        while self._takes("["):
            while not self._takes("]"):
                name = self._name()
                keys[name] = self._name() if self._takes("=") else "true"
                if self._is_at(",", ";"):
                    self._advance()
        return keys

    def _name(self) -> str:
        if self._next.kind != "name":
            raise self._unexpected("a name")
        parts = [self._advance().text]
        while self._takes("+"):
            if self._next.kind != "name":
                raise self._unexpected("more text")
            parts.append(self._advance().text)
        return Markup("".join(parts)) if isinstance(parts[0], Markup) else "".join(parts)

    def _is_at(self, *texts: str) -> bool:
        return self._next.kind in ("sign", "keyword") and self._next.text in texts

    def _takes(self, text: str) -> bool:
        is_there = self._is_at(text)
        if is_there:
            self._advance()
        return is_there

    def _expect(self, text: str) -> None:
        if not self._takes(text):
            raise self._unexpected(f'"{text}"')

    def _advance(self) -> Token:
        token = self._next
        self._next = next(self._tokens, token)
        return token

    def _unexpected(self, wanted: str) -> DotSyntaxError:
        if self._next.kind == "end":
            return DotSyntaxError(self._next.start, 'it ends too early; close each "[" and "{"')
        return DotSyntaxError(self._next.start, f"it has {self._next.text[:30]!r} where {wanted} should be")
