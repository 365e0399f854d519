"""From a graph of regions to their outlines, which do not depend on the resolution."""
