"""Where a walker can be, the roadmap on which it moves, and the walker itself."""
