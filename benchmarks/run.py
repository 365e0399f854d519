"""Measure every target, each peer in the same run. Rewrites docs/benchmarks.md, and exits with 1 on a new miss."""

import atexit
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import audits
import designs
import dungeons
import games
import grids
import levels
import maps
import missions
import page
import release
import scaling
import scenery
import stories
import terrain
import tiles
import tours
import two_phases
from known_misses import known_misses, verdict_of

from levelsmith.engine.cache import LIMIT_VARIABLE

GROUPS = {
    "tracing": maps.tracing,
    "visibility": tours.visibility_rates,
    "roadmap": tours.roadmap,
    "tours": tours.whole,
    "shortest": tours.shortest,
    "floors": tours.floors,
    "recast": audits.beside_recast,
    "true-sight": audits.true_sight,
    "walk": tours.walk,
    "study": tours.study,
    "grid-paths": grids.paths,
    "grid-speed": grids.speed,
    "grid-table": grids.table,
    "grid-genres": grids.genres,
    "worlds": terrain.guarantee,
    "briefs": terrain.briefs,
    "terrain": terrain.speed,
    "large-terrain": terrain.large,
    "eye-height": scenery.rays,
    "scenery": scenery.speed,
    "shipping": scenery.shipping,
    "dungeons": dungeons.public,
    "kits": dungeons.random_kits,
    "tiles": tiles.speed,
    "following": designs.following,
    "dead-ends": designs.dead_ends,
    "one-floor": designs.one_floor,
    "proof": designs.proof,
    "large-dungeon": dungeons.large,
    "growth": dungeons.growth,
    "two-phases": two_phases.compare,
    "casino": stories.casino,
    "heists": missions.heists,
    "staging": missions.staging,
    "fast": stories.fast,
    "optimal": stories.optimal,
    "levels": levels.chain,
    "release": release.beside_release,
    "zelda": levels.zelda,
    "batches": levels.batches,
    "audits": audits.real_levels,
    "courses": audits.courses,
    "exports": games.exports,
    "play": games.play,
    "tenfold": scaling.tenfold,
}


def main(names):
    """The measures that are newly missed."""
    if unknown := set(names).difference(GROUPS):
        sys.exit(f"There is no group {min(unknown)}; choose from {', '.join(GROUPS)}.")
    # A stage that came from the cache would not be measured.
    os.environ[LIMIT_VARIABLE] = "0"
    known = known_misses()
    missed = []
    for name in names or GROUPS:
        lines = []
        for row in GROUPS[name]():
            verdict = verdict_of(row, known)
            lines.append(page.line_of(row, verdict))
            print(lines[-1], flush=True)
            if verdict == "known miss":
                print(f"  Cause: {known[row.measure][0]}", flush=True)
            elif verdict == "MISSED":
                missed.append(row.measure)
        page.update(name, lines)
    return missed


if __name__ == "__main__":
    missed = main(sys.argv[1:])
    print(f"Newly missed: {'; '.join(missed)}" if missed else "No target is newly missed.", flush=True)
    # bpy may hang as the interpreter shuts down.
    atexit.register(os._exit, bool(missed))
