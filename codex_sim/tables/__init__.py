"""Reads card tables and rule files as people save them into checked rows, and writes them."""

from codex_sim.tables.export import write_cards as write_cards
from codex_sim.tables.keys import as_written as as_written
from codex_sim.tables.overrides import apply_settings as apply_settings
from codex_sim.tables.picking import with_names as with_names
from codex_sim.tables.problems import CardError, CardWarning, Problem
from codex_sim.tables.reading import read_cards as read_cards
from codex_sim.tables.rule_files import write_rules as write_rules
from codex_sim.tables.settings import parse_assignments as parse_assignments
from codex_sim.tables.settings import read_settings as read_settings
from codex_sim.tables.values import allowed as allowed

__all__ = ["CardError", "CardWarning", "Problem"]  # the other names are for the package itself
