"""Loading a game with its rules and cards."""

from typing import Any

from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.parts import Cards
from codex_sim.engine.registry import kernels_of
from codex_sim.engine.rules import Rules
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError
from codex_sim.files import PathLike
from codex_sim.tables.keys import PlacedKey, as_written, place_of
from codex_sim.tables.overrides import apply_settings, set_again
from codex_sim.tables.picking import why_it_moves
from codex_sim.tables.reading import read_cards
from codex_sim.tables.settings import read_settings
from codex_sim.tables.text import squash
from codex_sim.vetting.gate import vetted


def load(
    game: PathLike | Game, rules: Any = None, cards: Any = None, add_cards: Any = None
) -> Game:
    """A game with its rules and cards read and checked, as in `load("codex", {"end_score": 25})`.

    `game` is a name, or the path of a rulebook. `rules` is a dict, a preset's name or a TOML file;
    a key such as `objectives.91.points` changes a card.
    `cards` replaces built-in tables and `add_cards` adds to them: each is a
    folder, one table or a workbook. Given a loaded game, they change that one: it keeps its other
    tables, its added cards and the fields that were set. A game of your own must pass the quick
    part of `codex-sim check`, which runs once for each version of it.
    """
    base_cards: CardSet | None
    if isinstance(game, Game):
        if rules is None and cards is None and add_cards is None:
            return vetted(game)
        kernels, base_rules, base_cards = game.kernels, game.rules, game.cards
    else:
        kernels = kernels_of(game)
        base_rules, base_cards = kernels.spec.rules(), kernels.spec.cards.built_in
    given = kernels.spec.cards
    card_set = read_cards(given.card_tables, given.data, cards, add_cards, base_cards)
    replaces_tables = cards is not None and not isinstance(cards, CardSet)
    if replaces_tables and base_cards is not None:
        card_set = set_again(given.card_tables, card_set, base_cards)
    settings = read_settings(rules, kernels.spec.presets)
    if replaces_tables or add_cards is not None:
        settings = as_written(settings)  # their author cannot have seen the ids just given
    new_rules, new_cards = apply_settings(given.card_tables, base_rules, card_set, settings)
    _check_forced_cards(kernels.spec, new_rules, new_cards, settings)
    if isinstance(game, Game) and (cards is None or cards is game.cards):
        return vetted(Game(kernels, new_rules, new_cards, game.notice))
    return vetted(Game(kernels, new_rules, new_cards, _notice(given, card_set)))


def unchanged(game: Game) -> Game:
    """With its own rules and cards. Its name would not find a rulebook again."""
    own = game.spec.cards
    cards = read_cards(own.card_tables, own.data, base=own.built_in)
    return Game(game.kernels, game.spec.rules(), cards, _notice(own, cards))


def _check_forced_cards(
    spec: GameSpec, rules: Rules, cards: CardSet, settings: dict[str, Any]
) -> None:
    """A rule that takes a card's id may not be given one that moves."""
    written = {squash(key): key for key in settings if isinstance(key, PlacedKey)}
    for topic in spec.output.topics:
        if topic.forcing and (key := written.get(squash(topic.forcing.rule))):
            table, id = str(topic.keys[0].table), getattr(rules, topic.forcing.rule)
            if id in cards.numbered.get(table, ()):
                raise InputError(
                    f"{place_of(key, settings[key])}{key} is refused: "
                    f"{why_it_moves(table, id, cards)} Give the card an id in its file."
                )


def _notice(given: Cards, cards: CardSet) -> str:
    """The stand-in notice, as long as most rows of any built-in table are still in play."""
    built_in = read_cards(given.card_tables, given.data).tables if given.stand_in else {}
    kept = (2 * len(set(rows) & set(cards[table])) > len(rows) for table, rows in built_in.items())
    return given.stand_in if any(kept) else ""
