"""Running the engine beside Blender, so that it never freezes: the worker, its operators, and child Blenders."""
