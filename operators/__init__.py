"""Operators read settings, start a job and hand its result to `addon.scene`."""
