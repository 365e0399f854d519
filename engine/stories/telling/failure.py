"""Why a level has no solution, and what to change."""

from ...errors import NoSolutionError
from ...words import listed, plural
from ..boards.wording import Wording
from ..pddl.checks import Checks, said
from ..pddl.shortfalls import is_roundabout
from ..pddl.syntax import Finding
from .capture import undoing
from .teller import Teller


def failure(verdict: str, teller: Teller, wording: Wording, checks: Checks, findings: list[Finding]) -> NoSolutionError:
    level = teller.start.level
    if verdict == "out of budget":
        advice = "raise it with --states" + ", or use the fast search" * (teller.settings.search != "fast")
        return NoSolutionError(
            f"The budget ran out after {plural(teller.evaluated, 'state')}, so a solution may yet exist; {advice}."
        )
    lines = []
    for literal, chain in checks.goals_out_of_reach():
        is_circular, say = chain.count(chain[-1]) > 1, wording.claim if level.is_generated else said
        told = chain[: chain.index(chain[-1]) + 1] if is_roundabout(chain) else chain
        steps = [say(claim) for claim in (told if len(told) < 7 else [*told[:2], *told[-4:]])]
        that = "that " * level.is_generated
        text = f"The goal {that}{steps[0]} is out of reach" + "".join(
            f"{', which' if n else ': it'} needs {that}{step}" for n, step in enumerate(steps[1:])
        )
        if is_roundabout(chain):
            text += ". Nothing leads there from what can be reached; add a way in."
        elif is_circular:
            text += ". That is a circle; move something out of it, such as a key from behind its own door."
        else:
            text += ". Nothing brings that about." + ("" if level.is_generated else checks.advice(chain[-1]))
        lines.append(text if level.is_generated else f"{literal.where}: {text}")
    if not lines and (cause := undoing(teller, wording, teller.start, teller.start, ())):
        advice = "Change a patrol or the deadline, or add a disguise, a hiding place or another way."
        lines.append(f"The level has no solution: every way was tried. {cause} {advice}")
    if not lines and teller.style.forbid:
        free = Teller(level, teller.board, "", teller.settings, teller.seed).tell(aside=True)
        if needed := sorted({step[0] for step in free.steps if teller.forbids(step)}):
            lines.append(
                f'The style "{teller.style_name}" has no solution; there is one if it allows {listed(needed)}.'
            )
    if not lines:
        goals = listed(wording.claim(claim) for claim in teller.start.unmet_goals()[:4])
        lines.append(
            f"The level has no solution: every way was tried, and in none {goals}. Look for something that is "
            "used up, or a way with no return."
        )
    return NoSolutionError("\n".join([*lines, *(f"  {finding}" for finding in findings[:12])]))
