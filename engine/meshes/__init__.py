"""Files of meshes. `loading.py` is the one way in for every tool, and `model.py` is what it gives."""
