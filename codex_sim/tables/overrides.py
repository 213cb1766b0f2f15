"""Applies settings to the rules and to single fields of cards."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from codex_sim.engine.cards import CardSet, CardTable
from codex_sim.engine.rules import Rules
from codex_sim.errors import InputError, shown, unknown
from codex_sim.tables.keys import flatten, place_of
from codex_sim.tables.problems import MOST_PROBLEMS_PRINTED
from codex_sim.tables.text import squash
from codex_sim.tables.values import Misfit, complaints, kinds

AnyModel = TypeVar("AnyModel", bound=BaseModel)
AnyRules = TypeVar("AnyRules", bound=Rules)


@dataclass(frozen=True)
class _Change:
    key: str
    place: str
    field: str
    value: Any


def apply_settings(
    shapes: Sequence[CardTable], rules: AnyRules, cards: CardSet, settings: Mapping[str, Any]
) -> tuple[AnyRules, CardSet]:
    """Checked copies of `rules` and `cards` with the settings in force.

    A key is a rule parameter, or a card's field such as `objectives.91.points`.
    """
    rule_changes = []
    row_changes: dict[str, dict[int, list[_Change]]] = defaultdict(lambda: defaultdict(list))
    errors: list[str] = []
    for key, value in flatten(settings):
        try:
            if "." in key:
                shape, indices, field = _locate(key, shapes, cards)
                for index in indices:
                    row_changes[shape.name][index].append(_change(shape.row, field, key, value))
            else:
                field = _known("rule", key, list(type(rules).model_fields))
                rule_changes.append(_change(type(rules), field, key, value))
        except InputError as error:
            errors.append(f"{place_of(key, value)}{error}")
            if len(errors) == MOST_PROBLEMS_PRINTED:
                break
    if errors:
        raise InputError("\n".join(errors))
    tables = dict(cards.tables)
    for shape in shapes:
        if shape.name in row_changes:
            tables[shape.name] = _changed_table(shape, cards[shape.name], row_changes[shape.name])
    return _changed(rules, rule_changes), CardSet(tables, cards.added)


def _known(what: str, name: str, valid: Sequence[str]) -> str:
    for candidate in valid:
        if squash(candidate) == squash(name):
            return candidate
    raise unknown(what, name, valid)


def _locate(
    key: str, shapes: Sequence[CardTable], cards: CardSet
) -> tuple[CardTable, list[int], str]:
    """The table, rows and field that a key such as `starters.81.centre.nw` points at."""
    table, *picks, field = key.split(".")
    by_name = {shape.name: shape for shape in shapes}
    shape = by_name[_known("table", table, list(by_name))]
    # The rows of one id share their name, so the id alone may pick them all.
    if len(picks) != len(shape.key) and not (len(picks) == 1 and field == "name"):
        form = ".".join([shape.name, *(name.upper() for name in shape.key), "FIELD"])
        raise InputError(f"Write a field of the {shape.name} as {form}, not {shown(key)}.")
    rows = cards[shape.name]
    indices = list(range(len(rows)))
    for column, pick in zip(shape.key, picks, strict=False):
        values = {index: str(getattr(rows[index], column)) for index in indices}
        valid = list(dict.fromkeys(values.values()))
        chosen = _known(f"{shape.name} {column}", pick, valid)
        indices = [index for index in indices if values[index] == chosen]
    if field in shape.key:
        raise InputError(f"{key} cannot be set, because the {field} is what picks the row.")
    fields = [name for name in shape.row.model_fields if name not in shape.key]
    return shape, indices, _known(f"{shape.name} field", field, fields)


def _change(model: type[BaseModel], field: str, key: str, value: Any) -> _Change:
    try:
        return _Change(key, place_of(key, value), field, kinds(model)[field].read(value))
    except Misfit as misfit:
        raise InputError(_sentence(f"{key} {misfit}")) from None


def _changed(model: AnyModel, changes: Sequence[_Change]) -> AnyModel:
    """All changes go in together, since one may only be valid with another."""
    by_field = {change.field: change for change in changes}
    try:
        return model.model_validate(dict(model) | {c.field: c.value for c in changes})
    except ValidationError as error:
        lines = []
        for field, message in complaints(error):
            mentioned = [change for change in changes if change.field in message]
            blamed = by_field.get(field or "") or (mentioned or changes)[-1]
            lines.append(_refusal(blamed, message))
        raise InputError("\n".join(lines)) from None


def _changed_table(
    shape: CardTable, rows: Sequence[Any], changes: Mapping[int, Sequence[_Change]]
) -> tuple[Any, ...]:
    new = tuple(_changed(row, changes[at]) if at in changes else row for at, row in enumerate(rows))
    first = changes[min(changes)]
    lines = [
        _refusal(changes.get(flaw.row or 0, first)[-1], flaw.message)
        for flaw in (shape.check(new) if shape.check else ())
    ]
    if lines:
        raise InputError("\n".join(lines))
    return new


def _refusal(change: _Change, message: str) -> str:
    return _sentence(f"{change.place}{change.key}={shown(change.value)} is refused: {message}")


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."
