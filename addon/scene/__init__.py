"""Blender data to engine values, and engine results to Blender data."""
