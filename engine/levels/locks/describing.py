"""A proof as a result."""

from collections import Counter
from collections.abc import Iterator

from ...errors import NoSolutionError
from ...model.design import Arc, Design, RoomId
from ...model.labels import SMALL_KEY
from ...notes import Note
from ...words import plural, sentence
from ..result import TRAP_NOTE, FootFigures, ProofResult, TrapFigures
from .advice import COUNTED_AS, advise, backtracks, opened_from
from .charting import key_chart, pacing
from .play import Play
from .proving import Proof, Unfinishable
from .searching import Trap

_TRAPS_NOTED = 3
_ROOMS_NOTED = 30
"""Of a longer way into a trap, only the two ends are given."""


def describe(proof: Proof) -> ProofResult:
    design = proof.design
    traps = [_trap(design, trap) for trap in proof.traps]
    entered = {arc.head for arc in proof.solution} - {design.start}
    advice, beats = advise(design, proof.solution), pacing(design, proof.solution)
    shortcuts = {door.id for door in design.doors if door.keys and opened_from(design, door) is not None}
    faults = [note for note in advice if note.code != "bypassed-lock" or note.about[-1].id not in shortcuts]
    codes = Counter(note.code for note in faults)
    return ProofResult(
        summary=headline(proof),
        notes=[*(proof.on_foot.notes if proof.on_foot else ()), *_notes(proof, traps), *design.warnings],
        solution=_ids(design, proof.solution),
        solution_doors=[design.doors[arc.door].id for arc in proof.solution],
        shortest=proof.is_shortest,
        traps=traps,
        exhaustive=proof.is_exhaustive,
        warnings=[note.text for note in design.warnings],
        figures={
            "locks": sum(bool(door.keys) for door in design.doors),
            "small_keys": sum(room.things.count(SMALL_KEY) for room in design.rooms),
            "moves": len(proof.solution),
            "backtracking": len(proof.solution) - len(entered),
            "traps": len(traps),
            "fights": sum(bool(beat.fight) for beat in beats),
            "rewards": sum(len(beat.rewards) for beat in beats),
            "longest_backtrack": max(map(len, backtracks(design, proof.solution)), default=0),
            "advice": len(faults),
            "shortcuts": len(advice) - len(faults),
            **{name: codes[code] for code, name in COUNTED_AS.items()},
        },
        advice=advice,
        key_chart=key_chart(design, proof.solution),
        pacing=beats,
        on_foot=_foot_figures(proof),
    )


def describe_failure(design: Design, error: NoSolutionError) -> ProofResult:
    """For the editor, which shows what there is to say of any design."""
    door = error.fault.door if isinstance(error, Unfinishable) else None
    text = sentence(error.fault.message) if isinstance(error, Unfinishable) else str(error)
    about = [] if door is None else design.subjects(design.doors[door].ends, [door])
    return ProofResult(
        summary=["Cannot be finished" if isinstance(error, Unfinishable) else "No way to finish was found"],
        notes=[Note("unfinishable", text, about), *design.warnings],
        solvable=False,
        solution=[],
        shortest=False,
        traps=[],
        exhaustive=False,
        warnings=[note.text for note in design.warnings],
        figures={},
        advice=advise(design),
        key_chart=key_chart(design, ()),
    )


def headline(proof: Proof) -> list[str]:
    finished = f"Can be finished, through {plural(len(proof.solution), 'door')}"
    if proof.unchecked_moves:
        finished += f", {proof.unchecked_moves:,} of them not checked on foot"
    traps = plural(len(proof.traps), "trap") if proof.traps else "No traps"
    return [finished, traps if proof.is_exhaustive else f"{traps} found"]


def _foot_figures(proof: Proof) -> FootFigures | None:
    if proof.on_foot is None:
        return None
    blocked, unchecked = (
        [proof.design.ids(proof.design.doors[door].ends) for door in doors]
        for doors in (proof.on_foot.blocked, proof.on_foot.unchecked)
    )
    return FootFigures("not checked on foot" if proof.unchecked_moves else "walked", blocked, unchecked)


def _notes(proof: Proof, traps: list[TrapFigures]) -> Iterator[Note]:
    design = proof.design
    doors = [trap.way[-1].door for trap in proof.traps]
    for trap, door in zip(traps[:_TRAPS_NOTED], doors, strict=False):
        yield Note(TRAP_NOTE, f"Trap: {trap.message}", design.subjects(design.doors[door].ends, [door]))
    if rest := doors[_TRAPS_NOTED:]:
        yield Note(TRAP_NOTE, f"Traps not listed here: {len(rest):,}.", design.subjects(doors=rest))
    if not proof.is_exhaustive:
        text = f"The search for traps was not exhaustive, so there may be {'more' if traps else 'some'}."
        yield Note("traps-not-exhaustive", text)
    if not proof.is_shortest:
        text = "The search for the shortest solution was not exhaustive, so there may be a shorter one."
        yield Note("shortest-not-exhaustive", text)


def _ids(design: Design, way: list[Arc]) -> list[RoomId]:
    return design.ids(_rooms(design, way))


def _rooms(design: Design, way: list[Arc]) -> list[int]:
    return [design.start, *(arc.head for arc in way)]


def _trap(design: Design, trap: Trap) -> TrapFigures:
    play, last = Play(design), trap.way[-1]
    before = play.after(trap.way[:-1], play.start)
    after = play.after([last], before)
    is_key_wasted = play.takes_key(before, last) and play.is_open(after, design.back(last))
    if is_key_wasted:
        cause = f"a key spent on {design.door(last)} leaves too few"
    else:
        cause = f"{design.door(last)} leads where the player may be stranded"
    names = [design.rooms[room].name for room in _rooms(design, trap.way)]
    if len(names) > _ROOMS_NOTED:
        names = [*names[: _ROOMS_NOTED // 2], "…", *names[-_ROOMS_NOTED // 2 :]]
    message = f"{cause}. {'The shortest' if trap.is_shortest else 'One'} way in: {' → '.join(names)}."
    ids = _ids(design, trap.way)
    return TrapFigures(
        "keys" if is_key_wasted else "one-way", ids[-2:], ids, trap.is_shortest, message, design.doors[last.door].id
    )
