"""Grid maps as in the MovingAI benchmarks: formats, optimal paths, generators, scenarios and metrics."""
