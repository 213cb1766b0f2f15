"""A game's components, as tables of checked rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from codex_sim.errors import InputError

LARGEST_ID = 30_000
LONGEST_NAME = 80


class Row(BaseModel):
    """One row of a table. Its fields are the columns, and hold whole numbers, words or text."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: int = Field(ge=0, le=LARGEST_ID)
    name: str = Field("", max_length=LONGEST_NAME)

    def default_name(self) -> str:
        """A name made from what the card shows."""
        return f"{type(self).__name__.lower()} {self.id}"

    @property
    def cards_in_the_box(self) -> int:
        """How many cards the row stands for."""
        return 1

    @property
    def family(self) -> str:
        """The group of its peers, which reports show it with."""
        return ""

    @property
    def likeness(self) -> str:
        """A name that it shares with the cards that differ from it only in colour or direction."""
        return ""

    @property
    def label(self) -> str:
        """What tables and typed positions call this card."""
        return self.name or self.default_name()

    @property
    def in_words(self) -> str:
        """What reports call it."""
        return self.label

    @property
    def priced_deck(self) -> str:
        """The deck within which `price` compares it: its column `deck`, if it has one."""
        return str(getattr(self, "deck", ""))

    @property
    def priced_points(self) -> int | None:
        """Its column `points`, which `price` changes. A table without one is not priced."""
        points = getattr(self, "points", None)
        return points if isinstance(points, int) else None


@dataclass(frozen=True)
class Flaw:
    """A problem that only shows across rows, such as a starter with one side."""

    row: int | None  # its index among the table's rows, if one is to blame
    column: str | None
    message: str


@dataclass(frozen=True)
class CardTable:
    """The shape of one table, which is stored as `<name>.csv` or as a sheet of that name."""

    name: str
    row: type[Row]
    most_rows: int
    key: tuple[str, ...] = ("id",)  # no two rows agree in all of these
    check: Callable[[Sequence[Any]], Iterable[Flaw]] | None = None
    is_free: bool = False  # a rulebook's: `name` is all that it needs, and ids are ours to give


@dataclass(frozen=True)
class Assumption:
    """Something that a file left open, such as a missing column, and what was made of it."""

    table: str
    is_added: bool  # whether the file was an expansion
    text: str


@dataclass(frozen=True)
class CardSet:
    """The tables that a game is played with. Each is sorted by its key."""

    tables: Mapping[str, tuple[Any, ...]]
    added: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # an expansion's ids

    # The rest tells how the set came about, which makes no difference to its games.
    assumed: tuple[Assumption, ...] = field(default=(), compare=False, repr=False)
    # The ids that no file gave. They move when a row is inserted.
    numbered: Mapping[str, tuple[int, ...]] = field(default_factory=dict, compare=False, repr=False)
    # The fields that were set on top of the files, such as "objectives.91.points".
    settings: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __getitem__(self, table: str) -> tuple[Any, ...]:
        return self.tables[table]

    def names(self, table: str) -> dict[int, str]:
        """Each id's name."""
        return {id: row.label for id, row in self.by_id(table).items()}

    def by_id(self, table: str) -> dict[int, Any]:
        """Each id's row; the first, where it has several."""
        rows: dict[int, Any] = {}
        for row in self.tables[table]:
            rows.setdefault(row.id, row)
        return rows

    @property
    def assumptions(self) -> list[str]:
        """What had to be assumed to read the files, in sentences for a report."""
        return [assumption.text for assumption in self.assumed]

    def describe(self) -> str:
        """The set in one line: "92 cards, 12 of them added; 16 objectives"."""
        parts = []
        for table, rows in self.tables.items():
            added = len(self.added.get(table, ()))
            kinds = len({row.id for row in rows})
            count = sum(row.cards_in_the_box for row in rows) - len(rows) + kinds
            parts.append(
                f"{count} {table.removesuffix('s') if count == 1 else table}"
                + (f" of {kinds} kinds" if count != kinds else "")
                + (f", {added} of them added" if added else "")
            )
        return "; ".join(parts)

    def to_json(self) -> dict[str, Any]:
        stored: dict[str, Any] = {
            "tables": {
                table: [row.model_dump(mode="json") for row in rows]
                for table, rows in self.tables.items()
            },
            "added": {table: list(ids) for table, ids in self.added.items() if ids},
        }
        if self.assumed:
            stored["assumed"] = [asdict(assumption) for assumption in self.assumed]
        return stored

    @classmethod
    def from_json(cls, shapes: Sequence[CardTable], stored: Mapping[str, Any]) -> "CardSet":
        tables = {
            shape.name: tuple(shape.row.model_validate(row) for row in stored["tables"][shape.name])
            for shape in shapes
        }
        added = {table: tuple(ids) for table, ids in stored["added"].items()}
        return cls(tables, added, tuple(Assumption(**each) for each in stored.get("assumed", ())))


def check_deal(players: int, piles: Mapping[str, tuple[int, int]]) -> None:
    """Refuse a set that is too small. Each pile gives how many are needed and how many it has."""
    for what, (needed, present) in piles.items():
        if needed > present:
            raise InputError(
                f"Too few {what} for the deal: {players} players need {needed} with these rules, "
                f"and the set has {present}."
            )
