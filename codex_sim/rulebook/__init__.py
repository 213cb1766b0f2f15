"""A game in plain Python. docs/own-game.md is the manual."""

from codex_sim.rulebook.plain import Game, Pile, Player, Rule

__all__ = ["Game", "Pile", "Player", "Rule"]
