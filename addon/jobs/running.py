"""The one job that may run at a time."""

import atexit

from ...engine.commands.runner import Runner

runner = Runner()
atexit.register(runner.shut_down)
