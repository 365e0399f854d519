"""The one model of a level that every tool shares: its design, its layout and its geometry."""
