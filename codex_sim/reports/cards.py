"""A card set as a page of pictures."""

from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from codex_sim.engine.game import Game
from codex_sim.reports import words
from codex_sim.reports.page import Page, Section, render


def cards_page(game: Game) -> Page:
    return Page(
        title=f"The cards of {game.spec.title}",
        headline=game.cards.describe(),
        basis="As codex-sim understands them. Click a card to enlarge it.",
        findings=[],
        sections=list(_sections(game)),
        facts=[],
        command="",
        notices=[notice for notice in (game.notice, *game.cards.assumptions) if notice],
    )


def _sections(game: Game) -> Iterator[Section]:
    if key := game.spec.display.key:
        entries = (Markup("<span>{}{}</span>").format(Markup(drawn), text) for drawn, text in key)
        yield Section(
            "key", "Key", [Markup('<div class="key">{}</div>').format(Markup().join(entries))]
        )
    for table, rows in game.cards.tables.items():
        blocks = []
        for family in dict.fromkeys(row.family for row in rows):
            if family:
                blocks.append(Markup("<h3>{}</h3>").format(family))
            blocks.append(_gallery(game, table, [row for row in rows if row.family == family]))
        yield Section(table, table.capitalize(), blocks)


def _gallery(game: Game, table: str, rows: Sequence[Any]) -> Markup:
    display, added = game.spec.display, game.cards.added.get(table, ())
    draw, explain = display.picture or (lambda _row: ""), display.explain or _fields
    cards = [
        (
            Markup(draw(row)),
            row.in_words,
            f"no. {row.id}, new" if row.id in added else f"no. {row.id}",
            explain(row),
        )
        for row in rows
    ]
    return render("gallery.html", cards=cards)


def _fields(row: Any) -> str:
    given = ((name, value) for name, value in row if value and name not in ("id", "name"))
    return ", ".join(f"{words.plain(name)}: {value}" for name, value in given)
