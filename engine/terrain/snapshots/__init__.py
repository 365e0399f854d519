"""A terrain as it stands in a Blender scene, for exports and grids."""
