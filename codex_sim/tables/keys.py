"""The keys of settings: their one spelling, and where in a file each was written."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from codex_sim.errors import InputError
from codex_sim.tables.text import clean
from codex_sim.tables.values import THOUSANDS

DEEPEST_KEY = 8


class PlacedKey(str):
    """A key that a user wrote. It remembers any file and line, even in a plain dict."""

    place: str
    value: Any


def placed(key: str, value: Any, place: str) -> PlacedKey:
    marked = PlacedKey(key)
    marked.place, marked.value = place, value
    return marked


def place_of(key: str, value: Any) -> str:
    """What to put before a message about this setting: "rules.toml, line 3: ", or nothing."""
    # A dict keeps the old key when a later setting replaces its value.
    if isinstance(key, PlacedKey) and key.place and key.value is value:
        return f"{key.place}: "
    return ""


def as_written(settings: Mapping[Any, Any]) -> dict[str, Any]:
    """Marks settings as a user's. Unlike a study's own, they may be older than the card files."""
    return {
        key if isinstance(key, PlacedKey) else placed(key, value, ""): value
        for key, value in flatten(settings)
    }


def tidy_key(key: object) -> str:
    """`End-Score` as `end_score`. A `[rules]` section means the same as none."""
    parts = (part.strip(" \"'“”\u2018’") for part in clean(str(key)).lower().split("."))
    return re.sub(r"[ \-–]+", "_", ".".join(parts)).removeprefix("rules.")


def flatten(settings: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested tables as dotted keys, in their one spelling."""
    if prefix.count(".") > DEEPEST_KEY:
        raise InputError(f"Settings are nested more deeply than the limit of {DEEPEST_KEY}.")
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield key if isinstance(key, PlacedKey) else tidy_key(f"{prefix}{key}"), value


def typed(key: str, value: Any) -> Any:
    """Text that plainly means a whole number or a truth value as one. The field reads the rest."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, str) or key.endswith(".name"):
        return value
    text = clean(value)
    if (whole := re.fullmatch(r"([+-]?\d{1,18})(\.0+)?", text)) and not THOUSANDS.fullmatch(text):
        return int(whole[1])
    return {"true": True, "false": False}.get(text.lower(), text)
