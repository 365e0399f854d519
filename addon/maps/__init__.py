"""The map that the panels work on, and the jobs and clicks that start from it."""
