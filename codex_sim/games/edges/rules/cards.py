"""The rows of the three tables: cards, starters and objectives."""

from typing import Literal, get_args

from pydantic import Field, field_validator

from codex_sim.game_parts.card_games import starter_table, symbols_in
from codex_sim.kit import CardTable, Row

Symbol = Literal["leaf", "mushroom", "butterfly", "wolf"]
Scope = Literal["column", "row", "table"]
Side = Literal["front", "back"]

SYMBOLS: tuple[str, ...] = get_args(Symbol)
SCOPES: tuple[str, ...] = get_args(Scope)
SIDES: tuple[str, ...] = get_args(Side)
EDGES = ("top", "right", "bottom", "left")

MOST_CARDS = 250
MOST_STARTERS = 32
MOST_OBJECTIVES = 64
MOST_POINTS = 50
MOST_HIDDEN = 3


class Edged(Row):
    top: Symbol
    right: Symbol
    bottom: Symbol
    left: Symbol

    @property
    def edges(self) -> tuple[str, str, str, str]:
        return self.top, self.right, self.bottom, self.left


class Card(Edged):
    points: int = Field(0, ge=0, le=MOST_POINTS)
    hidden: str = Field("", description="symbols joined by +")

    @field_validator("hidden")
    @classmethod
    def _tidy_hidden(cls, text: str) -> str:
        return "+".join(symbols_in(text, SYMBOLS, 0, MOST_HIDDEN))

    @property
    def hidden_symbols(self) -> list[str]:
        return self.hidden.split("+") if self.hidden else []

    @property
    def family(self) -> str:
        return f"{self.points}-point cards"

    @property
    def likeness(self) -> str:
        return f"{self.family} with {len(self.hidden_symbols)} hidden"

    def default_name(self) -> str:
        hidden = f", {len(self.hidden_symbols)} hidden" if self.hidden else ""
        return f"{self.points}-point{hidden} ({' '.join(self.edges)})"


class Starter(Edged):
    side: Side

    def default_name(self) -> str:
        return f"{' '.join(self.edges)} starter"


class Objective(Row):
    symbol: Symbol
    scope: Scope

    @property
    def family(self) -> str:
        return "on the table" if self.scope == "table" else f"in a {self.scope}"

    def default_name(self) -> str:
        return f"most {self.symbol} {self.family}"


TABLES = (
    CardTable("cards", Card, MOST_CARDS),
    starter_table(Starter, MOST_STARTERS, SIDES),
    CardTable("objectives", Objective, MOST_OBJECTIVES),
)
