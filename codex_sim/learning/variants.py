"""A game with slightly other numbers. A bot that has met those plays on when one changes."""

from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import ValidationError

from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.tables.values import kinds

_VARIANTS, _CELLS = 16, 3


def variants_of(game: Game, generator: np.random.Generator) -> list[Game]:
    vary = game.spec.learning.variety or _varied
    made = (vary(game, generator) for _ in range(_VARIANTS))
    return [each for each in made if (each.rules, each.cards) != (game.rules, game.cards)]


def _varied(game: Game, generator: np.random.Generator) -> Game:
    """Only in a rulebook is the bot told the rules' numbers, so only there do they vary."""
    rules = _other_rules(game, generator) if game.kernels.rulebook else game.rules
    return Game(game.kernels, rules, _other_cards(game.cards, generator))


def _other_rules(game: Game, generator: np.random.Generator) -> object:
    """One of them moves by up to a quarter of its range."""
    numbers = [name for name, value in vars(game.rules).items() if type(value) is int]
    if not numbers:
        return game.rules
    name = str(generator.choice(numbers))
    model: Any = type(game.rules)
    kind = kinds(model)[name]
    reach = max(int(kind.high - kind.low) // 4, 1)
    moved = vars(game.rules)[name] + int(generator.integers(-reach, reach + 1))
    return game.rules.model_copy(update={name: int(min(max(moved, kind.low), kind.high))})


def _other_cards(cards: CardSet, generator: np.random.Generator) -> CardSet:
    """A few cells move by one. Where cards have only one number, it is their rank, and stays."""
    tables = {}
    for table, given in cards.tables.items():
        rows = list(given)
        cells = [
            (place, name)
            for place, row in enumerate(rows)
            for name, value in vars(row).items()
            if type(value) is int and value and name not in ("id", "count")
        ]
        has_several = len({name for _, name in cells}) > 1
        for cell in generator.permutation(len(cells))[: _CELLS * has_several]:
            place, name = cells[cell]
            moved = vars(rows[place])[name] + int(generator.choice([-1, 1]))
            with suppress(ValidationError):
                rows[place] = rows[place].model_validate(vars(rows[place]) | {name: moved})
        tables[table] = tuple(rows)
    return CardSet(tables, cards.added)
