"""From outlines to heights, water, roads and colours on a grid."""
