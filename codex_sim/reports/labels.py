"""How a card, a seat or any other thing that is measured is named and drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.kit import svg
from codex_sim.reports import words
from codex_sim.studies.fields import as_text

_LONGEST_MADE_NAME = 20  # beyond which a card that has no name of its own goes by its number


@dataclass(frozen=True)
class Label:
    name: str
    picture: Markup = field(default_factory=Markup)
    aside: str = ""  # the id, and whether the card is new
    family: str = ""
    brief: str = ""  # what a sentence calls it beside its picture, if not its name
    caption: str = ""  # under its picture in a finding

    @property
    def short(self) -> str:
        return self.brief or self.name

    @property
    def in_full(self) -> str:
        """What a reader who sees no picture still lacks after `short`."""
        return words.sentence(f"{self.brief} is the {self.name}") if self.brief else ""


def picture_of(game: Game, row: Any) -> Markup:
    """A game that draws no cards gets plain ones, with their columns written on them."""
    if draw := game.spec.display.picture:
        return Markup(draw(row))
    shapes = svg.plain_card(row.in_words, list(_fields(row)))
    return Markup(svg.drawing(svg.PLAIN_WIDTH, svg.PLAIN_HEIGHT, row.in_words, shapes))


def explained(game: Game, row: Any) -> str:
    if explain := game.spec.display.explain:
        return explain(row)
    return ", ".join(f"{words.plain(name)}: {value}" for name, value in _fields(row))


def _fields(row: Any) -> Iterator[tuple[str, str]]:
    return ((name, as_text(value)) for name, value in row if value and name not in ("id", "name"))


def label_of_card(game: Game, table: str, row: Any) -> Label:
    aside = f"no. {row.id}" + (", new" if row.id in game.cards.added.get(table, ()) else "")
    is_long = not row.name and len(row.in_words) > _LONGEST_MADE_NAME
    brief = f"{table.removesuffix('s')} {row.id}" if is_long else ""
    return Label(row.in_words, picture_of(game, row), aside, row.family, brief)


def label_of(game: Game, keys: Sequence[Key], values: Sequence[Any]) -> Label:
    """How a combination of keys is shown. A card is never a bare id."""
    labels = [
        _label_of_one(game, key, value, keys, values)
        for key, value in zip(keys, values, strict=True)
    ]
    if len(labels) == 1:
        return labels[0]
    card = next((label for label in labels if label.picture), Label(""))
    return Label(", ".join(label.name for label in labels), card.picture, card.aside, card.family)


def _label_of_one(
    game: Game, key: Key, value: Any, keys: Sequence[Key], values: Sequence[Any]
) -> Label:
    if key.table:
        # Of a card's several rows, such as a starter's sides, show the one that is meant.
        given = {other.name: its for other, its in zip(keys, values, strict=True) if other.words}
        rows = [row for row in game.cards[key.table] if row.id == value]
        meant = (r for r in rows if all(getattr(r, k, v) == v for k, v in given.items()))
        return replace(label_of_card(game, key.table, next(meant, rows[0])), name=rows[0].in_words)
    if key.name == "seat":
        return Label(key.said_as.format(words.seat(int(value))), aside=f"seat {value}")
    if not key.words:
        return Label(f"{key.name} {value}")
    if key.words is game.spec.end_reasons:
        return Label(words.ending(game, value))
    every = (row for table in game.cards.tables.values() for row in table)
    kin = next((row for row in every if value and row.likeness == value), None)
    return Label(words.plain(str(value)), picture_of(game, kin) if kin else Markup())


def label_for(game: Game, keys: Sequence[Key], row: Any) -> Label:
    return label_of(game, keys, [getattr(row, key.name) for key in keys])


def name_of(game: Game, keys: Sequence[Key], row: Any) -> str:
    return label_for(game, keys, row).name
