"""The kinds of file that hold a plan."""

PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".pbm", ".ppm", ".tga")
GEOJSON = (".geojson", ".json")
ROBOT_MAPS = (".yaml", ".yml")
SUFFIXES = (*PICTURES, *ROBOT_MAPS, ".svg", *GEOJSON, ".map")
SCENE_MAP = ".npz"
"""As the add-on hands a map over."""
