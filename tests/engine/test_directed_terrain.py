"""Rules of place, lines and landforms, judged on the files that are written."""

import numpy as np
import pytest
import shapely
from scipy import ndimage

from levelsmith.engine.errors import InputError
from levelsmith.engine.templates import resolve
from levelsmith.engine.terrain.world_file import parse_world
from support.briefs import brief
from support.marks import seeds
from support.terrains import Built, land_with
from support.world_checker import faults

VALLEY = resolve("valley").read_text(encoding="utf-8")


def rule(each, relation, other, **keys):
    return f'[[rules]]\neach = "{each}"\n{relation} = "{other}"\n' + "".join(f"{k} = {v}\n" for k, v in keys.items())


@pytest.fixture(scope="module")
def valley(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("valley"), VALLEY, "--seed", 2)


@pytest.mark.parametrize("seed", seeds(5, 40))
def test_a_brief_that_can_be_met_is(tmp_path, seed):
    assert Built(tmp_path, brief(seed)).faults() == []


def test_the_valley_is_what_the_director_asked_for(valley):
    assert len([line for line in VALLEY.splitlines() if line]) <= 40 and "points" not in VALLEY
    assert valley.faults() == []
    medians = {
        name: np.median(valley.heights(name)) for name in ("north range", "south range", "lake", "castle", "village")
    }
    assert min(medians["north range"], medians["south range"]) > medians["lake"] + 300
    assert medians["castle"] > medians["village"] + 60
    shore = ndimage.distance_transform_edt(~valley.water)
    assert np.median(valley.height[valley.mask("cliffs") & (shore < 5)]) > 50


def test_a_lake_overflows_to_the_sea_in_a_river_that_widens(valley):
    lake = ndimage.binary_dilation(valley.mask("lake"), iterations=2)
    (number,) = [
        n for n, river in enumerate(valley.rivers) if lake[tuple(river[0])] and valley.mask("sea")[tuple(river[-1])]
    ]
    level = next(region["water_level"] for region in valley.result["regions"] if region["type"] == "lake")
    assert valley.height[tuple(valley.rivers[number][0])] == pytest.approx(level, abs=0.5)
    with np.load(valley.folder / "shapes.npz") as shapes:
        widths = [shapes[f"river_{river}"] for river in range(len(valley.rivers))]
    assert all((np.diff(own) > -1e-6).all() for own in widths) and widths[number][0] > widths[0][-1] > widths[0][0]


def test_a_directed_preview_predicts_the_final_terrain(valley, tmp_path):
    fine = Built(tmp_path, VALLEY, "--seed", 2, "--size", 1025)
    assert fine.faults() == [] and (valley.ids == fine.ids[::4, ::4]).mean() > 0.99
    assert np.corrcoef(valley.height.ravel(), fine.height[::4, ::4].ravel())[0, 1] > 0.998


@pytest.mark.parametrize(
    "more",
    [
        rule("lake", "near", "sea", distance=10),
        rule("village", "above", "castle"),
        rule("village", "sees", "pass", min=1) + rule("village", "sees", "pass", max=0),
        rule("south range", "north_of", "lake"),
        '[[lines]]\nkind = "road"\nfrom = "village"\nto = "south"\n',
    ],
)
def test_the_checker_notices_what_does_not_hold(valley, more):
    assert faults(valley.folder, VALLEY + more)
    assert faults(valley.folder, "road_grade = 0.05\n" + VALLEY)


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        (
            rule("village", "north_of", "lake") + rule("lake", "north_of", "village"),
            ["village north of lake", "lake north of village"],
        ),
        (
            rule("village", "touches", "lake") + rule("lake", "far", "village", distance=500),
            ["village touches lake", "lake far from village"],
        ),
        (
            rule("village", "above", "lake") + rule("lake", "above", "crag") + rule("crag", "above", "village"),
            ["crag above village"],
        ),
        (
            rule("village", "south_of", "crag"),
            ["village south of crag", "each village is at the north", "each crag is at the south"],
        ),
        (rule("village", "near", "lake", distance=900, min=2), ["village near lake", "the count of lake"]),
    ],
)
def test_rules_of_place_that_conflict_are_named(tmp_path, capsys, rules, named):
    world = land_with(village='at = "north"', lake="", crag='at = "south"') + rule("lake", "west_of", "crag") + rules
    Built(tmp_path, world, status=3)
    message = capsys.readouterr().err
    assert "cannot all hold" in message and all(part in message for part in named) and "west of" not in message


