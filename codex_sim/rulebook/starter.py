"""The small game that `codex-sim new` writes."""

import json
import keyword
import re
import sys
from pathlib import Path

from codex_sim.errors import InputError, shown
from codex_sim.files import as_path, write_files

_FOLDER = Path(__file__).parent / "templates"
_TAKEN = ("Game", "Pile", "Player", "Rule", "Trader")


def write_starter(name: str) -> tuple[Path, Path]:
    """The rulebook and its spreadsheet. It overwrites nothing."""
    path = as_path(name.removesuffix(".py") + ".py")
    title = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", path.stem))
    if not title.isidentifier() or keyword.iskeyword(title) or title in _TAKEN:
        raise InputError(
            f"{shown(name)} cannot name a game. Begin it with a letter, as in harbour or sky-race, "
            f"and use none of: {', '.join(_TAKEN).lower()}."
        )
    if path.stem in sys.stdlib_module_names:
        raise InputError(f"Python has a file {path.name} of its own. Choose another name.")
    sheet = path.with_suffix(".csv")
    rules = (_FOLDER / "bazaar.txt").read_text(encoding="utf-8").replace("Bazaar", title)
    rules = rules.replace('"bazaar.csv"', json.dumps(sheet.name, ensure_ascii=False))
    write_files({path: rules.encode(), sheet: (_FOLDER / "bazaar.csv").read_bytes()})
    return path, sheet
