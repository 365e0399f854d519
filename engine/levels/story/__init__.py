"""A level's solution as a story: the planning problem, and the sets and board that stage it in the dungeon."""
