"""The two searches that place rooms, and the partial layout that both build."""
