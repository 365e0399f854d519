"""A tour of a layout that fetches each key before it uses the door."""
