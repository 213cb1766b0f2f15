"""Codex Naturalis (Thomas Dupont, Bombyx 2021)."""

from codex_sim.games.codex.board import Board
from codex_sim.games.codex.position import Position

__all__ = ["Board", "Position"]
