"""Measure every target, each peer in the same run. Rewrites docs/benchmarks.md, and exits with 1 on a miss."""

import atexit
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import dungeons
import grids
import levels
import maps
import page
import scaling
import stories
import terrain
import tours
import two_phases

GROUPS = {
    "tracing": maps.tracing,
    "visibility": tours.visibility_rates,
    "roadmap": tours.roadmap,
    "tours": tours.whole,
    "shortest": tours.shortest,
    "floors": tours.floors,
    "walk": tours.walk,
    "study": tours.study,
    "grid-paths": grids.paths,
    "grid-speed": grids.speed,
    "grid-table": grids.table,
    "grid-genres": grids.genres,
    "worlds": terrain.guarantee,
    "terrain": terrain.speed,
    "large-terrain": terrain.large,
    "dungeons": dungeons.public,
    "kits": dungeons.random_kits,
    "large-dungeon": dungeons.large,
    "growth": dungeons.growth,
    "two-phases": two_phases.compare,
    "casino": stories.casino,
    "fast": stories.fast,
    "optimal": stories.optimal,
    "levels": levels.chain,
    "zelda": levels.zelda,
    "batches": levels.batches,
    "tenfold": scaling.tenfold,
}

if __name__ == "__main__":
    missed = False
    for name in sys.argv[1:] or GROUPS:
        rows = []
        for row in GROUPS[name]():
            missed |= not row.met
            print(page.line_of(row), flush=True)
            rows.append(row)
        page.update(name, rows)
    # bpy may hang as the interpreter shuts down.
    atexit.register(os._exit, missed)
