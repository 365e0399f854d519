"""The rules of locks and keys again, played out in full with none of the engine's short cuts."""

import networkx as nx


class Player:
    """From a graph's JSON. A state is the room, the rooms visited, and the doors unlocked."""

    def __init__(self, document):
        nodes = [node if isinstance(node, dict) else {"id": node} for node in document["nodes"]]
        self.rooms = {node["id"]: self._words(node) for node in nodes}
        self.arcs = {}
        for tail, head, *keys in document["edges"]:
            keys = keys[0] if keys else {}
            self.arcs[tail, head] = self._words(keys)
            if not keys.get("one_way"):
                self.arcs.setdefault((head, tail), self._words(keys))
        start = next(room for room, words in self.rooms.items() if "s" in words)
        self.start = start, self._holding({start}), frozenset()

    def _words(self, keys):
        return [word.strip() for word in keys.get("label", "").split(",") if word.strip()]

    def _holding(self, rooms):
        return frozenset(room for room in rooms if any(word[0] in "kKIS" for word in self.rooms[room]))

    def step(self, state, head):
        room, visited, unlocked = state
        words, held = self.arcs.get((room, head), ["s"]), [word for one in visited for word in self.rooms[one]]
        if "s" in words or any(word[0] in "KIS" and word not in held for word in words):
            return None
        unlocked = unlocked | {frozenset((room, head))} if "k" in words else unlocked
        return (head, visited | self._holding({head}), unlocked) if len(unlocked) <= held.count("k") else None

    def after(self, way):
        state = self.start
        assert way[0] == state[0]
        for room in way[1:]:
            state = self.step(state, room)
            assert state, f"The way {way} is barred before {room}"
        return state

    def reachable(self):
        """The rooms that any way of playing comes to, past a goal too."""
        states, seen = [self.start], {self.start}
        for state in states:
            onward = {self.step(state, head) for tail, head in self.arcs if tail == state[0]} - seen - {None}
            states += onward
            seen |= onward
        return {room for room, _, _ in states}

    def solve(self):
        """The fewest moves that win, or None; the states that can still win; and the shortest way through each trap."""
        network, waiting = nx.DiGraph(), [self.start]
        network.add_nodes_from([self.start, "won"])
        for state in waiting:
            if "t" in self.rooms[state[0]]:
                network.add_edge(state, "won")
                continue
            for after in filter(None, (self.step(state, head) for tail, head in self.arcs if tail == state[0])):
                waiting += [after] * (after not in network)
                network.add_edge(state, after)
        alive, depths, traps = nx.ancestors(network, "won"), nx.shortest_path_length(network, self.start), {}
        for state, after in network.edges:
            if state in alive and after not in alive and after != "won":
                traps[state[0], after[0]] = min(traps.get((state[0], after[0]), 10**9), depths[state] + 1)
        return depths["won"] - 1 if "won" in depths else None, alive, traps