def test_with_no_rule_to_blame_the_one_that_failed_most_is_named(tmp_path, capsys):
    Built(
        tmp_path,
        land_with(village="", lake="", hill="")
        + rule("hill", "east_of", "lake")
        + rule("village", "far", "lake", distance=6000),
        status=3,
    )
    assert "failed most" in (message := capsys.readouterr().err) and '"village far from lake"' in message


def test_rules_reach_across_parents_and_out_to_the_sea(tmp_path):
    world = 'root = "sea"\n[regions]\nsea = { contains = ["continent"] }\n'
    world += 'continent = { count = 1, contains = ["port", "hill", "lake"] }\n'
    world += 'port = { count = 1 }\nlake = { count = 1 }\nhill = { count = 1, contains = ["castle"] }\n'
    world += "castle = { count = 1 }\n"
    world += (
        rule("port", "touches", "sea")
        + rule("castle", "far", "sea", distance=300)
        + rule("castle", "near", "lake", distance=250)
    )
    built = Built(tmp_path, world + rule("castle", "sees", "port", max=0))
    assert built.faults() == []
    assert ndimage.distance_transform_edt(~built.mask("sea"))[built.mask("port")].min() < 3


@pytest.mark.parametrize("size", [129, 513])
def test_a_drawn_river_runs_downhill_where_it_was_drawn(tmp_path, size):
    points = [[-1700, 1500], [-900, 900], [-600, 0], [200, -300], [900, -1200]]
    hill = '[[outlines]]\ntype = "hill"\npoints = [[-1100, -400], [-100, -400], [-100, 500], [-1100, 500]]\n'
    built = Built(
        tmp_path,
        land_with(hill="", village="") + hill + f'[[lines]]\nkind = "river"\npoints = {points}\n',
        "--size",
        size,
    )
    (river,) = (one["path"] for one in built.result["rivers"] if one.get("line") == 0)
    course = shapely.LineString(built.metres(river))
    assert built.faults() == [] and course.buffer(40).contains(shapely.LineString(points))


def test_a_stroke_that_overshoots_a_river_ends_in_it(tmp_path):
    strokes = [[[-1900, 0], [1900, 0]], [[0, 1900], [0, -120]], [[900, -1900], [900, 1500]]]
    built = Built(tmp_path, land_with() + "".join(f'[[lines]]\nkind = "river"\npoints = {one}\n' for one in strokes))
    assert built.faults() == [] and len({tuple(river[-1]) for river in built.rivers[:3]}) == 1
    assert built.result["notes"] == ['The line "drawn river 3" ends in another river, which it cannot cross.']


@pytest.mark.parametrize("seed", seeds(2, 10))
def test_a_pass_beside_a_valley_leads_out_of_it(tmp_path, seed):
    world = land_with(village="", range="", **{"pass": ""}).replace("range = { count = 1", "range = { count = 2")
    world += '[[lines]]\nkind = "valley"\nfrom = "west"\nto = "east"\n'
    built = Built(
        tmp_path, world + '[[lines]]\nkind = "road"\nfrom = "village"\nthrough = "pass"\nto = "north"\n', "--seed", seed
    )
    path = tuple(np.transpose(built.result["roads"][0]["path"]))
    assert built.faults() == [] and built.height[path][built.mask("pass")[path]].max() > built.height[path].max() - 15


def test_a_stroke_through_a_drawn_village_goes_round_it(tmp_path):
    village = '[[outlines]]\ntype = "village"\npoints = [[-150, -100], [150, -100], [150, 200], [-150, 200]]\n'
    built = Built(
        tmp_path,
        land_with(village="") + village + '[[lines]]\nkind = "river"\npoints = [[-1900, 0], [0, 0], [2000, 0]]\n',
    )
    assert built.faults() == [] and built.rivers[0][0, 1] < 10 and built.rivers[0][-1, 1] == 256


def test_a_drawn_road_keeps_its_line_and_its_grade(tmp_path):
    points = [[-1800, -300], [0, 200], [1800, 0]]
    built = Built(
        tmp_path,
        "road_grade = 0.06\n" + land_with(hill='at = "middle"') + f'[[lines]]\nkind = "road"\npoints = {points}\n',
    )
    assert built.faults() == []
    assert (
        shapely.LineString(built.metres(built.result["roads"][0]["path"])).hausdorff_distance(
            shapely.LineString(points)
        )
        < 25
    )


@pytest.mark.parametrize(("kind", "north", "south"), [("ridge", -100, -100), ("valley", 50, 50), ("cliff", 15, -15)])
def test_a_line_shapes_the_land_beside_it(tmp_path, kind, north, south):
    built = Built(tmp_path, land_with() + f'[[lines]]\nkind = "{kind}"\npoints = [[-2100, 0], [2100, 0]]\n')
    aside = 4 if kind == "cliff" else 32
    on_line = built.height[128].mean()
    for row, least in ((128 - aside, north), (128 + aside, south)):
        assert (built.height[row].mean() - on_line) / least > 1


