import numpy as np
import pytest
import shapely
from PIL import Image
from shapely import affinity, box

from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.model import corner_count
from levelsmith.engine.maps.settings import MapSettings
from support.checker import aligned, overlap
from support.data import shared
from support.plans import HOUSE, SIZE, STYLES, WALLS, cover, painted


@pytest.fixture
def trace(tmp_path):
    def run(image, **settings):
        image.save(tmp_path / "plan.png")
        return load_map(tmp_path / "plan.png", MapSettings(**settings))

    return run


@pytest.mark.parametrize("style", STYLES)
def test_each_style_traces_on_the_defaults(trace, style):
    floor = trace(STYLES[style]()).map.floor
    assert overlap(floor, HOUSE) > 0.965
    assert len(floor.interiors) == len(HOUSE.interiors)
    assert corner_count(floor) <= 1.5 * corner_count(HOUSE)


def test_crisp_walls_come_out_exactly(trace):
    rooms = HOUSE.intersection(box(0, 0, 520, 600))
    floor = trace(painted(0, (rooms, 255))).map.floor
    assert shapely.equals_exact(floor.normalize(), rooms.simplify(0).normalize(), 1e-9)


@pytest.mark.parametrize("degrees", [1, 7, 30, 45])
def test_turned_walls_are_straight_and_square(trace, degrees):
    house = affinity.rotate(affinity.scale(HOUSE, 0.7, 0.7), degrees)
    floor = trace(painted(0, (house, 255))).map.floor
    assert corner_count(floor) <= corner_count(house) + 2
    assert floor.hausdorff_distance(house) < 2


def test_a_wall_one_pixel_thick_still_parts_rooms(trace):
    pixels = np.pad(np.full((300, 300), 255, np.uint8), 10)
    pixels[np.arange(250), np.arange(250)] = 0
    floor = trace(Image.fromarray(pixels)).map.floor
    assert floor.area > 89_000
    assert not floor.covers(shapely.LineString([(100, 200), (120, 240)]))


def test_pixel_art_keeps_every_cell(trace):
    cells = np.pad(np.array([[1, 1, 1, 0], [1, 0, 1, 1], [1, 1, 1, 0]], np.uint8), 1)
    floor = trace(Image.fromarray(255 * cells)).map.floor
    assert floor.equals((box(1, 1, 4, 4) | box(4, 2, 5, 3)) - box(2, 2, 3, 3))


def test_pick_is_in_scaled_map_coordinates_and_others_are_listed(trace):
    image = painted(0, (box(50, 50, 450, 550), 255), (box(500, 400, 700, 550), 255))
    assert [area.bounds for area in trace(image).other_areas] == [(500, 400, 700, 550)]
    assert trace(image, pick=(300, 250), scale=0.5).map.floor.bounds == (250, 200, 350, 275)
    with pytest.raises(InputError, match="no floor at 475, 100"):
        trace(image, pick=(475, 100))


def test_threshold_and_floor_overrule_the_guess(trace):
    image = painted(0, (box(50, 50, 750, 550), 100), (box(50, 50, 400, 550), 200))
    assert trace(image, threshold=0.2).map.floor.bounds == (50, 50, 750, 550)
    assert trace(image, threshold=0.6).map.floor.bounds == (50, 50, 400, 550)
    assert trace(image, floor="dark", pick=(5, 5)).map.floor.area == 800 * 600 - 700 * 500


def test_smallest_feature_and_tolerance_trade_detail(trace):
    image = painted(0, (shapely.Point(400, 300).buffer(250) - box(400, 300, 408, 308), 255))
    assert [len(trace(image, smallest_feature=size).map.floor.interiors) for size in (4, 12)] == [1, 0]
    exact, fine, coarse = (corner_count(trace(image, tolerance=pixels).map.floor) for pixels in (0, 1, 8))
    assert exact > 5 * fine and fine > 1.5 * coarse


def test_keep_symbols_keeps_lettering(trace):
    assert len(trace(STYLES["labels"](), keep_symbols=True).map.floor.interiors) > len(HOUSE.interiors)


def test_rows_of_columns_are_not_lettering(trace):
    columns = [box(x, 330, x + 16, 346) for x in range(80, 300, 26)]
    columns += [shapely.Point(x, 500).buffer(9).exterior.buffer(1) for x in range(90, 300, 28)]
    floor = trace(painted(255, (shapely.union_all([WALLS, *columns]), 0))).map.floor
    assert len(floor.interiors) == len(HOUSE.interiors) + len(columns)


