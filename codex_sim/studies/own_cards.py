"""A copy of the user's cards in a study's folder, for the commands that its report prints."""

from pathlib import Path

from codex_sim import tables
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game


def own_cards(game: Game) -> dict[str, CardSet]:
    """What `--cards` and `--add-cards` must give for this game. Each is also a folder's name."""
    given, every = game.spec.cards, game.cards.tables
    added = {t: tuple(r for r in every[t] if r.id in ids) for t, ids in game.cards.added.items()}
    rest = {
        t: tuple(row for row in rows if row not in added.get(t, ())) for t, rows in every.items()
    }
    found = {}
    if rest != tables.read_cards(given.card_tables, given.data, base=given.built_in).tables:
        found["cards"] = CardSet(rest)
    if any(added.values()):
        found["add-cards"] = CardSet({table: rows for table, rows in added.items() if rows})
    return found


def keep_cards(game: Game, folder: Path | None) -> None:
    for name, cards in own_cards(game).items() if folder else ():
        if folder and not (folder / name).exists():
            write_cards(game, cards, folder / name)


def write_cards(game: Game, cards: CardSet, folder: Path) -> None:
    shapes = [shape for shape in game.spec.cards.card_tables if shape.name in cards.tables]
    tables.write_cards(shapes, cards, folder, like=game.spec.cards.data)
