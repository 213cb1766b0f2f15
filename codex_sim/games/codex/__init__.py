"""Codex Naturalis (Thomas Dupont, Bombyx 2021)."""

from .position.board import Board
from .position.reading import Position
from .rules.own_scoring import scoring

__all__ = ["Board", "Position", "scoring"]
