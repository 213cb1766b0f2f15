"""Reads card tables and rule files as people save them into checked rows, and writes them."""

from codex_sim.tables.export import write_cards
from codex_sim.tables.overrides import apply_settings
from codex_sim.tables.problems import CardError, CardWarning, Problem
from codex_sim.tables.reading import read_cards
from codex_sim.tables.rule_files import write_rules
from codex_sim.tables.settings import parse_assignments, read_settings
from codex_sim.tables.values import allowed

__all__ = [
    "CardError",
    "CardWarning",
    "Problem",
    "allowed",
    "apply_settings",
    "parse_assignments",
    "read_cards",
    "read_settings",
    "write_cards",
    "write_rules",
]
