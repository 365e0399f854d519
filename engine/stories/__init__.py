"""Storyboards: levels as planning problems, their solutions, and pictures of them."""
