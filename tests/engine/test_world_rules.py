"""From a world file to its region graphs."""

import itertools
import re
import tomllib
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from levelsmith.engine.errors import InputError, NoSolutionError
from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.settings import TerrainSettings
from levelsmith.engine.terrain.terrain import solve_graphs
from levelsmith.engine.terrain.world_file import load_world, parse_world
from support.marks import seeds
from support.world_checker import broken_rules

PAPER = resolve("paper").read_text(encoding="utf-8")


def rule(name, each, relation, other, **limits):
    lines = [f"{key} = {value}" for key, value in limits.items()]
    return "\n".join(["", "[[rules]]", f'name = "{name}"', f'each = "{each}"', f'{relation} = "{other}"', *lines, ""])


def solved(text, seed=0, worlds=1):
    return solve_graphs(parse_world(text), TerrainSettings(worlds=worlds), seed)


def broken(text, graph):
    types, parents = ({r.id: getattr(r, key) for r in graph.regions} for key in ("type", "parent"))
    return list(broken_rules(tomllib.loads(text), types, parents, set(map(frozenset, graph.links))))


def as_network(graph):
    network = nx.DiGraph()
    network.add_nodes_from((region.id, {"type": region.type}) for region in graph.regions)
    network.add_edges_from((region.parent, region.id) for region in graph.regions[1:])
    network.add_edges_from([*graph.links, *(link[::-1] for link in graph.links)])
    return network


def isomorphic(first, second):
    return nx.is_isomorphic(as_network(first), as_network(second), lambda a, b: a == b)


def test_linked_cities_share_their_land_and_seeds_differ_in_structure():
    graphs = [solved(PAPER, seed)[0] for seed in range(12)]
    for graph in graphs:
        assert broken(PAPER, graph) == []
        ((first, second),) = graph.links
        assert graph.regions[first].parent == graph.regions[second].parent
    assert sum(not isomorphic(a, b) for a, b in itertools.pairwise(graphs)) > 5
    assert solved(PAPER, 3) == [graphs[3]]


def test_every_different_world_is_found_and_no_more():
    # Three mountains go on the continent and two interchangeable islands in six ways.
    graphs = solved(PAPER, worlds=6)
    assert not any(isomorphic(a, b) for a, b in itertools.combinations(graphs, 2))
    with pytest.raises(NoSolutionError, match="Only 6 different worlds"):
        solved(PAPER, worlds=7)


def random_world(generator):
    text = PAPER[: PAPER.index("[[rules]]")]
    text = re.sub(r"count = \d", lambda _: f"count = {sorted(generator.integers(1, 5, 2).tolist())}", text)
    rules = {}
    for number in range(generator.integers(1, 4)):
        each, relation, other = [
            ("island", "has", "city"),
            ("island", "has", "mountain"),
            ("continent", "has", "mountain"),
            ("city", "beside", "lake"),
            ("mountain", "beside", "mountain"),
            ("city", "next", "city"),
        ][generator.integers(6)]
        limit = {generator.choice(["min", "max"]): generator.integers(3)}
        rules[f"rule {number}"] = rule(f"rule {number}", each, relation, other, **limit)
    return text, rules


@pytest.mark.parametrize("seed", range(30))
def test_random_rules_hold_or_each_named_one_is_needed_for_the_conflict(seed):
    base, rules = random_world(np.random.default_rng(seed))
    text = base + "".join(rules.values())
    try:
        assert broken(text, solved(text, seed)[0]) == []
    except NoSolutionError as error:
        named = re.findall(r'the rule "(.*?)"', str(error))
        counted = re.findall(r"the count of (\w+)", str(error))
        for name in {"continent", "island", "lake", "mountain", "city"} - set(counted):
            base = re.sub(rf"(regions.{name}]\n)count = .*", r"\1count = [0, 12]", base)
        if "is next to" not in str(error):
            base = base.replace('next = ["city"]', "")
        with pytest.raises(NoSolutionError, match="cannot"):
            solved(base + "".join(rules[name] for name in named))
        for dropped in named:
            assert solved(base + "".join(rules[name] for name in named if name != dropped))


def test_a_conflict_leaves_out_what_plays_no_part():
    text = PAPER + rule("Peaks everywhere", "island", "has", "mountain", min=2)
    with pytest.raises(NoSolutionError) as caught:
        solved(text)
    assert re.findall(r'count of (\w+)|rule "(.*?)"', str(caught.value)) == [
        ("island", ""),
        ("mountain", ""),
        ("", "Peaks everywhere"),
    ]


def test_a_large_tight_world_is_solved_and_one_city_more_is_refused():
    text = (
        'root = "sea"\n[regions.sea]\ncontains = ["island"]\n[regions.island]\ncount = 200\ncontains = ["city"]\n'
        '[regions.city]\ncount = 400\nnext = ["city"]\n'
    ) + rule("Two each", "island", "has", "city", max=2)
    (graph,) = solved(text)
    assert set(Counter(region.parent for region in graph.regions if region.type == "city").values()) == {2}
    with pytest.raises(NoSolutionError, match="Two each"):
        solved(text.replace("400", "401"))


def islands(count, city, *rules, nested=False):
    return (
        f'root = "sea"\nregions.sea.contains = ["island"]\nregions.city = {{ {city} }}\n'
        f'regions.island = {{ count = {count}, contains = ["city", "lake"] }}\n'
        f"regions.lake.contains = {['island'] * nested}\n" + "".join(rules)
    )


