"""A terrain at eye height in a scene: its finer ground, materials, sky, towns and plants."""
