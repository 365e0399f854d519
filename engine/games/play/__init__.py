"""A level played in first person. It needs only numpy, so that it runs in Blender itself."""
