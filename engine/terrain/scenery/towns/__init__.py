"""Streets, squares, houses and castles."""
