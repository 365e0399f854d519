import math

import pytest
from shapely import box

from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.settings import MapSettings
from support.checker import overlap

ROOM = box(11, 21, 89, 69)
STROKED = '<rect x="10" y="30" width="80" height="50" style="fill:none;stroke:#000;stroke-width:2"/>'


@pytest.fixture
def read(tmp_path):
    def run(body, page='width="100mm" height="100mm" viewBox="0 0 100 100"', **settings):
        spaces = (
            'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
        )
        (tmp_path / "plan.svg").write_text(f"<svg {spaces} {page}>{body}</svg>", encoding="utf-8")
        return load_map(tmp_path / "plan.svg", MapSettings(**settings)).map.floor

    return run


@pytest.mark.parametrize(
    "body",
    [
        STROKED,
        STROKED + "<path/>",
        '<g id="plan"><path d="M10 30h80v50h-80z"/></g><style>#plan path{fill:none;stroke:#000;stroke-width:2}</style>',
        '<linearGradient id="s"><stop style="stop-color:#000"/></linearGradient>' + STROKED.replace("#000", "url(#s)"),
        '<symbol id="s" viewBox="-1 -1 39 24"><path d="M-1-1h39v24h-39z" fill="#ccc"/></symbol>'
        '<use href="#s" x="11" y="31" width="78" height="48"/>',
        f'<g id="walls">{STROKED}<path d="M49 31h2v48h-2z"/><path d="M48 31h4v48h-4z" fill="#fff"/></g>',
        '<path fill-rule="evenodd" d="M9 29H91V81H9Z M11 31H89V79H11Z"/>',
        '<path d="M9 29H91V81H9Z M11 31V79H89V31Z"/>',
        '<rect x="9" y="29" width="82" height="52"/><rect x="11" y="31" width="78" height="48" fill="#fff"/>',
        '<g stroke="#222" stroke-width="2"><path d="M10 30H90"/><path d="M90 30V80"/>'
        '<line x1="90" y1="80" x2="10" y2="80"/><polyline points="10,80 10,30"/></g>',
        '<g transform="translate(10 30)"><g transform="scale(2)">'
        '<rect width="25" height="40" transform="matrix(0 1 1 0 0 0)" fill="none" stroke="#000"/></g></g>',
        '<rect x="11" y="31" width="78" height="48" fill="#ddd"/>',
        '<rect x="11" y="31" width="78" height="48"/>',
        '<rect width="100" height="100"/><rect x="11" y="31" width="78" height="48" fill="#fff"/>',
        '<rect width="100" height="100" fill="#fff"/>' + STROKED,
        '<rect width="100" height="100" fill="#124"/>' + STROKED.replace("#000", "#fff"),
        STROKED.replace("fill:none", "fill:#eed"),
        '<style>.w{fill:none;stroke:black;stroke-width:2}</style><path class="w" d="M10 30h80v50h-80z"/>',
        STROKED + '<g style="display:none"><rect x="40" y="40" width="9" height="9"/></g>',
        STROKED + '<g opacity="0"><rect x="40" y="40" width="9" height="9"/></g><text x="20" y="50">Hall</text>',
        STROKED + '<path d="M0 50H100" stroke="#ff0"/><path d="M50 0V100" stroke="#000" stroke-dasharray="2 2"/>',
        f'<g inkscape:label="Walls">{STROKED}</g><g inkscape:label="Sofa"><circle cx="50" cy="50" r="9"/></g>',
        f'<defs><g id="a">{STROKED}</g><circle cx="50" cy="50" r="9"/></defs><use xlink:href="#a"/>',
        STROKED + '<symbol id="s"><circle cx="50" cy="50" r="9"/></symbol>',
    ],
)
def test_each_way_of_drawing_a_room_gives_that_room(read, body):
    assert read(body).symmetric_difference(ROOM).area < 1e-3


def test_the_page_starts_at_its_bottom_left_corner(read):
    assert read(STROKED, page='viewBox="-10 -20 100 110"').bounds == pytest.approx((21, 11, 99, 59))
    assert read(STROKED, page='width="200" height="100"').bounds == pytest.approx(ROOM.bounds)


