"""A card set as a page of pictures."""

from markupsafe import Markup

from codex_sim.engine.game import Game
from codex_sim.report.page import Page, Section, render


def cards_page(game: Game) -> Page:
    return Page(
        title=f"The cards of {game.spec.title}",
        headline=game.cards.describe(),
        basis="As codex-sim understands them. Point at a card for its row.",
        findings=[],
        sections=[
            Section(name, name.capitalize(), [_gallery(game, name)]) for name in game.cards.tables
        ],
        facts=[],
        command="",
        notices=[game.notice] if game.notice else [],
    )


def _gallery(game: Game, table: str) -> Markup:
    draw, added = game.spec.display.picture or (lambda _row: ""), game.cards.added.get(table, ())
    cards = [
        {
            "picture": Markup(draw(row)),
            "name": row.label,
            "aside": f"no. {row.id}" + ", new" * (row.id in added),
            "fields": ", ".join(f"{name}={value}" for name, value in row if value != ""),
        }
        for row in game.cards[table]
    ]
    return render("gallery.html", cards=cards)
