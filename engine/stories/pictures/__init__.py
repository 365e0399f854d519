"""Panels and sheets: staging, framing, drawing and lettering."""
