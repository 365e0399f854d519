"""One small file for each reader, with the command that reads it."""

import re

from support.data import ROOT

STORED = ROOT / "tests" / "stored" / "format-1"
# The first file is the one under test. Other files that are named lie beside it.
READERS = {
    "room.geojson": "map {}",
    "room.svg": "map {}",
    "yard.map": "grid edit {}",
    "yard.map.scen": "grid solve yard.map {}",
    "world.toml": "terrain {} --size=65 --no-erosion",
    "graph.json": "locks {}",
    "graph.dot": "locks {}",
    "graph.graphml": "locks {}",
    "kit.json": "dungeon graph.json --kit={}",
    "quest.toml": "story {}",
    "domain.pddl": "story {} problem.pddl",
    "problem.pddl": "story domain.pddl {}",
    "board.toml": "story domain.pddl problem.pddl --board={}",
    "plan.txt": "story domain.pddl problem.pddl --saved={}",
    "jobs.toml": "batch {} --workers=1",
}
SCRAPS = [
    *b'( ) [ ] { } " , = - < > ; # \\ 0 -1 1e999 99999999999999999999 nan null true [] {} "" ?x \xff \x00'.split(),
    b"\n",
    b"",
]


def arguments(name, path, out):
    words = [str(STORED / word) if (STORED / word).is_file() else word.format(path) for word in READERS[name].split()]
    return [*words, "--no-preview", "--out", str(out)]


def damaged(content, chance):
    words = re.findall(rb"[\w.?:-]+|\s+|.", content, re.DOTALL)
    for _ in range(chance.choice((1, 1, 2, 4))):
        place = chance.randrange(len(words))
        words[place : place + chance.choice((0, 1, 1, 1, 5))] = [chance.choice(chance.choice((SCRAPS, words)))]
    return b"".join(words)