def test_an_open_field_is_not_taken_for_a_building(trace):
    posts = shapely.union_all([box(x, y, x + 40, y + 40) for x in (100, 300, 600) for y in (100, 400)])
    assert trace(painted(255, (posts, 0))).map.floor.equals(box(0, 0, *SIZE) - posts)


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    tags = Image.Exif()
    tags[0x0112] = 6
    painted(0, (HOUSE, 255)).rotate(90, expand=True).save(tmp_path / "plan.jpg", exif=tags, quality=95)
    assert overlap(load_map(tmp_path / "plan.jpg").map.floor, HOUSE) > 0.99


@pytest.mark.parametrize("distance", [1200, 1e9], ids=["perspective", "isometric"])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [1, 0, 3, 2]], ids=["anticlockwise", "clockwise"])
def test_four_corners_give_the_view_from_above(trace, distance, order):
    def project(points):
        ground = ((points - [400, 300]) @ [1, 1j]) * np.exp(0.6j)
        depth = 1 + ground.imag * np.cos(0.7) / distance
        return 0.75 * np.column_stack([ground.real, ground.imag * np.sin(0.7)]) / depth[:, None] + [400, 300]

    corners = project(np.array([(60, 60), (520, 60), (520, 540), (60, 540)]))[order]
    floor = trace(painted(0, (shapely.transform(HOUSE, project), 255)), corners=tuple(corners.ravel())).map.floor
    assert overlap(aligned(floor, HOUSE), HOUSE) > 0.98
    width, height = np.ptp(np.reshape(floor.bounds, (2, 2)), axis=0)
    assert width / height == pytest.approx(680 / 480, rel=0.02)


def test_crossed_corners_are_refused(trace):
    with pytest.raises(InputError, match="in order"):
        trace(painted(0, (HOUSE, 255)), corners=(0, 0, 100, 100, 100, 0, 0, 100))


def test_a_large_picture_has_no_more_corners_than_a_small_one(trace):
    floor = trace(Image.fromarray(cover(WALLS, zoom=3) == 0), scale=1 / 3).map.floor
    assert corner_count(floor) == corner_count(HOUSE) and overlap(floor, HOUSE) > 0.998


def test_a_game_picture_matches_its_grid():
    traced, grid = (load_map(shared(name)).map.floor for name in ("plans/den312d.jpg", "grids/den312d.map"))
    assert overlap(aligned(traced, grid), grid) > 0.95


@pytest.mark.parametrize(
    ("name", "on_floor", "off_floor", "most_corners"),
    [
        ("autolab.png", [(100, 620), (750, 220), (460, 50)], [(700, 500), (200, 175)], 70),
        ("hospital_section.png", [(50, 380), (500, 300), (700, 40), (1000, 120)], [(200, 30)], 650),
        ("frieburg.png", [(400, 780), (560, 150), (150, 560)], [(100, 100), (400, 640)], 260),
        ("SRI-AIC-kwing.png", [(30, 130), (680, 165), (820, 170)], [(450, 150), (285, 150), (360, 250)], 800),
        ("home.svg", [(130, 110), (85, 220), (40, 150), (140, 30)], [(220, 220), (40, 80), (195, 40)], 260),
        ("hobbyshop_dupont.svg", [(600, 350), (450, 170), (600, 170)], [(400, 20), (531, 407)], 170),
    ],
)
def test_real_plans(name, on_floor, off_floor, most_corners):
    floor = load_map(shared(f"plans/{name}")).map.floor
    assert shapely.contains_xy(floor, on_floor).all()
    assert not shapely.contains_xy(floor, off_floor).any()
    assert corner_count(floor) <= most_corners


def test_a_grid_map_at_a_pixel_to_the_cell_keeps_its_doors(trace):
    cells = np.ones((500, 500), bool)
    cells[::10] = cells[:, ::10] = False
    cells[5::10, 10:-1] = cells[10:-1, 5::10] = True
    assert trace(Image.fromarray(cells)).map.floor.area == cells.sum()


def test_two_blocks_on_white_are_obstacles(trace):
    blocks = box(100, 100, 350, 280) | box(450, 300, 700, 520)
    assert trace(painted(255, (blocks, 0))).map.floor.equals(box(0, 0, *SIZE) - blocks)


def test_the_paper_is_not_listed_but_can_be_picked(trace):
    image = painted(255, (box(90, 90, 700, 500).exterior.buffer(3), 0))
    assert trace(image).other_areas == []
    assert trace(image, pick=(5, 5)).map.floor.bounds == (0, 0, *SIZE)
