"""The quick part of `codex-sim check`, which each version of a user's game passes before use."""