def test_curves_keep_their_shape_under_a_skew(read):
    floor = read('<path transform="skewX(20)" d="M10 50a25 40 0 1 0 50 0a25 40 0 1 0-50 0z" fill="#ccc"/>')
    assert floor.area == pytest.approx(math.pi * 25 * 40, rel=0.005)
    assert len(floor.exterior.coords) < 150


def test_columns_stay_and_door_swings_go(read):
    partition = '<path d="M50 30V50 M50 60V80" stroke="#000" stroke-width="2"/>'
    door = '<path d="M50 50H60A10 10 0 0 1 50 60" fill="none" stroke="#000" stroke-width=".3"/>'
    body = STROKED + partition + door + '<circle cx="25" cy="50" r="2"/>'
    floor = read(body)
    assert floor.bounds == pytest.approx(ROOM.bounds) and len(floor.interiors) == 1
    assert read(body, keep_symbols=True).area < 0.6 * ROOM.area


def test_an_open_front_door_does_not_let_the_floor_out(read):
    floor = read('<path d="M45 30H10V80H90V30H55" fill="none" stroke="#000" stroke-width="2"/>')
    assert overlap(floor, ROOM) > 0.99


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "no floor"),
        ("<text>only words</text>", "no floor"),
        ("<g>", "not valid XML"),
        ('<path d="M0 0 L x"/>', "malformed"),
        ('<path d="M0 0H1e30V9z"/>', "coordinate"),
        ('<g id="a"><use xlink:href="#a"/></g>', "nests"),
        (
            '<g id="g0"/>' + "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 9 + "</g>" for n in range(12)),
            "elements",
        ),
    ],
)
def test_bad_drawings_name_their_fault(read, body, cause):
    with pytest.raises(InputError, match=cause):
        read(body)


def test_a_grey_partition_is_a_wall(read):
    assert read(STROKED + '<path d="M50 30V60" stroke="gray" stroke-width="2"/>').area == pytest.approx(ROOM.area - 58)


PILLAR = 'x="40" y="40" width="10" height="10"'
HOLE = box(40, 50, 50, 60)


