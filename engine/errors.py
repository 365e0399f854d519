"""Failures that the user can mend. Each message is one sentence that says what to change."""


class LevelsmithError(Exception):
    exit_status = 1


class InputError(LevelsmithError):
    """The input is unreadable, malformed or past a limit."""

    exit_status = 2


class DiskFull(InputError):
    """It is no fault of the run's input, so a batch stops for it, and tries that run again later."""


class NoSolutionError(LevelsmithError):
    """The input is well formed, but has no solution, or none within the budget."""

    exit_status = 3


class OutOfBudget(Exception):
    """A search reached its limit with the question still open. Whoever set the limit says what to change."""
