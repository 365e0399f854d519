"""Tracing: from a picture to a mask of its floor, and from the mask to straight walls."""
