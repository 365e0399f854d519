"""Cases that the usual run leaves out."""

import pytest


def thorough(*values):
    return pytest.param(*values, marks=pytest.mark.thorough)


def seeds(usual, most):
    return [*range(usual), *map(thorough, range(usual, most))]
