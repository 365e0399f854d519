"""Helpers for the tests and benchmarks. None of them uses the engine."""
