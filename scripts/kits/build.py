"""Model the bundled kits, and write them to templates/kits. It needs bpy."""

import crypt
from pathlib import Path

import outpost
from shell import write_kit

if __name__ == "__main__":
    for kit in (crypt, outpost):
        write_kit(Path(__file__).resolve().parents[2] / "templates" / "kits", kit.__name__, kit.modules(), kit.props())
