"""Kits of modules: their files, their faults, and finding them in meshes."""