@pytest.mark.parametrize(
    "body",
    [
        f'<style>#p{{fill:#000}} rect.a.b{{fill:none}}</style><rect id="p" class="a b" {PILLAR}/>',
        f'<style>.b{{fill:none}} .a{{fill:#000}}</style><rect class="a b" {PILLAR}/>',
        f'<style>.a{{fill:#000!important}}</style><rect class="a" style="fill:none" {PILLAR}/>',
        f'<style>g>rect:first-child[x^="4"]{{fill:#000}}</style><g fill="none"><rect {PILLAR}/></g>',
        f'<style>.a{{fill:#000}} @layer x{{#p{{fill:none}}}}</style><rect id="p" class="a" {PILLAR}/>',
        f'<style>:root{{--a:var(--b,#111);--c:var(--c)}}</style><rect style="fill:var(--c,var(--a))" {PILLAR}/>',
        f"<style>@media print{{rect{{fill:none}}}}@media (max-width:9px){{*{{fill:none}}}}</style><rect {PILLAR}/>",
        f'<style>@media screen and (width>=50px){{.a{{fill:#000}}}}</style><rect class="a" fill="none" {PILLAR}/>',
        f'<style media="(prefers-color-scheme:dark)">.a{{fill:#fff}}</style><rect class="a" {PILLAR}/>',
        f'<rect fill="none" style="fill:#000;fill:no-such(1)" {PILLAR}/>',
        f'<g color="oklch(20% 0.02 90)" fill="#fff"><rect fill="currentColor" {PILLAR}/></g>',
        f'<g fill="#fff"><rect style="fill:color-mix(in srgb,hsl(0 0% 0%/1) 90%,white)" {PILLAR}/></g>',
        f'<rect {PILLAR}/><rect x="20" y="40" width="9" height="9" fill="rgb(0 0 0/0)"/>',
        '<svg x="40" y="40" width="10" height="10" viewBox="5 5 1 1"><rect width="100" height="100"/></svg>',
        '<svg x="30" y="40" width="20" height="10" viewBox="0 0 2 2" preserveAspectRatio="xMaxYMid">'
        '<rect width="100%" height="100%"/></svg>',
        '<symbol id="s" viewBox="0 0 1 2" preserveAspectRatio="none"><rect width="1" height="2"/></symbol>'
        '<g fill="none"><use href="#s" fill="#000" x="4%" y="4" width="1" height="1" transform="scale(10)"/></g>',
        f'<switch><circle systemLanguage="fr" cx="20" cy="50" r="3"/><rect {PILLAR}/>'
        '<circle cx="70" cy="50" r="3"/></switch>',
        '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect x=".5" y=".5" width=".5" height=".5"/></clipPath>'
        '<rect x="30" y="30" width="20" height="20" clip-path="url(#c)"/>',
        '<clipPath id="a"><rect width="5" height="99"/></clipPath><clipPath id="c" clip-path="url(#a)">'
        '<rect width="99" height="5" fill="none"/></clipPath>'
        '<g transform="translate(40 40) scale(2)" style="clip-path:url(\'#c\')"><circle r="15"/></g>',
        '<mask id="m"><rect x="40" y="40" width="30" height="10" fill="#fff"/><rect x="50" width="50" height="99"/>'
        '</mask><circle cx="50" cy="50" r="20" mask="url(#m)"/>',
        '<path d="M4.5 40V50" stroke="#000" transform="scale(10 1)"/>',
        '<path d="M4.5 4V5" stroke="#000" stroke-width="10" vector-effect="non-scaling-stroke" transform="scale(10)"/>',
        '<path d="M45 40V50" stroke="#000" stroke-width="7.5pt" stroke-dasharray="4 0"/>',
        '<rect x="43" y="43" width="4" height="4" style="transform:scale(2.5);transform-origin:center;'
        'transform-box:fill-box"/>',
        f'<rect {PILLAR}/><g aria-label="I" id="text1"><rect x="20" y="40" width="2" height="9"/></g>',
    ],
)
def test_each_way_of_drawing_a_pillar_gives_that_pillar(read, body):
    assert read(STROKED + body).symmetric_difference(ROOM - HOLE).area < 1e-3


def test_white_lines_on_a_dark_page_are_walls(read):
    page = 'viewBox="0 0 100 100" style="background-color:#121212;color-scheme:dark"'
    assert read(STROKED.replace("#000", "light-dark(#000,#fff)"), page=page).symmetric_difference(ROOM).area < 1e-3


def storeys(first, second, more=""):
    return (
        f'<g id="{first}"{more}>{STROKED}<rect {PILLAR}/></g><g id="{second}">{STROKED}<path d="M70 40h9v20h-9z"/></g>'
    )


@pytest.mark.parametrize(("first", "second"), [("Level_1", "Level_2"), ("EG", "OG"), ("Layer_1", "Layer_2")])
def test_storeys_are_offered_and_not_merged(read, tmp_path, first, second):
    assert read(storeys(first, second)).area == pytest.approx(ROOM.area - 100)
    assert [note.about[0].id for note in load_map(tmp_path / "plan.svg").notes] == [second]
    assert read(storeys(first, second), layer=second.lower()).area == pytest.approx(ROOM.area - 180)


def test_a_hidden_storey_can_be_asked_for_and_a_wrong_name_lists_the_layers(read):
    body = storeys("Basement", "Ground_floor", ' style="display:none"')
    assert [round(ROOM.area - read(body, layer=layer).area) for layer in ("", "Basement")] == [180, 100]
    with pytest.raises(InputError, match='did you mean "Basement"'):
        read(body, layer="Basment")


def test_layers_of_one_storey_stay_together(read):
    body = f'<g id="Outline">{STROKED}</g><g id="Columns"><rect {PILLAR}/></g>'
    assert read(body).symmetric_difference(ROOM - HOLE).area < 1e-3
