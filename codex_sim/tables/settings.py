"""Gathers settings from a preset, a rule file, a mapping or the command line."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from codex_sim.engine.rules import Rules
from codex_sim.errors import InputError, shown, unknown
from codex_sim.files import PathLike, as_path
from codex_sim.tables.keys import as_written, flatten, place_of, tidy_key, typed
from codex_sim.tables.rule_files import read_rule_file
from codex_sim.tables.text import clean, squash

Presets = Mapping[str, Mapping[str, Any]]

_QUOTED = re.compile(r"""["'“„\u2018](.*)["'“”’]""")


def read_settings(
    source: Mapping[str, Any] | Rules | PathLike | None, presets: Presets
) -> dict[str, Any]:
    """The settings that `source` stands for, with flat keys and any preset spelled out.

    Text is a preset's name or the path of a rule file. `apply_settings` checks the result.
    """
    if source is None:
        return {}
    if isinstance(source, Rules):
        return source.changes()
    if isinstance(source, Mapping):
        return _with_preset(dict(flatten(source)), presets)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"rules must be a mapping, a preset's name or a rule file's path, not {shown(source)}."
        )
    if isinstance(source, str):
        is_preset = squash(source) in map(squash, presets)
        if is_preset or not (re.search(r"[./\\]", source) or os.access(clean(source), os.F_OK)):
            return _preset(source, presets, "preset or rule file")
    return _with_preset(read_rule_file(as_path(source)), presets)


def _with_preset(settings: dict[str, Any], presets: Presets) -> dict[str, Any]:
    key = next((key for key in settings if key == "preset"), None)
    if key is None:
        return settings
    name = settings.pop(key)
    try:
        preset = {} if name is None else _preset(str(name), presets, "preset")
    except InputError as error:
        raise InputError(f"{place_of(key, name)}{error}") from None
    return {key: value for key, value in preset.items() if key not in settings} | settings


def _preset(name: str, presets: Presets, what: str) -> dict[str, Any]:
    for known, settings in presets.items():
        if squash(known) == squash(name):
            return dict(flatten(settings))
    raise unknown(what, name, presets)


def parse_assignments(texts: Iterable[str]) -> dict[str, Any]:
    """Settings from texts such as `end_score=25`. Of two for one key, the later holds."""
    settings = {}
    for text in texts:
        name, equals, value = _unquoted(text).partition("=")
        key = tidy_key(name)
        if not (key and equals):
            raise InputError(f"Write a setting as name=value, not {shown(text)}.")
        settings[key] = typed(key, _unquoted(value))
    return as_written(settings)


def _unquoted(text: str) -> str:
    """Some shells pass quotes on, and none takes curly ones off."""
    text = clean(text)
    return quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text