@pytest.mark.parametrize(
    "text",
    [
        islands(4, "", rule("a", "island", "has", "city", min=1), rule("b", "city", "beside", "city", min=3)),
        islands(4, "", rule("a", "island", "has", "city", min=1), rule("b", "city", "next", "city", min=3)),
        islands(9, "", rule("a", "island", "has", "city", min=3), nested=True),
        islands(60, 'count = 200, next = ["city"]', rule("a", "island", "has", "city", min=1), nested=True),
        'constraints = ":- #count { R : type(R, city) } < 12."\n' + islands(2, ""),
    ],
)
def test_types_without_a_count_get_as_many_as_the_rules_need(text):
    assert broken(text, solved(text)[0]) == []


@pytest.mark.parametrize(
    "text",
    [
        islands(12, "count = 13", rule("Tight", "city", "beside", "city", max=0)),
        islands(8, 'count = 15, next = ["city"]', rule("Tight", "island", "has", "city", max=2)),
        islands(1, 'count = 13, next = ["city"]', rule("Tight", "city", "next", "city", max=1)),
        islands(12, "count = 13", rule("Tight", "island", "has", "city", max=1), nested=True),
    ],
)
def test_conflicts_of_counting_are_named(text):
    with pytest.raises(NoSolutionError, match=r"cannot all hold.*Tight"):
        solved(text)


@pytest.mark.parametrize("seed", seeds(20, 40))
def test_arithmetic_refuses_only_what_trying_every_graph_refuses(seed):
    generator = np.random.default_rng(seed)
    cities, kinds = int(generator.integers(2, 5)), [("island", "has"), ("city", "beside"), ("city", "next")]
    rules = [
        rule("r", *kinds[kind], "city", **{generator.choice(["min", "max"]): generator.integers(3)})
        for kind in generator.integers(3, size=2)
    ]
    text = islands(2, f"count = {cities}" + ', next = ["city"]' * (seed % 2), *rules)
    types = dict(enumerate(["sea", "island", "island", "lake", *["city"] * cities]))
    world, possible = tomllib.loads(text), False
    for *homes, lake in itertools.product((1, 2), repeat=cities + 1):
        parents = dict(enumerate([None, 0, 0, lake, *homes]))
        roads = [
            frozenset(p) for p in itertools.combinations(range(4, 4 + cities), 2) if parents[p[0]] == parents[p[1]]
        ]
        choices = (set(links) for count in range(len(roads) + 1) for links in itertools.combinations(roads, count))
        possible = possible or any(not list(broken_rules(world, types, parents, links)) for links in choices)
    if possible:
        assert broken(text, solved(text)[0]) == []
    else:
        with pytest.raises(NoSolutionError, match="cannot"):
            solved(text)


def test_a_graph_is_drawn_again_until_the_sizes_fit():
    text = 'root = "sea"\nregions.sea.contains = ["island"]\nregions.lake = { count = 2, size = 600 }\n'
    text += 'regions.island = { count = 2, size = 900, contains = ["lake"] }'
    for seed in range(6):
        assert len({region.parent for region in solved(text, seed)[0].regions if region.type == "lake"}) == 2


def test_expert_constraints_hold():
    text = (
        'constraints = """\n{ chosen(M) : type(M, mountain) } = 3.\n:- chosen(M), parent(M, P), type(P, island).\n"""\n'
    )
    for seed in range(4):
        (graph,) = solved(text + PAPER, seed)
        assert {graph.regions[r.parent].type for r in graph.regions if r.type == "mountain"} == {"continent"}


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        (":- type(X, cty).", "no region type cty"),
        (":- type(X, city", "Line 2 of the constraints|Line 1 of the constraints"),
        ("#script (python) x #end.", "only rules"),
        ("link(1, 2).", "belongs to the model"),
        (":- lnk(A, B).", "the model offers"),
    ],
)
def test_bad_constraints_are_named(constraints, message):
    with pytest.raises(InputError, match=message):
        solved(f"constraints = '{constraints}'\n{PAPER}")


def test_a_types_name_is_never_read_as_a_program():
    name = "a). :- region(0). b(é"
    text = f'root = "sea"\n[regions.sea]\ncontains = ["{name}"]\n[regions."{name}"]\ncount = 2\n'
    assert [region.type for region in solved(text)[0].regions] == ["sea", name, name]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('has = "city"', 'has = "citty"', 'no region type "citty"; did you mean "city"'),
        ('["island", "continent"]', '["ilsand", "continent"]', 'did you mean "island"'),
        ("count = 3", "cuont = 3", 'did you mean "count"'),
        ("count = 3", "count = [4, 2]", "a range such as"),
        ("count = 3", "octaves = 40", "octaves must be a whole number from 1 to 12"),
        ("count = 3", 'colours = [[0, "red"]]', "#rrggbb"),
    ],
)
def test_a_slip_gets_its_line(old, new, message):
    line = PAPER[: PAPER.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=f"Line {line} of .*{message}"):
        parse_world(PAPER.replace(old, new))


def test_a_file_from_notepad_is_the_same_world(tmp_path):
    (tmp_path / "é w.TOML").write_bytes(b"\xef\xbb\xbf" + PAPER.replace("\n", "\r\n").encode() + b"\r\n\r\n")
    assert load_world(tmp_path / "é w.TOML") == parse_world(PAPER)


def test_too_many_regions_are_refused():
    with pytest.raises(InputError, match="limit of 5,000"):
        parse_world(PAPER.replace("count = 3", "count = 1000000"))
