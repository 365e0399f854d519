"""Draws a level of twenty rooms in Blender's real window, with simulated clicks and keys; changes it; and plays it.

    python3 scripts/run.py window

Only the rooms' names are typed. Screenshots go in the current folder.
"""

import json
import sys
from pathlib import Path

import bpy
import gui_probe

sys.path.insert(0, str(Path(__file__).parent))
from window_drawing import drag, drawing, key, live, number_of, pixel_at, pixel_of, ring_of, send, settled
from window_player import follow_the_way, press, running

# Each room's name, the room that it is drawn from, and its place in steps of 24 m.
ROOMS = [
    ("gate", None, -3, 0),
    ("guardroom", "gate", -2, 0),
    ("barracks", "guardroom", -2, 1),
    ("armoury", "barracks", -3, 1),
    ("well", "guardroom", -2, -1),
    ("cellar", "well", -3, -1),
    ("great hall", "guardroom", -1, 0),
    ("kitchen", "great hall", -1, -1),
    ("chapel", "great hall", -1, 1),
    ("tombs", "chapel", -1, 2),
    ("library", "great hall", 0, 0),
    ("study", "library", 0, 1),
    ("prison", "library", 0, -1),
    ("cistern", "prison", 0, -2),
    ("gallery", "library", 1, 0),
    ("shrine", "gallery", 1, 1),
    ("crypt", "gallery", 1, -1),
    ("reliquary", "crypt", 1, -2),
    ("throne room", "gallery", 2, 0),
    ("vault", "throne room", 3, 0),
]
LOCKS = [
    ("guardroom", "great hall", "K", "armoury"),
    ("great hall", "library", "I", "tombs"),
    ("library", "gallery", "W", "cistern"),
    ("gallery", "throne room", "L", "reliquary"),
]
STEP = 24
ops = bpy.ops.levelsmith


def built():
    rooms = (one for one in bpy.context.scene.objects if "node" in one)
    return {one["name"]: (one["module"], *(round(part, 2) for part in one.location)) for one in rooms}


def draw_rooms():
    names = [name for name, *_ in ROOMS]
    for _, parent, x, y in ROOMS:
        place = pixel_at((STEP * x, STEP * y, 0))
        yield from drag(ring_of(names.index(parent)), place) if parent else key("LEFTMOUSE", place)
        # The room snaps to the kit's grid, and its ring with it.
        yield from settled()
    assert (len(drawing().rooms), len(drawing().passages)) == (20, 19)
    yield from key("F2", pixel_of(0))
    for name in names:
        for letter in name:
            gui_probe.window().event_simulate("A", "PRESS", unicode=letter)
        yield from send("TAB", "PRESS", pixel_of(0))
    yield from settled()
    assert [room.name for room in drawing().rooms] == names and set(built()) == set(names)


def add_locks():
    for room, letter in (("vault", "G"), ("throne room", "B"), ("barracks", "E"), ("crypt", "E"), ("study", "T")):
        yield from key(letter, pixel_of(room))
    for first, second, letter, holder in LOCKS:
        yield from key(letter, pixel_of(first, second))
        if letter == "K":
            yield from settled()
            assert not live.session.review.solvable
            yield from gui_probe.screenshot("draw-locked-out.png")
        yield from key("LEFTMOUSE", pixel_of(holder))
    yield from drag(ring_of("kitchen"), pixel_of("well"))
    yield from settled()
    assert "bypassed-lock" in [note.code for note in live.session.review.advice]
    yield from key("O", pixel_of("kitchen", "well"))
    yield from settled()
    review = live.session.review
    assert (
        review.solvable and not review.traps and review.figures["locks"] == 4 and not review.figures["bypassed_locks"]
    )
    yield from gui_probe.screenshot("draw-passage.png")


