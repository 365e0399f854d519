"""A level as a game has it: its parts, collision, navigation and doors, to be played or exported."""
