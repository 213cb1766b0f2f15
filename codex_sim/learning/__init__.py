"""Training `master` for any game, by playing against itself."""
