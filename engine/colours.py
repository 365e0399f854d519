"""The colours that all pictures and pages share."""

INK, MUTED, PAPER = "#22272e", "#6b7480", "#ffffff"
FLOOR, SOLID = "#f6f1e7", "#c5cad1"
BLUE, GREEN, RED, ORANGE = "#1769d6", "#1a9c4a", "#d92f2f", "#f08c00"
