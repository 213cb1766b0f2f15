"""Codex Naturalis (Thomas Dupont, Bombyx 2021)."""

from codex_sim.games.codex.board import Board

__all__ = ["Board"]
