"""An audit in a scene: its rows, its overlays and its markers."""
