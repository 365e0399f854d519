"""Finding plans in a ground task."""
