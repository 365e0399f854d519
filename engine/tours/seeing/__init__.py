"""What can be seen from where: the floor's triangles, exact coverage, and points that stand for the floor."""
