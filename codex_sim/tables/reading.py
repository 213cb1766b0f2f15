"""Puts a card set together from the built-in tables, a user's tables and an expansion."""

import itertools
import operator
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from codex_sim.engine.cards import LARGEST_ID, Assumption, CardSet, CardTable
from codex_sim.errors import InputError, shown
from codex_sim.files import PathLike, as_path
from codex_sim.tables.entries import Entry, read_entries, too_many_rows
from codex_sim.tables.headers import Table
from codex_sim.tables.problems import Findings, Problem
from codex_sim.tables.sheets import name_rows
from codex_sim.tables.sources import find_tables
from codex_sim.tables.values import allowed, complaints


def read_cards(
    shapes: Sequence[CardTable],
    built_in: Path,
    cards: CardSet | PathLike | None = None,
    add_cards: PathLike | None = None,
    base: CardSet | None = None,
) -> CardSet:
    """The set to play with: the tables of `cards`, plus the rows of `add_cards`.

    Tables that `cards` lacks are those of `base`, or else the built-in ones. Rows that were added
    to `base` stay. Each path is a folder, one table or a workbook. Raises a CardError with every
    problem, and issues a CardWarning for what may not be meant.
    """
    if isinstance(cards, CardSet):
        base, cards = cards, None
    if base is not None and cards is None and add_cards is None:
        return base
    draft = _Draft(shapes)
    own = [] if cards is None else draft.find(cards, "cards")
    if base is None:
        for shape in shapes:
            if all(table.shape is not shape for table in own):
                own += find_tables(built_in / f"{shape.name}.csv", [shape], draft.findings)
    else:
        draft.start_from(base)
    draft.take(own, expansion=False)
    if add_cards is not None:
        draft.take(draft.find(add_cards, "add_cards"), expansion=True)
    tables = {shape.name: draft.rows(shape) for shape in shapes}
    draft.findings.tell()
    return CardSet(
        tables,
        added={name: tuple(sorted(ids)) for name, ids in draft.added.items() if ids},
        assumed=tuple(draft.assumed),
        numbered={name: tuple(sorted(ids)) for name, ids in draft.numbered.items() if ids},
        settings={} if base is None else base.settings,
    )


def _identity(shape: CardTable, entry: Entry) -> object:
    """Its name, or else all that it shows."""
    if name := entry.values.get("name"):
        return str(name).casefold()
    try:
        return shape.row.model_validate(entry.values | {"id": 0})
    except ValidationError:
        return None  # reported when the rows are checked


