"""Lets a card keep its id when its table is replaced by a file that gives it none.

A comparison pairs the cards of its two sides by id. Numbered afresh, each card below an inserted
row would be held against its neighbour.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from pydantic import ValidationError

from codex_sim.engine.cards import CardTable
from codex_sim.tables.entries import Entry


class FormerIds:
    """The ids of the `replaced` rows, except those that the `new` rows give themselves."""

    def __init__(self, shape: CardTable, replaced: Sequence[Entry], new: Sequence[Entry]) -> None:
        self._shape = shape
        self._taken = {entry.values.get("id") for entry in new}
        self._ids: dict[Hashable, list[int]] = defaultdict(list)
        for entry in replaced:
            self._ids[self._identity(entry)].append(entry.values["id"])

    def claim(self, entry: Entry) -> int | None:
        """The id that this card had, if it was there. Each id is handed out once."""
        for id in self._ids[self._identity(entry)] if self._ids else ():
            if id not in self._taken:
                self._taken.add(id)
                return id
        return None

    def _identity(self, entry: Entry) -> Hashable:
        """Its name, or else all that it shows."""
        if name := entry.values.get("name"):
            return str(name).casefold()
        try:
            return self._shape.row.model_validate(entry.values | {"id": 0})
        except ValidationError:
            return None  # reported when the rows are checked