def test_a_road_climbs_in_hairpins_and_not_through_a_trench(tmp_path):
    world = (
        land_with(village='next = ["castle"]', mountain='size = 1500, contains = ["castle"]')
        + "castle = { count = 1 }\n"
    )
    built = Built(tmp_path, world + rule("castle", "above", "village", by=250) + rule("village", "touches", "mountain"))
    path = np.array(built.result["roads"][0]["path"])
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    assert built.faults() == [] and length > 1.4 * np.linalg.norm(path[0] - path[-1])
    assert np.abs(built.height - ndimage.median_filter(built.height, 7))[tuple(path.T)].mean() < 4


def test_a_road_finds_a_pass_by_itself(tmp_path):
    def outline(name, left, bottom, right, top):
        return (
            f'[[outlines]]\ntype = "{name}"\npoints = {[[left, bottom], [right, bottom], [right, top], [left, top]]}\n'
        )

    world = land_with(village='next = ["town"]', town="", range='contains = ["pass"]') + "pass = { count = 1 }\n"
    world += outline("range", -2500, -600, 2500, 600) + outline("pass", 500, -130, 760, 130)
    built = Built(tmp_path, world + outline("village", -300, 1300, 0, 1600) + outline("town", -300, -1600, 0, -1300))
    assert built.faults() == [] and built.mask("pass")[tuple(np.transpose(built.result["roads"][0]["path"]))].any()


@pytest.mark.parametrize(
    ("name", "rise", "steepest"),
    [("crag", 40, None), ("plateau", 70, 0.15), ("canyon", -35, None), ("valley", -20, None), ("marsh", -1, 0.04)],
)
def test_each_landform_has_its_form(tmp_path, name, rise, steepest):
    built = Built(tmp_path, land_with(**{name: 'at = "middle"'}))
    depth = ndimage.distance_transform_edt(built.mask(name))
    core, away = depth > depth.max() / 2, ndimage.distance_transform_edt(depth == 0)
    assert (np.median(built.height[core]) - np.median(built.height[(away > 4) & (away < 10)])) / rise > 1
    assert steepest is None or np.median(np.hypot(*np.gradient(built.height, built.cell))[core]) < steepest


def test_a_name_that_is_no_landform_gets_a_note(tmp_path):
    notes = Built(tmp_path, land_with(river="", zorn="", bluffs="", glade='landform = "meadow"'), "--size", 65).result[
        "notes"
    ]
    assert [note.split('"')[1] for note in notes] == ["river", "zorn"] and "is a line" in notes[0]
    assert parse_world('root = "valley"\n[regions.valley]\n').types["valley"].landform == "land"


@pytest.mark.parametrize(("exact", "wander"), [("false", (8, 90)), ("true", (0, 6))])
def test_a_drawn_sea_leaves_the_map_with_a_natural_shore(tmp_path, exact, wander):
    sea = f'[[outlines]]\ntype = "sea"\nexact = {exact}\n'
    sea += "points = [[900, -3000], [3000, -3000], [3000, 3000], [900, 3000]]\n"
    built = Built(tmp_path, land_with(sea="", village="") + sea)
    assert built.faults() == [] and built.water[:, -1].all()
    assert wander[0] <= (built.water.argmax(axis=1) * built.cell).std() < wander[1]
    assert np.median(built.height[:, built.water.argmax(axis=1).min() - 2]) < 15


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (rule("hill", "near", "lake"), "needs `distance`"),
        (rule("hill", "sees", "lake", by=3), "takes no `by`"),
        (rule("hill", "far", "lake", distance=5, min=1), "takes no min or max"),
        ('[[lines]]\nkind = "stream"\nfrom = "west"\nto = "lake"', 'no kind of line "stream"'),
        ('[[lines]]\nkind = "river"\nfrom = "wets"\nto = "lake"', 'did you mean "west"'),
        ('[[lines]]\nkind = "river"\nfrom = "west"', "needs `from` and `to`"),
        ('[[lines]]\nkind = "road"\npoints = [[0, 0], [0, 0]]', "two or more different"),
        ('pond = { at = "centre" }', "at must be one of"),
    ],
)
def test_a_slip_in_a_direction_gets_its_line(more, message):
    with pytest.raises(InputError, match=f"Line [6-9].*{message}|Line 1[0-9].*{message}"):
        parse_world(land_with(hill="", lake="") + more)
