"""What the proof has to say of the design that is being drawn. Each row has a button that shows its place."""

import json
from collections.abc import Iterable
from typing import Any

import bpy

from ..addon.designs import edits, live
from ..addon.designs.documents import drawing_of
from ..addon.dungeons.state import drawn_design_of
from ..engine.levels.result import TRAP_NOTE, ProofResult
from ..engine.model.design import door_ids
from ..engine.model.labels import Key
from ..engine.notes import Note, Subject
from ..engine.words import sentence
from .common import draw_note
from .designs import DesignPanel, key_icon

_MOST_ROWS = 12
_BUTTON_WIDTH = 34


def _review(context: bpy.types.Context) -> ProofResult | None:
    design = drawn_design_of(context.scene)
    return live.review_of(design) if design and drawing_of(design).rooms else None


def _show_button(layout: bpy.types.UILayout, about: Iterable[Subject], **looks: Any) -> None:
    subjects = list(about)
    ids = [[str(one.id) for one in subjects if one.kind == kind] for kind in ("room", "door")]
    layout.operator("levelsmith.show_place", translate=False, **looks).about = json.dumps(ids)


def _findings(review: ProofResult) -> list[tuple[Note, str]]:
    """Each with its icon, the gravest first."""
    faults = [(note, "CANCEL") for note in review.notes if note.code == "unfinishable"]
    for trap in review.traps:
        way = [Subject("door", door_ids([pair])[0]) for pair in zip(trap.way, trap.way[1:], strict=False)]
        faults.append((Note(TRAP_NOTE, sentence(trap.message), [*way, Subject("door", trap.door_id or "")]), "ERROR"))
    remarks = [(note, "INFO") for note in review.notes if note.code not in ("unfinishable", TRAP_NOTE)]
    return [*faults, *((note, "VIEWZOOM") for note in review.advice or ()), *remarks]


class LEVELSMITH_PT_design_advice(DesignPanel):
    bl_label = "Advice"
    bl_order = 5

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _review(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        review = _review(context)
        assert review is not None
        column = self.layout.column(align=True)
        for line in review.summary:
            column.label(text=line, translate=False)
        findings = _findings(review)
        for note, icon in findings[:_MOST_ROWS]:
            row = self.layout.box().row()
            row.alert = icon == "CANCEL"
            draw_note(row.column(), context, note.text, dim=False, indent=_BUTTON_WIDTH, is_spaced=False)
            if any(one.kind in ("room", "door") for one in note.about):
                _show_button(row, note.about, text="", icon=icon)
        if len(findings) > _MOST_ROWS:
            self.layout.label(text=f"And {len(findings) - _MOST_ROWS:,} more")


class LEVELSMITH_PT_design_keys(DesignPanel):
    bl_label = "Keys and Locks"
    bl_order = 6

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        review = _review(context)
        return bool(review and review.key_chart and review.key_chart.locks)

    def draw(self, context: bpy.types.Context) -> None:
        """In the order of play: each key, and beside it the locks that it leads to."""
        review = _review(context)
        assert review is not None and review.key_chart is not None
        names = {room.id: edits.title_of(room) for room in drawing_of(drawn_design_of(context.scene)).rooms}
        locks = {lock.door: lock for lock in review.key_chart.locks}
        column = self.layout.column(align=True)
        for key in review.key_chart.keys[: 3 * _MOST_ROWS]:
            row = column.split(factor=0.42, align=True)
            about = [Subject("room", key.room), *(Subject("door", door) for door in key.opens)]
            _show_button(row, about, text=names.get(str(key.room), ""), icon_value=key_icon(Key(key.key)))
            doors = row.column(align=True)
            for door in key.opens:
                text = " – ".join(names.get(str(room), "") for room in locks[door].rooms)
                _show_button(doors, [Subject("door", door)], text=text, icon_value=key_icon(Key(key.key), True))
            if not key.opens:
                doors.label(text="  Opens nothing")


CLASSES = (LEVELSMITH_PT_design_advice, LEVELSMITH_PT_design_keys)
