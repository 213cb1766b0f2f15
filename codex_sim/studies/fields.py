"""Rule parameters and card fields: which differ between two games, and which a study varies."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from codex_sim import tables
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.tables.loading import load

MOST_VALUES = 1000  # of one field, and points of a grid
ABSENT, PRESENT = "absent", "present"

_RANGE = re.compile(r"(-?\d{1,9}) *: *(-?\d{1,9})(?: *: *(\d{1,9}))?")


def changes(base: Game, changed: Game) -> dict[str, tuple[Any, Any]]:
    """Each differing field's two values, under the key that `--set` takes."""
    old, new = _values(base), _values(changed)
    cards = {key for key in old.keys() ^ new.keys() if PRESENT in (old.get(key), new.get(key))}
    return {
        key: (old.get(key, ABSENT), new.get(key, ABSENT))
        for key in old | new
        if key in cards or (key in old and key in new and old[key] != new[key])
    }


def _values(game: Game) -> dict[str, Any]:
    values = game.rules.model_dump(mode="json")
    for shape in game.spec.cards.card_tables:
        for row in game.cards[shape.name]:
            values[f"{shape.name}.{row.id}"] = PRESENT
            place = ".".join([shape.name, *(str(getattr(row, name)) for name in shape.key)])
            fields = row.model_dump(mode="json", exclude=set(shape.key))
            values |= {f"{place}.{name}": value for name, value in fields.items()}
    return dict(values)


@dataclass(frozen=True)
class Field:
    key: str
    values: list[Any]  # checked, in the order given
    base: Any


def read_fields(game: Game, given: Any, flag: str) -> list[Field]:
    """From `{"end_score": [15, 20]}`, or texts such as `"objectives.*.points=1:4"`."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = [given] if isinstance(given, str) else given or ()
        pairs = [str(text).partition("=")[::2] for text in texts]
    if not pairs:
        example = next(iter(game.spec.rules.model_fields), "NAME")
        raise InputError(
            f"Name a field and its values: {flag} {example}=FIRST:LAST:STEP or =A,B,C."
        )
    fields: dict[str, Field] = {}
    for pattern, values in pairs:
        listed = _listed(pattern, values)
        if ".*." not in str(pattern):
            load(game, tables.as_written({pattern: listed[0]}))  # refuses an id that may move
        for key in _expanded(game, str(pattern).strip()):
            field = field_of(game, key, listed)
            if fields.setdefault(field.key, field) is not field:
                raise InputError(f"{field.key} is given twice. Keep one.")
    return list(fields.values())


def _listed(key: str, values: Any) -> list[Any]:
    if isinstance(values, str):
        if match := _RANGE.fullmatch(values.strip()):
            step = int(match[3] or 1)
            values = range(int(match[1]), int(match[2]) + 1, step) if step else ()
        else:
            # A rule whose value is a list holds commas, so semicolons may part the values.
            texts = filter(str.strip, values.split(";" if ";" in values else ","))
            values = [
                v for text in texts for v in tables.parse_assignments([f"{key}={text}"]).values()
            ]
    if not isinstance(values, Iterable):
        values = [values]
    listed = [value for value, _ in zip(values, range(MOST_VALUES + 1), strict=False)]
    if not 1 <= len(listed) <= MOST_VALUES:
        raise InputError(
            f"Give {key} from 1 to {MOST_VALUES:,} values, as in {key}=15:30:5 or {key}=2,3,4."
        )
    return listed


def _expanded(game: Game, pattern: str) -> Iterator[str]:
    """A star stands for every id of its table."""
    table, star, rest = pattern.partition(".*.")
    if star and table in game.cards.tables:
        yield from (f"{table}.{number}.{rest}" for number in game.cards.by_id(table))
    else:
        yield pattern


def field_of(game: Game, key: str, values: list[Any]) -> Field:
    found = [changes(game, load(game, {key: value})) for value in values]
    keys = {name for each in found for name in each}
    if not keys:
        raise InputError(f"{key} is {values[0]} already. Give it another value too.")
    if len(keys) > 1:
        raise InputError(f"{key} changes several fields. Vary one at a time.")
    (key,) = keys
    base = next(each[key][0] for each in found if each)
    checked = [each[key][1] if each else base for each in found]
    return Field(key, [v for at, v in enumerate(checked) if v not in checked[:at]], base)


def as_text(value: Any) -> str:
    """As `--set` takes it."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
