"""Which room leads to which."""
