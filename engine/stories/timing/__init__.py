"""Levels in which time passes: guards walk their rounds, events come, and a deadline nears."""
