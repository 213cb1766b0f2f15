"""Finds the card that a setting means, by its id or by its name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codex_sim.engine.cards import CardSet, CardTable
from codex_sim.errors import InputError, shown, unknown
from codex_sim.tables.keys import PlacedKey, tidy_key
from codex_sim.tables.text import listed, squash

_DOTS_AND_QUOTES = re.compile(r"""[."'“”\u2018’]""")  # in a key, they mark its parts


class NoSuchCard(InputError):
    """A key whose id or name is not in the table."""


@dataclass(frozen=True)
class Target:
    """One field of some rows of a table."""

    shape: CardTable
    indices: list[int]
    field: str


def known(what: str, name: str, valid: Sequence[str]) -> str:
    """The valid name that `name` is a spelling of."""
    for candidate in valid:
        if squash(candidate) == squash(name):
            return candidate
    raise unknown(what, name, valid)


def locate(key: str, shapes: Sequence[CardTable], cards: CardSet) -> Target:
    """What a key such as `starters.81.centre.nw` or `cards.queen_bee.points` points at."""
    table, *picks, field = key.split(".")
    by_name = {shape.name: shape for shape in shapes}
    shape = by_name[known("table", table, list(by_name))]
    if (dots := len(picks) - len(shape.key)) > 0 and not picks[0].isdecimal():
        picks = [".".join(picks[: dots + 1]), *picks[dots + 1 :]]  # a name such as St. George
    # The rows of one id share their name, so the id alone may pick them all.
    if len(picks) != len(shape.key) and not (len(picks) == 1 and field == "name"):
        form = ".".join([shape.name, *(name.upper() for name in shape.key), "FIELD"])
        raise InputError(f"Write a field of the {shape.name} as {form}, not {shown(key)}.")
    rows = cards[shape.name]
    indices = list(range(len(rows)))
    for column, pick in zip(shape.key, picks, strict=False):
        if column == "id":
            ids = _ids(pick, shape.name, cards)
            if pick.isdecimal() and isinstance(key, PlacedKey):
                _refuse_moving_id(key, shape.name, ids[0], cards)
            indices = [index for index in indices if rows[index].id in ids]
        else:
            values = {index: str(getattr(rows[index], column)) for index in indices}
            chosen = known(f"{shape.name} {column}", pick, list(dict.fromkeys(values.values())))
            indices = [index for index in indices if values[index] == chosen]
    if field in shape.key:
        raise InputError(f"{key} cannot be set, because the {field} is what picks the row.")
    fields = [name for name in shape.row.model_fields if name not in shape.key]
    return Target(shape, indices, known(f"{shape.name} field", field, fields))


def with_names(settings: Mapping[str, Any], cards: CardSet) -> dict[str, Any]:
    """The settings for a rule file: a name takes the place of an id that no file gave."""
    renamed = {}
    for key, value in settings.items():
        table, _, rest = key.partition(".")
        pick, _, rest = rest.partition(".")
        if pick.isdecimal() and int(pick) in cards.numbered.get(table, ()):
            name = _name_in_key(table, int(pick), cards)
            if name and _ids(name, table, cards) == [int(pick)]:
                key = f"{table}.{name}.{rest}"
        renamed[key] = value
    return renamed


def _ids(pick: str, table: str, cards: CardSet) -> list[int]:
    """The card with this id, or all copies of the card with this name."""
    rows, firsts = cards[table], cards.by_id(table)
    if pick.isdecimal():
        if ids := [id for id in firsts if str(id) == squash(pick)]:
            return ids
        raise NoSuchCard(str(unknown(f"{table} id", pick, map(str, firsts))))
    wanted = _spelling(pick)
    ids = [id for id, row in firsts.items() if row.name and _spelling(row.name) == wanted]
    if not ids:
        names = dict.fromkeys(row.name for row in firsts.values() if row.name)
        raise NoSuchCard(str(unknown(f"{table} id or name", pick, names or map(str, firsts))))
    faces = [[dict(row, id=0, name="") for row in rows if row.id == id] for id in ids]
    if any(face != faces[0] for face in faces):
        raise InputError(
            f"Different {table} are called {shown(firsts[ids[0]].name)} "
            f"(ids {listed([str(id) for id in ids])}). "
            "In their file, give the one that you mean a name or an id of its own, and use that."
        )
    return ids


def _spelling(name: str) -> str:
    return _DOTS_AND_QUOTES.sub("", squash(name))


def _name_in_key(table: str, id: int, cards: CardSet) -> str | None:
    """How a key can name this card and its copies, if it can."""
    name = tidy_key(_DOTS_AND_QUOTES.sub("", cards.by_id(table)[id].name))
    if not name or name.isdecimal() or re.search(r"[=\[\]]", name):
        return None
    try:
        return name if id in _ids(name, table, cards) else None
    except InputError:
        return None


def _refuse_moving_id(key: str, table: str, id: int, cards: CardSet) -> None:
    if id not in cards.numbered.get(table, ()):
        return
    remedy = "Give the card an id in its file, and use that."
    if name := _name_in_key(table, id, cards):
        pick = name if re.fullmatch(r"\w+", name) else f'"{name}"'
        by_name = key.replace(f".{id}.", f".{pick}.", 1)
        remedy = f"If that is the card you mean, write {by_name}, or give it an id in its file."
    raise InputError(f"{key} is refused: {why_it_moves(table, id, cards)} {remedy}")


def why_it_moves(table: str, id: int, cards: CardSet) -> str:
    return (
        f"the id {id} was given automatically, and passes to another card when a row is inserted. "
        f"At present it is {shown(cards.names(table)[id])}."
    )
