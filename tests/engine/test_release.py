"""A program written against a release keeps working: all that the release offered is offered still."""

import pytest

from support import offers


@pytest.mark.parametrize("kind", [offers.flags, offers.signatures, offers.returned_attributes])
def test_the_released_names_are_kept(kind):
    assert set(offers.released(kind.__name__)) - kind() == set()


@pytest.mark.parametrize("line", offers.RUNS)
def test_the_released_files_and_result_keys_are_kept(line):
    missing = set(offers.released(line)) - offers.result_keys(line)
    # What lies inside a list shows only if the seed gives that list an item, such as a bridge.
    for seed in range(1, 6):
        if missing and all("[]" in key for key in missing):
            missing -= offers.result_keys(f"{line} --seed {seed}")
    assert missing == set()


def test_nothing_new_is_needed_by_a_released_import():
    needed = {line for line in offers.signatures() if line.endswith("needed)")}
    assert needed <= set(offers.released("signatures"))
