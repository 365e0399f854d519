"""Connected parts from runs, against scipy's labels."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from levelsmith.engine.errors import InputError
from levelsmith.engine.maps.load import load_map
from levelsmith.engine.maps.parts import Parts
from levelsmith.engine.maps.pictures.shapes import opened, straight_runs


@pytest.mark.parametrize("diagonals_too", [False, True])
@pytest.mark.parametrize("share", [0, 0.2, 0.45, 0.6, 0.9, 1])
def test_parts_are_those_that_scipy_labels(share, diagonals_too):
    random = np.random.default_rng(0)
    for shape in [(1, 1), (1, 9), (9, 1), *random.integers(2, 30, (30, 2))]:
        mask = random.random(shape) < share
        labels, count = ndimage.label(mask, np.ones((3, 3)) if diagonals_too else None)
        parts, chosen = Parts(mask, diagonals_too), random.random(count + 1) < 0.5
        assert parts.count == count
        assert np.array_equal(parts.at(*np.indices(shape)), labels)
        assert parts.sizes().tolist() == [0, *np.bincount(labels.ravel())[1:]]
        assert parts.boxes().tolist() == [[c.start, r.start, c.stop, r.stop] for r, c in ndimage.find_objects(labels)]
        assert set(np.flatnonzero(parts.on_rim())) == {*labels[[0, -1]].flat, *labels[:, [0, -1]].flat} - {0}
        assert np.array_equal(parts.cells_of(chosen), chosen[labels] & mask)


def test_a_picture_of_speckle_is_refused_with_what_to_change(tmp_path):
    Image.fromarray(np.tile(np.eye(2, dtype=bool), (2300, 2300))).save(tmp_path / "dither.png")
    with pytest.raises(InputError, match=r"speckled past the limit.*blur"):
        load_map(tmp_path / "dither.png")


@pytest.mark.parametrize("size", [1, 2, 3, 9, 20])
def test_openings_on_packed_bits_are_scipys(size):
    mask = ndimage.gaussian_filter(np.random.default_rng(size).random((83, 101)), size) > 0.5
    assert (opened(mask, size) == ndimage.binary_opening(mask, np.ones((size, size)))).all()
    runs = [ndimage.binary_opening(mask, np.ones(shape)) for shape in ((size, 1), (1, size))]
    assert (straight_runs(mask, size) == (runs[0] | runs[1])).all()