def change():
    before = built()
    prop = next(
        one
        for one in bpy.context.scene.objects
        if one.get("room") == drawing().rooms[number_of("shrine")].id and one.instance_collection
    )
    prop.location.x += 0.5
    name, offset = prop.name, prop.location - bpy.data.objects[f"Room {prop['room']}"].location
    bpy.ops.ed.undo_push(message="Move")
    yield from drag(pixel_of("shrine"), pixel_at((1.6 * STEP, 1.7 * STEP, 0)))
    yield from settled()
    after, prop = built(), bpy.data.objects[name]
    assert {room for room in before if before[room] != after[room]} == {"shrine"}
    assert abs((prop.location - bpy.data.objects[f"Room {prop['room']}"].location).length - offset.length) < 1e-3
    yield from gui_probe.screenshot("draw-room.png")

    yield from key("X", pixel_of("cellar"))
    yield from settled()
    assert "cellar" not in built() and len(drawing().rooms) == 19
    yield from key("Z", pixel_of("well"), ctrl=True)
    yield from settled()
    assert built() == after
    yield from key("Z", pixel_of("well"), ctrl=True)
    yield from settled()
    assert built() == before
    yield from key("Z", pixel_of("well"), ctrl=True, shift=True)
    yield from settled()
    assert built() == after

    # As a field in the sidebar does it.
    drawing().rooms[number_of("study")].modules = "rotunda" if after["study"][0] != "rotunda" else "cistern"
    bpy.ops.ed.undo_push(message="Module")
    yield from settled()
    changed = built()
    for is_redo, expected in ((False, after), (True, changed)):
        yield from key("Z", pixel_of("well"), ctrl=True, shift=is_redo)
        yield from settled()
        assert built() == expected
        assert changed != after
        assert bool(drawing().rooms[number_of("study")].modules) == is_redo

    advice = next(note for note in live.session.review.advice if note.code == "empty-dead-end")
    with gui_probe.viewport():
        ops.show_place(about=json.dumps([[str(one.id) for one in advice.about], []]))
    yield from gui_probe.screenshot("draw-advice.png")
    assert drawing().rooms[drawing().room].name == "cellar"


def draw_every_panel():
    """Blender only prints what goes wrong in a panel, so each is made to count its drawings and its faults."""
    panels = family_of(bpy.types.Panel)
    panels = [
        one
        for one in dict.fromkeys(panels)
        if one.__name__.startswith("LEVELSMITH_PT") and one.bl_space_type == "VIEW_3D"
    ]
    drawn, faults = set(), []

    def add_copy(panel):
        def draw(self, context):
            try:
                if not hasattr(panel, "poll") or panel.poll(context):
                    panel.draw(self, context)
                drawn.add(panel)
            except Exception as error:
                faults.append(f"{panel.__name__}: {error!r}")

        keys = {"bl_space_type": "VIEW_3D", "bl_region_type": "UI", "bl_category": "Every", "bl_label": panel.bl_label}
        name = panel.__name__.replace("LEVELSMITH", "EVERY")
        bpy.utils.register_class(type(name, (bpy.types.Panel,), keys | {"draw": draw}))

    for panel in panels:
        add_copy(panel)
    yield from gui_probe.open_sidebar("Every")
    works = ("TERRAIN", "MAP", "STORY", *["LEVEL"] * 6)
    for work, kind in zip(works, ("DRAWN",) * 3 + ("RANDOM", "FILE", "MESH", "PLAN", "RECIPE", "DRAWN"), strict=True):
        bpy.context.window_manager.levelsmith_work = work
        bpy.context.scene.levelsmith.graph_kind = kind
        with gui_probe.viewport():
            bpy.context.area.tag_redraw()
        yield 0.3
    assert not faults and drawn == set(panels) and len(panels) > 30, faults
    yield from gui_probe.open_sidebar("Levelsmith")


def family_of(kind):
    return [one for child in kind.__subclasses__() for one in (child, *family_of(child))]


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from gui_probe.open_sidebar("Levelsmith")
    yield from gui_probe.screenshot("draw-first.png")
    with gui_probe.viewport():
        ops.new_design("INVOKE_DEFAULT", True)
    yield from gui_probe.screenshot("draw-empty.png")
    yield from draw_rooms()
    yield from add_locks()
    yield from change()
    yield from draw_every_panel()

    with gui_probe.viewport():
        ops.play_design("INVOKE_DEFAULT")
    while not running() or running().bl_idname != "LEVELSMITH_OT_play_level":
        yield 0.5
    play = running()
    yield from follow_the_way(play)
    print(f"Reached the goal in {play.game.seconds:.0f} s, through {len(play.game.opened)} doors")
    press("ESC")
    yield 0.5
    assert not running()


gui_probe.run(steps())
