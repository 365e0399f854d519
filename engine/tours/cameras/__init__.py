"""Placing fixed cameras that see a whole map."""
