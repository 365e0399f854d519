"""Plants a broken jump, a pit and a skipped lock in LibreQuake's lqdm11, as a designer's slips would."""

import bpy

QUAKE = {"radius": 0.5, "headroom": 1.75, "step_height": 0.56, "jump_height": 1.35, "jump_distance": 5, "drop": 100}


def box(name, low, high):
    bpy.ops.mesh.primitive_cube_add(size=1, location=[(one + other) / 2 for one, other in zip(low, high, strict=True)])
    bpy.context.object.name = name
    bpy.context.object.scale = [other - one for one, other in zip(low, high, strict=True)]


def marker(kind, name, *place):
    bpy.context.scene.cursor.location = place
    bpy.context.scene.levelsmith.audit.marker_kind = kind
    assert bpy.ops.levelsmith.place_marker() == {"FINISHED"}
    bpy.context.view_layer.objects.active.name = name


def pen(name, west, south, east, north, top, doorway=0.0):
    """The doorway is in the middle of its west wall."""
    middle = (south + north) / 2
    box(name, (west, south, 0), (east, south + 0.3, top))
    box(name, (west, north - 0.3, 0), (east, north, top))
    box(name, (east - 0.3, south, 0), (east, north, top))
    box(name, (west, south, 0), (west + 0.3, middle - doorway / 2, top))
    box(name, (west, middle + doorway / 2, 0), (west + 0.3, north, top))


def open_with_faults(path):
    bpy.ops.import_scene.gltf(filepath=str(path))
    settings = bpy.context.scene.levelsmith
    for group in (settings.floors, settings.tour, settings.moves):
        group.write(QUAKE)
    box("Plinth", (27.5, -23, 13), (30.5, -20, 14.6))
    marker("pickup", "Rocket launcher", 29, -21.5, 14.6)
    pen("Well", -6, 4.5, -1.5, 9, 2.4)
    pen("Vault", 16, 20, 21.5, 26, 1.2, doorway=1.4)
    marker("key-lock", "Vault door", 16.15, 23, 0)
    marker("goal", "Treasure", 19, 23, 0)
    marker("key", "Vault key", -26, 3, 0)
