"""Rule files: settings under keys that remember their lines, written as strict TOML."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path, write_files
from codex_sim.tables.documents import read_document
from codex_sim.tables.files import FORMAT
from codex_sim.tables.keys import flatten, placed, typed


def read_rule_file(path: Path) -> dict[str, Any]:
    document = read_document(path)
    settings: dict[str, Any] = {}
    for place, given in document.settings.items():
        for key, raw in flatten({".".join(map(str, place)): given}):
            value, where = typed(key, raw), document.where(place)
            if key in settings:
                raise InputError(f"{where}: {key} is set twice. Keep one.")
            settings[placed(key, value, where)] = value
    return settings


def write_rules(settings: Mapping[str, Any], path: PathLike, *, replace: bool = False) -> None:
    """Writes a rule file. Without `replace`, refuses to overwrite one that differs."""
    document: dict[str, Any] = {"format": FORMAT}
    flat = dict(flatten(settings))
    for key, value in flat.items():
        # Rule parameters come first, then a section for each card.
        section, _, name = key.rpartition(".")
        if key.partition(".")[0] in flat:  # TOML cannot give a section a parameter's name
            section, name = "", key
        table = document
        for part in section.split(".") if section else ():
            table = table.setdefault(part, {})
        table[name] = _plain(value)
    write_files({as_path(path): tomli_w.dumps(document).encode()}, replace)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return "none" if value is None else value  # TOML has no null
