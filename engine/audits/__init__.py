"""The audit of a level: what the player can reach and how, where it goes wrong, and what can be seen."""
