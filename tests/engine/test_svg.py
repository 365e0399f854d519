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
