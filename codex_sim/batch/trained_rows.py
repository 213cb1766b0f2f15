"""In a user's game `master` knows a card by its row, so weights suit only rows that stayed put.

The facts that it reads in the built-in games say what a card does, and never where it stands.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codex_sim.batch import older_files
from codex_sim.engine.cards import CardSet, Row
from codex_sim.engine.game import Game
from codex_sim.errors import InputError

Rows = Mapping[str, list[tuple[int, str]]]  # for each table, each row's id and what card it is


@dataclass(frozen=True)
class TrainedRows:
    path: Path
    rows: Rows | None  # a file may have only the digest of its rules and cards
    digest: str

    @classmethod
    def of(cls, path: Path, stored: Mapping[str, Any]) -> "TrainedRows":
        return cls(path, stored.get("rows"), stored.get("trained_on", {}).get("rules_and_cards"))

    def check(self, game: Game) -> None:
        """Refuse a game in which these weights would take one card for another."""
        if not game.kernels.code or game.kernels.rulebook or not game.cards.tables:
            return
        remedy = "Train it again on these cards, or let search play, which needs no training."
        trained = self.rows
        if trained is None and (cards := older_files.cards_trained_on(game, self.digest)):
            trained = rows_of(cards)
        if trained is None:
            raise InputError(
                f"{self.path.name} was trained on other cards, and does not say in which order "
                f"they stood, so master might take one card for another. {remedy}"
            )
        for table, rows in rows_of(game.cards).items():
            if (index := _first_moved(trained.get(table, []), rows)) is not None:
                raise InputError(
                    f"The rows of the table {table} have moved since {self.path.name} was trained, "
                    f"starting with {game.cards[table][index].label}, so master would take one "
                    f"card for another. {remedy}"
                )


def rows_of(cards: CardSet) -> Rows:
    return {table: [(r.id, _identity(r)) for r in rows] for table, rows in cards.tables.items()}


def _identity(row: Row) -> str:
    """A card stays itself when its numbers change, if it has a name."""
    return row.name or hashlib.sha256(row.model_dump_json(exclude={"id"}).encode()).hexdigest()[:8]


def _first_moved(trained: list[tuple[int, str]], now: list[tuple[int, str]]) -> int | None:
    """The first of today's rows that holds a card which has left its own row."""
    places = {(index, number, card) for index, (number, card) in enumerate(now)}
    old_places = {(index, number, card) for index, (number, card) in enumerate(trained)}
    gone = {card for _, _, card in old_places - places}
    return min((index for index, _, card in places - old_places if card in gone), default=None)
