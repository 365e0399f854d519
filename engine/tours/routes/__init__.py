"""Choosing a route that sees a whole map, and sharing it among guards."""
