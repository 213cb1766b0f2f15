"""A position as a player types it, and one board by itself."""
