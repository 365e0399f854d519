"""Measure every target, each peer in the same run. Rewrites docs/benchmarks.md, and exits with 1 on a new miss."""

import atexit
import os
import subprocess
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


def measure(name):
    """Whether no target of this group is newly missed."""
    # A stage that came from the cache would not be measured.
    os.environ[LIMIT_VARIABLE] = "0"
    known, lines, verdicts = known_misses(), [], []
    for row in GROUPS[name]():
        verdicts.append(verdict_of(row, known))
        lines.append(page.line_of(row, verdicts[-1]))
        print(lines[-1], flush=True)
        if verdicts[-1] == "known miss":
            print(f"  Cause: {known[row.measure][0]}", flush=True)
    page.update(name, lines)
    return "MISSED" not in verdicts


def main(names):
    """Whether all went well. Each group has a process of its own, so that none is slowed by what another has left."""
    if unknown := set(names).difference(GROUPS):
        sys.exit(f"There is no group {min(unknown)}; choose from {', '.join(GROUPS)}.")
    if len(names) == 1:
        return measure(names[0])
    failed = [name for name in names or GROUPS if subprocess.call([sys.executable, __file__, name])]
    print(f"Newly missed, or stopped: {', '.join(failed)}" if failed else "No target is newly missed.", flush=True)
    return not failed


if __name__ == "__main__":
    # bpy may hang as the interpreter shuts down.
    atexit.register(os._exit, not main(sys.argv[1:]))
