"""What a game is, and the kernels that play any game. Nothing here names a game."""
