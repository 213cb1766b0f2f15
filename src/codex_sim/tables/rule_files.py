"""Reads rule files, which are TOML or close to it, and writes them as strict TOML."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from codex_sim.errors import InputError
from codex_sim.files import PathLike, as_path, write_files
from codex_sim.tables.files import FORMAT, MEGABYTE, UnusableFile, check_format, read_bytes
from codex_sim.tables.keys import flatten, placed, tidy_key, typed
from codex_sim.tables.text import clean, decode, shown
from codex_sim.tables.values import THOUSANDS

LARGEST_RULE_FILE = MEGABYTE // 10
LONGEST_LINE = 2_000

_SECTION = re.compile(r"\[([^\[\]]*)\] ?(#.*)?")
_SETTING = re.compile(r"""([\w.\-– "']{1,200})[=:] ?(.*)""")
_CURLY_QUOTED = re.compile(r"[“”„\u2018’«](.*?)[“”\u2018’»] ?(#.*)?")


def read_rule_file(path: Path) -> dict[str, Any]:
    """The settings in a file, under keys that remember their lines."""
    file = clean(str(path))
    try:
        text = decode(read_bytes(path, LARGEST_RULE_FILE))
        if text is None:
            raise UnusableFile("this is not a text file. Write lines such as: name = 25")
        pairs, lines = _parse(text)
        check_format(dict(pairs).get("format", FORMAT))
    except InputError as error:
        raise InputError(f"{file}: {str(error).rstrip('.')}.") from None
    settings: dict[str, Any] = {}
    for key, value in pairs:
        # The keys of an inline table stand on that table's line.
        owners = (key.rsplit(".", cut)[0] for cut in range(key.count(".") + 1))
        line = next((lines[owner] for owner in owners if owner in lines), None)
        place = f"{file}, line {line}" if line else file
        if key in settings:
            raise InputError(f"{place}: {key} is set twice. Keep one.")
        settings[placed(key, value, place)] = value
    settings.pop("format", None)
    return settings


def _parse(text: str) -> tuple[list[tuple[str, Any]], dict[str, int]]:
    """The settings, and the line of each. Mending keeps every line in its place."""
    source = text.split("\n")
    mended = []
    lines: dict[str, int] = {}
    section = ""
    for number, line in enumerate(map(clean, source), 1):
        if len(line) > LONGEST_LINE:
            raise UnusableFile(
                f"line {number} is longer than the limit of {LONGEST_LINE:,} characters"
            )
        if line.startswith("```"):  # pasted from a page, with its code fence
            line = ""
        elif header := _SECTION.fullmatch(line):
            section = f"{header[1]}."
            line = ""  # keys are spelled out, since a rule and a table may have one name
        elif setting := _SETTING.fullmatch(line):
            key = tidy_key(section + setting[1])
            if key in lines:
                raise UnusableFile(f"{key} is set twice, in lines {lines[key]} and {number}")
            lines[key] = number
            line = f"{_quoted(key)} = {_toml_value(setting[2])}"
        mended.append(line)
    try:
        document = tomllib.loads("\n".join(mended))
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+)", str(error))
        number = int(at[1]) if at else max(lines.values(), default=1)
        raise UnusableFile(
            f"line {number} cannot be read: {shown(source[number - 1].strip())}. "
            "Write one setting a line, such as: name = 25"
        ) from None
    return [(key, typed(key, value)) for key, value in flatten(document)], lines


def _toml_value(text: str) -> str:
    """Puts straight quotes around a value that has curly ones, or needs some and has none."""
    if curly := _CURLY_QUOTED.fullmatch(text):
        return _quoted(curly[1])
    if text.startswith(('"', "'", "[", "{")):
        return text
    bare = text.partition("#")[0].rstrip(" ,;")
    try:
        number = tomllib.loads(f"value = {bare}")["value"]
    except ValueError:
        return _quoted(bare)
    # TOML reads 1.000 as 1, where its author may mean a thousand.
    return (
        bare if isinstance(number, int | float) and not THOUSANDS.fullmatch(bare) else _quoted(bare)
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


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
