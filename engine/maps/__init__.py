"""Floor plans as polygons: tracing, reading and repair."""
