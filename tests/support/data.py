"""The public data beside the checkout."""

import os
from pathlib import Path

import pytest
import shapely

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
POLYGONS = ("gallery-100", "crash", "pol01", "2p01", "2p01-touching", "endmaps")
GAME_GRIDS = ("arena", "den312d", "brc202d", "AR0011SR", "IceFloes")
GRIDS = (
    *GAME_GRIDS,
    "Berlin_0_256",
    "8room_000",
    "64room_000",
    "maze512-1-0",
    "maze512-32-0",
    "random512-10-0",
    "random512-40-0",
)
"""Those whose scenarios are exact."""
GRAPHS = (
    *(f"edgar-{name}.json" for name in ("9", "11-wow", "13", "15-tree", "17", "22-dragon-age", "41")),
    "levelsyn-17-fig1.json",
    *(f"{name}.dot" for name in ("LoZ_1", "LoZ_3", "LoZ_9", "LttP_3", "LA_7")),
)


def shared(name):
    path = DATA / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the test data ../shared/data/{name} is not here")
    return path


def shared_polygon(name):
    return shapely.from_geojson(shared(f"polygons/{name}.geojson").read_text(encoding="utf-8"))
