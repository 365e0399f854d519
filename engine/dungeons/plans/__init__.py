"""A floor plan as a design, and as a level: a blockout of its own shape, or tiles on a kit's grid."""
