"""Chains of corridor pieces from one port to another."""
