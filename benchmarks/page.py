"""docs/benchmarks.md. Each row of a table there ends in a comment that names its group."""

from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "benchmarks.md"


def line_of(row, verdict):
    """A result of several cells belongs to a table with no column for the target."""
    if " | " in row.result:
        return f"| {row.measure} | {row.result} | {verdict}{f': {row.target}' * (not row.met)} |"
    return f"| {row.measure} | {row.result} | {row.target} | {verdict} |"


def with_group(text, group, lines_of_group):
    """The page with these lines in place of the group's own."""
    ending, lines = f"<!--{group}--> |", text.split("\n")
    own = [number for number, line in enumerate(lines) if line.endswith(ending)]
    lines[own[0] : own[-1] + 1] = [line[:-1] + ending for line in lines_of_group]
    return "\n".join(lines)


def update(group, lines):
    PAGE.write_text(with_group(PAGE.read_text(encoding="utf-8"), group, lines), encoding="utf-8")
