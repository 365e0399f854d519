"""Audits a real level with three planted faults in Blender's real window, and shows each of them.

    python3 scripts/run.py window audit

Screenshots go in the current folder.
"""

import sys
from pathlib import Path

import bpy
import gui_probe

sys.path.insert(0, str(Path(__file__).parent))
from window_faults import open_with_faults
from window_player import job, open_panels


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    with gui_probe.viewport():
        open_with_faults("lqdm11.glb")
        bpy.ops.object.select_all(action="DESELECT")
    yield from open_panels("Audit", "audit")
    yield from job("audit_level")
    audit = bpy.context.scene.levelsmith.audit
    for name, words in (("jump", "Rocket launcher"), ("pit", "Pit of"), ("skip", "Vault door")):
        audit.finding = next(number for number, row in enumerate(audit.findings) if words in row.name)
        yield from gui_probe.screenshot(f"audit-{name}.png")
    yield from open_panels("Sight", "audit_sight", "audit_routes")
    audit.floor, audit.measure = "EXPOSURE", 0
    yield from gui_probe.screenshot("audit-choke.png")
    audit.floor, audit.marker = "REACH", 5
    yield from gui_probe.screenshot("audit-route.png")
    yield from open_panels("Markers", "markers", "player")
    bpy.context.view_layer.objects.active = bpy.data.objects["Vault door"]
    audit.measure = len(audit.measures) - 1
    yield from gui_probe.screenshot("audit-markers.png")


gui_probe.run(steps())
