"""A camera that walks a tour, with its heat maps and its film."""
