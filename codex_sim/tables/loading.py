"""Loading a game with its rules and cards."""

from typing import Any

from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.parts import Cards
from codex_sim.engine.registry import kernels_of
from codex_sim.tables.overrides import apply_settings
from codex_sim.tables.reading import read_cards
from codex_sim.tables.settings import read_settings


def load(game: str | Game, rules: Any = None, cards: Any = None, add_cards: Any = None) -> Game:
    """A game with its rules and cards read and checked, as in `load("codex", {"end_score": 25})`.

    `rules` is a dict, a preset's name or a TOML file; a key such as `objectives.91.points`
    changes a card. `cards` replaces built-in tables and `add_cards` adds to them: each is a
    folder, one table or a workbook. Given a loaded game, they change that one.
    """
    if isinstance(game, Game):
        if rules is None and cards is None and add_cards is None:
            return game
        kernels, base, cards = game.kernels, game.rules, game.cards if cards is None else cards
    else:
        kernels = kernels_of(game)
        base = kernels.spec.rules()
    given = kernels.spec.cards
    card_set = read_cards(given.card_tables, given.data, cards, add_cards)
    settings = read_settings(rules, kernels.spec.presets)
    is_same = isinstance(game, Game) and cards is game.cards
    notice = game.notice if is_same else _notice(given, card_set)  # type: ignore[union-attr]
    return Game(kernels, *apply_settings(given.card_tables, base, card_set, settings), notice)


def _notice(given: Cards, cards: CardSet) -> str:
    """The stand-in notice, as long as most rows of any built-in table are still in play."""
    built_in = read_cards(given.card_tables, given.data).tables if given.stand_in else {}
    kept = (2 * len(set(rows) & set(cards[table])) > len(rows) for table, rows in built_in.items())
    return given.stand_in if any(kept) else ""
