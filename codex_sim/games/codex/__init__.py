"""Codex Naturalis (Thomas Dupont, Bombyx 2021)."""

from .position.board import Board
from .position.reading import Position

__all__ = ["Board", "Position"]
