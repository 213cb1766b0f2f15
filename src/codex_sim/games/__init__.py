"""The games by name, and loading one with its rules and cards."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codex_sim import tables
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError, unknown

# Each is a folder here with a `spec.SPEC`, which is imported only when the game is asked for.
BUILT_IN = [
    "codex",
    "edges",
    "gnomes",
]

_registered: dict[str, GameSpec] = {}


def register(spec: GameSpec) -> None:
    """Make a game of your own known by its name. A later one of that name replaces it."""
    if spec.name in BUILT_IN:
        raise InputError(f"{spec.name!r} is a built-in game. Give yours another name.")
    _registered[spec.name] = spec


def names() -> list[str]:
    return [*BUILT_IN, *_registered]


def spec_of(name: str) -> GameSpec:
    if name in BUILT_IN:
        spec: GameSpec = importlib.import_module(f"{__name__}.{name}.spec").SPEC
        return spec
    if name not in names():
        raise unknown("game", name, names())
    return _registered[name]


def data_folder(game: str) -> Path:
    """A game's built-in files: inside the package in a wheel, and beside `src` in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (package if (package / "data").is_dir() else package.parents[1]) / "data" / game


def load(game: str | Game, rules: Any = None, cards: Any = None, add_cards: Any = None) -> Game:
    """A game with its rules and cards read and checked.

    `rules` is a dict, a preset's name or a TOML file; a key such as `objectives.91.points`
    changes a card. `cards` replaces built-in tables and `add_cards` adds to them: each is a
    folder, one table or a workbook. Given a loaded game, they change that one.
    """
    if isinstance(game, Game):
        if rules is None and cards is None and add_cards is None:
            return game
        spec, base_rules, cards = game.spec, game.rules, game.cards if cards is None else cards
    else:
        spec = spec_of(game)
        base_rules = spec.rules()
    card_set = tables.read_cards(spec.card_tables, spec.data, cards, add_cards)
    settings: Mapping[str, Any] = tables.read_settings(rules, spec.presets)
    notice = (
        game.notice if isinstance(game, Game) and cards is game.cards else _notice(spec, card_set)
    )
    return Game(
        spec, *tables.apply_settings(spec.card_tables, base_rules, card_set, settings), notice
    )


def _notice(spec: GameSpec, cards: CardSet) -> str:
    """The stand-in notice, as long as most rows of any built-in table are still in play."""
    if not spec.stand_in:
        return ""
    built_in = tables.read_cards(spec.card_tables, spec.data).tables
    kept = (2 * len(set(rows) & set(cards[table])) > len(rows) for table, rows in built_in.items())
    return spec.stand_in if any(kept) else ""
