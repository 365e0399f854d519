"""Plans drawn as SVG."""
