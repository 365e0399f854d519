"""Playing a level in Blender, and handing it to an export."""
