"""glTF 2.0, from the outside in: `container.py`, `accessors.py`, `primitives.py`, and `scene.py`, which joins them."""
