"""Other rules and cards to practise on, so that `master` plays a designer's changes well too."""

from contextlib import suppress
from typing import Any

import numpy as np

from codex_sim.kit import CardSet, Game, load

from ...rules.cards import ADJACENT, ANY, KINGDOMS, ON_BOARD, SAME, SYMBOLS, Card, Objective

_CHANGED_CARDS, _CHANGED_OBJECTIVES = 0.3, 0.45
_RULES: dict[str, list[Any]] = {
    "end_score": [15, 20, 20, 20, 25, 30, 35],
    "hand_gold": [1, 1, 1, 2],
    "market_size": [1, 2, 2, 2, 2, 3],
    "common_objectives": [1, 2, 2, 2, 3],
    "extra_rounds": [0, 1, 1, 1, 1, 1, 2],
}
_NEIGHBOURS = ((1, 1), (1, -1), (-1, 1), (-1, -1), (0, 2), (2, 0))


def varied(game: Game, generator: np.random.Generator) -> Game:
    def any_of(choices: Any) -> Any:
        return choices[generator.integers(len(choices))]

    def some(table: str, share: float, change: Any) -> tuple[Any, ...]:
        rows = game.cards[table]
        return tuple(change(row, any_of) if generator.random() < share else row for row in rows)

    tables = dict(game.cards.tables)
    if generator.random() < 0.8:
        tables["cards"] = some("cards", _CHANGED_CARDS, _changed_card)
        tables["objectives"] = some("objectives", _CHANGED_OBJECTIVES, _changed_objective)
    for _ in range(10):
        with suppress(ValueError):  # the user's rules or cards may not allow these
            changed = load(
                game, {name: any_of(values) for name, values in _RULES.items()}, CardSet(tables)
            )
            changed.setup(changed.spec.players[-1])
            return changed
    return game


def _changed_card(card: Card, any_of: Any) -> Card:
    fields = card.model_dump()
    pair = f"{card.kingdom}+{any_of(SYMBOLS)}"
    fields[any_of(["nw", "ne", "sw", "se"])] = any_of(
        ["wild", pair, "none", "blank", any_of(SYMBOLS)]
    )
    if card.deck == "gold":
        counted = [any_of(KINGDOMS), any_of(ADJACENT), any_of(ON_BOARD), "corner", "card", "card"]
        per = fields["points_per"] = any_of(counted)
        fields["points"] = any_of(
            range(2, 8) if per == "card" else [1, 2, 3] if per in (*ADJACENT, "corner") else [1]
        )
        fields[f"needs_{any_of(KINGDOMS)}"] = any_of(range(4))
    else:
        fields["points"] = any_of([0, 0, 1, 2])
    return Card(**fields)


def _changed_objective(objective: Objective, any_of: Any) -> Objective:
    kind = any_of(["most", "symbols", "pattern", "pattern"])
    if kind == "most":
        return Objective(
            name="", id=objective.id, kind=kind, points=any_of(range(2, 7)), needs=any_of(SYMBOLS)
        )
    if kind == "symbols":
        symbols = [any_of(SYMBOLS) for _ in range(any_of([1, 2, 3]))] * any_of([1, 2])
        return Objective(
            name="",
            id=objective.id,
            kind=kind,
            points=any_of([1, 2, 3, 4][: len(symbols)]),
            needs=" ".join(symbols),
        )
    colours = any_of([[SAME], [SAME, ANY], [any_of(KINGDOMS), ANY], [any_of(KINGDOMS)], KINGDOMS])
    cells, size = [(0, 0)], any_of([2, 3, 3, 3, 4])
    while len(cells) < size:
        (x, y), (across, up) = any_of(cells), any_of(_NEIGHBOURS)
        cells = list(dict.fromkeys([*cells, (x + across, y + up)]))
    needs = " ".join(f"{any_of(colours)}@{x}:{y}" for x, y in cells)
    return Objective(
        name="", id=objective.id, kind=kind, points=any_of(range(1, size + 1)), needs=needs
    )
