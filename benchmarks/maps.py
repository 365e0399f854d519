"""Tracing: how true, and how fast."""

import tempfile
from pathlib import Path

from measuring import DATA, Row, command, limited
from PIL import Image

from levelsmith.engine.maps.load import load_map
from support.checker import aligned, overlap


def tracing():
    traced, grid = (load_map(DATA / name).map.floor for name in ("plans/den312d.jpg", "grids/den312d.map"))
    share = overlap(aligned(traced, grid), grid)
    yield Row("`den312d.jpg` against its grid", f"{share:.1%} overlap", "95%", share >= 0.95)

    for name, suffix in (("den312d.jpg", ".jpg"), ("hospital_section.png", ".png"), ("SRI-AIC-kwing.png", ".png")):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"large{suffix}"
            Image.open(DATA / "plans" / name).convert("RGB").resize((4096, 4096), Image.Resampling.BILINEAR).save(path)
            seconds, megabytes, _ = command("map", path)
        yield limited(f"`map`, `{name}` at 4096 × 4096", f"{seconds:.1f} s, {megabytes:.0f} MB", "3 s", seconds, 3)
