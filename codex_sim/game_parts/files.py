"""For a game that reads files of its own: positions, weights, and users' functions."""

from codex_sim.engine.registry import data_folder
from codex_sim.errors import nearest, plain_text, shown, summary
from codex_sim.files import as_path, read_json
from codex_sim.jit.callbacks import callback
from codex_sim.jit.compiling import address_of
from codex_sim.jit.own_code import checked_function, fingerprint, places_in
from codex_sim.tables.documents import Place, read_document

__all__ = [
    "Place",
    "address_of",
    "as_path",
    "callback",
    "checked_function",
    "data_folder",
    "fingerprint",
    "nearest",
    "places_in",
    "plain_text",
    "read_document",
    "read_json",
    "shown",
    "summary",
]