class _Draft:
    """A card set while it is read."""

    def __init__(self, shapes: Sequence[CardTable]) -> None:
        self.shapes = shapes
        self.findings = Findings()
        self.entries: dict[str, list[Entry]] = {shape.name: [] for shape in shapes}
        self.added: dict[str, set[int]] = {shape.name: set() for shape in shapes}
        self.numbered: dict[str, set[int]] = {shape.name: set() for shape in shapes}
        self.assumed: list[Assumption] = []
        self.files: dict[str, str] = {}  # the last one that gave each table rows

    def start_from(self, cards: CardSet) -> None:
        self.assumed = list(cards.assumed)
        for name in self.entries:
            self.entries[name] = [Entry("the card set", 0, dict(row)) for row in cards[name]]
            self.added[name].update(cards.added.get(name, ()))
            self.numbered[name].update(cards.numbered.get(name, ()))

    def find(self, path: PathLike, argument: str) -> list[Table]:
        if not isinstance(path, str | os.PathLike) or path == "":
            raise InputError(
                f"{argument} must be the path of a folder, table or workbook, not {shown(path)}."
            )
        return find_tables(as_path(path), self.shapes, self.findings)

    def take(self, tables: Sequence[Table], expansion: bool) -> None:
        """Adds the rows of an expansion, or puts other rows in place of a table's own."""
        batches = [(table, self._read(table, expansion)) for table in tables]
        everything = itertools.chain(*self.entries.values(), *(new for _, new in batches))
        largest = max((entry.values.get("id", 0) for entry in everything), default=0)
        free_ids = itertools.count(largest + 1)
        for table, new in batches:
            name = table.shape.name
            replaced = [] if expansion else self._make_room(name, new)
            self._number(table, new, replaced, free_ids)
            self._check_keys(table.shape, new)
            self.entries[name] += new
            self.files[name] = table.sheet.file
            if len(self.entries[name]) > table.shape.most_rows:
                self.findings.errors.append(too_many_rows(table, len(self.entries[name])))
            if expansion:
                self.added[name].update(entry.values["id"] for entry in new if "id" in entry.values)

    def _read(self, table: Table, expansion: bool) -> list[Entry]:
        name = table.shape.name
        if not expansion:
            self.assumed = [each for each in self.assumed if each.table != name or each.is_added]
        entries = read_entries(table, self.findings)
        for problem in self.findings.assumed:
            # Reports are passed on, so they do not name the user's folders.
            text = str(replace(problem, file=Path(problem.file).name))
            self.assumed.append(Assumption(name, expansion, text))
        self.findings.assumed.clear()
        return entries

    def _make_room(self, table: str, new: list[Entry]) -> list[Entry]:
        """Takes out and returns a table's own rows. Added ones stay, unless `new` has them too."""
        added, numbered = self.added[table], self.numbered[table]
        names = {entry.values.get("id"): entry.values.get("name") for entry in new}

        def is_in_new(entry: Entry) -> bool:
            id, name = entry.values["id"], entry.values["name"]
            return names.get(id) == name and (name != "" or id not in numbered)

        old = self.entries[table]
        self.entries[table] = [e for e in old if e.values["id"] in added and not is_in_new(e)]
        numbered.intersection_update(entry.values["id"] for entry in self.entries[table])
        return [entry for entry in old if entry.values["id"] not in added]

    def _number(
        self, table: Table, entries: list[Entry], replaced: list[Entry], free_ids: Iterator[int]
    ) -> None:
        """Gives ids to the rows that have none.

        A row shares the id of the last one with the same text, unless that would repeat a key.
        So the two sides of a starter share an id, and two cards with one name do not. A card that
        was among the `replaced` keeps its id, since a comparison pairs its two sides by id.
        """
        taken = {entry.values.get("id") for entry in entries}
        former = [(entry.values["id"], _identity(table.shape, entry)) for entry in replaced]
        latest: dict[str, int] = {}
        keys = set()
        numbered = [entry for entry in entries if entry.label is not None]
        for entry in numbered:
            label = str(entry.label).casefold()
            rest = tuple(entry.values.get(name) for name in table.shape.key if name != "id")
            if label not in latest or (latest[label], rest) in keys:
                card = _identity(table.shape, entry)
                known = (id for id, old in former if old == card and id not in taken)
                latest[label] = next(itertools.chain(known, free_ids))
                taken.add(latest[label])
            keys.add((latest[label], rest))
            if latest[label] <= LARGEST_ID:
                entry.values["id"] = latest[label]
                self.numbered[table.shape.name].add(latest[label])
            else:
                entry.refused.add("id")
                message = f"needs an id, because numbering has reached the limit of {LARGEST_ID}"
                self.findings.errors.append(entry.problem(message, "id"))
        if keys and not table.shape.is_free:
            first, last = min(id for id, _ in keys), max(id for id, _ in keys)
            ids = f"id {first}" if first == last else f"ids {first} to {last}"
            message = f"gave the {ids} to {name_rows(entry.number for entry in numbered)}"
            self.findings.warnings.append(Problem(table.sheet.file, message))

    def _check_keys(self, shape: CardTable, new: list[Entry]) -> None:
        taken = {entry.values.get("id"): entry for entry in self.entries[shape.name]}
        seen: dict[tuple[Any, ...], Entry] = {}
        for entry in new:
            if entry.refused.intersection(shape.key):
                continue
            key = tuple(entry.values[name] for name in shape.key)
            if other := taken.get(entry.values["id"]):
                message = (
                    f"id {entry.values['id']} is taken in {other.file}. "
                    "Give a new row an id of its own, or leave its id empty"
                )
            elif (other := seen.setdefault(key, entry)) is not entry:
                what = " and ".join(f"{name} {entry.values[name]}" for name in shape.key)
                message = f"row {other.number} has {what} already"
            else:
                continue
            self.findings.errors.append(entry.problem(message, "id", "an id of its own"))

    def rows(self, shape: CardTable) -> tuple[Any, ...]:
        """The checked rows of one table, sorted by its key."""
        entries = self.entries[shape.name]
        rows = [self._validate(shape, entry) for entry in entries]
        if any(row is None for row in rows):
            return ()  # a check across rows would only miss the refused ones
        if shape.check and (rows or not self.findings.errors):
            for flaw in shape.check(rows):
                whole = Problem(self.files.get(shape.name, shape.name), flaw.message)
                self.findings.errors.append(
                    whole
                    if flaw.row is None
                    else entries[flaw.row].problem(flaw.message, flaw.column)
                )
        return tuple(sorted(rows, key=operator.attrgetter(*shape.key)))

    def _validate(self, shape: CardTable, entry: Entry) -> Any:
        try:
            row = shape.row.model_validate(entry.values)
        except ValidationError as error:
            for column, message in complaints(error):
                if column is None and entry.refused:
                    continue  # it may only object to a default that stands in for a refused cell
                takes = allowed(shape.row, column) if column else None
                if column:
                    message = f"{shown(entry.values.get(column))} is refused: {message}"
                self.findings.errors.append(entry.problem(message, column, takes))
            return None
        return None if entry.refused else row
