"""The searches that fit modules together, and the geometry that they share."""
