"""Level geometry: from any triangles to the layers that can be walked and seen."""
