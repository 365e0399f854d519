"""Boards: what a level means and how it looks, and levels made without PDDL."""
