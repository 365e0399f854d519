"""A floor as rooms, doors and windows. `finding` looks for the gaps in its walls, and `splitting` cuts it at them."""
