"""A card set as a page of pictures."""

from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from codex_sim.engine.game import Game
from codex_sim.reports.labels import Label, explained, label_of_card
from codex_sim.reports.page import Page, Section, render


def cards_page(game: Game) -> Page:
    return Page(
        title=f"The cards of {game.spec.title}",
        headline=game.cards.describe(),
        basis="As codex-sim understands them. Click a card to enlarge it.",
        sections=list(_sections(game)),
        notices=[notice for notice in (game.notice, *game.cards.assumptions) if notice],
    )


def sheet_to_print(game: Game, cards: Sequence[Label]) -> str:
    title, width = f"Cards to print for {game.spec.title}", f"{game.spec.display.card_width:g}"
    return str(
        render("sheet.html", title=title, cards=cards, width=width, key=game.spec.display.key)
    )


def _sections(game: Game) -> Iterator[Section]:
    if key := game.spec.display.key:
        yield Section("key", "Key", [render("key.html", key=key)])
    for table, rows in game.cards.tables.items():
        blocks = []
        for family in dict.fromkeys(row.family for row in rows):
            if family:
                blocks.append(Markup("<h3>{}</h3>").format(family))
            blocks.append(_gallery(game, table, [row for row in rows if row.family == family]))
        yield Section(table, table.capitalize(), blocks)


def _gallery(game: Game, table: str, rows: Sequence[Any]) -> Markup:
    cards = [(label_of_card(game, table, row), explained(game, row)) for row in rows]
    return render("gallery.html", cards=cards)
