"""Applies settings to the rules and to single fields of cards."""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from codex_sim.engine.cards import CardSet, CardTable
from codex_sim.engine.rules import Rules
from codex_sim.errors import InputError, shown
from codex_sim.tables.keys import flatten, place_of
from codex_sim.tables.picking import NoSuchCard, known, locate
from codex_sim.tables.problems import MOST_PROBLEMS_PRINTED, CardWarning
from codex_sim.tables.text import listed, squash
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
    card_settings = dict(cards.settings)
    errors: list[str] = []
    for key, value in flatten(settings):
        try:
            if "." in key:
                target = locate(key, shapes, cards)
                change = _change(target.shape.row, target.field, key, value)
                for index in target.indices:
                    row_changes[target.shape.name][index].append(change)
                card_settings.pop(key, None)  # the latest stands last
                card_settings[str(key)] = change.value
            else:
                field = known("rule", key, list(type(rules).model_fields))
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
    return _changed(rules, rule_changes), replace(cards, tables=tables, settings=card_settings)


def set_again(shapes: Sequence[CardTable], cards: CardSet, base: CardSet) -> CardSet:
    """Puts the settings of `base` in force in those tables of `cards` that replace its own."""
    unchanged = {squash(table) for table, rows in base.tables.items() if rows == cards[table]}
    kept, overruling = {}, []
    for key, value in base.settings.items():
        if squash(key.partition(".")[0]) in unchanged:
            continue
        try:
            target = locate(key, shapes, cards)
        except NoSuchCard:
            message = f"{key} is not set in the other cards, because they lack that card."
            warnings.warn(message, CardWarning, stacklevel=2)
            continue
        kept[key] = value
        rows = cards[target.shape.name]
        if any(getattr(rows[index], target.field) != value for index in target.indices):
            overruling.append(f"{key}={value}")
    if overruling:
        message = (
            f"The other cards keep what was set, whatever their file says: {listed(overruling)}."
        )
        warnings.warn(message, CardWarning, stacklevel=2)
    return apply_settings(shapes, Rules(), cards, kept)[1]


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
