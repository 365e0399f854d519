"""The level and the tour that the panels work on."""
