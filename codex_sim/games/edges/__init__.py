"""The edge-matching Codex: cards lie side by side, and touching edges show the same symbol."""
