"""Measure every target, each peer in the same run. Prints a table; the exit status is 1 if one is missed."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

import maps
import terrain
import tours

GROUPS = {
    "tracing": maps.tracing,
    "visibility": tours.visibility_rates,
    "roadmap": tours.roadmap,
    "tours": tours.whole,
    "worlds": terrain.guarantee,
    "terrain": terrain.speed,
    "large-terrain": terrain.large,
}

if __name__ == "__main__":
    print("| Measure | Result | Target | |\n| --- | --- | --- | --- |")
    missed = False
    for name in sys.argv[1:] or GROUPS:
        for row in GROUPS[name]():
            missed |= not row.met
            print(f"| {row.measure} | {row.result} | {row.target} | {'met' if row.met else 'MISSED'} |", flush=True)
    sys.exit(missed)
