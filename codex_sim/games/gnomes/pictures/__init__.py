"""Cards and positions as SVG."""
