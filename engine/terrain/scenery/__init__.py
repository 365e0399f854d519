"""A terrain at eye height: finer ground, water, bridges, towns and plants. Lengths are true to life."""
