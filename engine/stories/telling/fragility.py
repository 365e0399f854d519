"""Where a plan is fragile: what becomes of it if the world is a little different at a key action."""

from collections.abc import Iterator

from ..boards.casting import Casting
from ..boards.tableau import Tableau
from ..result import Probe
from .changes import Changes
from .questions import waits
from .story import Beat, Change, Entry, Story
from .teller import Teller

_PROBES_A_KEY, _PROBE_WORK = 4, 20_000


def probes(teller: Teller, casting: Casting, story: Story, keys: list[int]) -> list[Probe]:
    """Each probe grounds the level again, so a large level gets fewer, spread over the key actions."""
    lists = [[(rank, key, *one) for rank, one in enumerate(_upsets(teller, casting, story.beats[key]))] for key in keys]
    most = max(_PROBE_WORK // (100 + len(teller.unstyled(teller.start).operators)), 2)
    chosen = sorted((one for listed in lists for one in listed[:_PROBES_A_KEY]), key=lambda one: one[:2])[:most]
    found = []
    for number, (_, key, question, text, entry) in enumerate(sorted(chosen, key=lambda one: one[1::-1])):
        teller.progress(number / len(chosen), "Looking for weak points")
        verdict, steps = teller.prospect((*story.entries[: story.beats[key].position], entry), story.steps[key:])
        extra = None if steps is None else key + steps + (not isinstance(entry, Change)) - len(story.steps)
        found.append(Probe(key, f"{key + 1}: {question}", text, verdict, extra))
    return found


def _upsets(teller: Teller, casting: Casting, beat: Beat) -> Iterator[tuple[str, str, Entry]]:
    assert beat.step is not None
    world, changes, now = beat.before, Changes(casting, beat.before), Tableau(casting.roles, beat.before)
    for wait in [wait for wait in waits(teller, beat.origin, world) if wait != beat.step][:1]:
        late = casting.scene(wait, now, Tableau(casting.roles, world.after(wait)))
        yield f"do ({' '.join(wait)})", f"The player is late: “{late.heading}” comes first", wait
    actor = casting.scene(beat.step, now, Tableau(casting.roles, beat.after)).names["actor"]
    placed = {fact: thing for thing in now.within for fact in now.whereabouts(thing)}
    for fact, holds in dict.fromkeys(world.needs(beat.step)):
        if holds and placed.get(fact, actor) != actor:
            yield f"remove {placed[fact]}", (change := changes.remove(placed[fact])).text, change
        elif (
            fact not in placed
            and fact[0] in world.level.changing
            and (fact in world.facts) == holds != (fact in teller.start.facts)
        ) and (fact in world.facts or fact not in world.known):
            change = Change(casting.wording.claim((fact, not holds)), ((fact, not holds),))
            yield (
                f"{'unset' if holds else 'set'} ({' '.join(fact)})",
                change.text[:1].upper() + change.text[1:],
                change,
            )
