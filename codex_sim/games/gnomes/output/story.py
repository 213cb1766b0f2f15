"""What happened in a step, in plain words, with every change of points, gold and gems."""

from collections.abc import Iterator

import numpy as np

from codex_sim.kit import Array, State

from ..rules import layout, options
from ..rules.cards import GEMS, gems_in_words
from ..rules.layout import (
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    KEEP,
    SAMPLE,
    SELL_GEMS,
    TAKE_GOLD,
    USE_TRADER,
    WILD,
)
from . import words


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    seat, kind, rows = before.player, layout.unpack(action)[0], before.game.cards
    deed = words.describe(before, action, lambda table, n: f"{n} ({rows.by_id(table)[n].in_words})")
    if viewer not in (None, seat):
        deed = {KEEP: "keep one of the drawn items", SAMPLE: "take a soil sample"}.get(kind, deed)
    gold, gems = _own_effect(before, action)
    sentences = [f"Seat {seat}: {deed}.", *_changes("It", gold, gems)]
    if points := after.scores[seat] - before.scores[seat]:
        sentences.append(f"It scores {points}.")
    others: list[str] = []
    for other in range(before.players):
        old, new = (state.record.seats[other] for state in (before, after))
        own_gold, own_gems = (gold, gems) if other == seat else (0, 0)
        gains = new.gold - old.gold - own_gold, new.gems - old.gems - own_gems
        others += _changes(f"Seat {other}", *gains)
    if others:
        cause = (
            "Mining, with any income, tolls and the market's one correction"
            if not before.rounds
            else "Mining, with any income and tolls"
        )
        sentences += [f"{cause}:", *others]
    if after.rounds > before.rounds and not after.is_over:
        prices = ", ".join(
            f"{gem} {price}" for gem, price in zip(GEMS, after.record.market.current, strict=True)
        )
        sentences.append(f"Round {after.rounds + 1} starts, at these prices: {prices}.")
    if max(before.scores) < before.setup.end_points <= max(after.scores) and not after.is_over:
        sentences.append("That makes this round the last.")
    return sentences


def _own_effect(state: State, action: int) -> tuple[int, Array]:
    """The gold and the gems that the action itself brings."""
    (kind, subject), setup = layout.unpack(action), state.setup
    player, gems = state.record.seats[state.player], np.zeros(len(GEMS), int)
    gem, count = layout.split_lot(subject)
    if kind in (BUY_GEMS, SELL_GEMS):
        gems[gem] = count if kind == BUY_GEMS else -count
        return -gems[gem] * state.record.market.current[gem], gems
    if kind == USE_TRADER:
        gems[gem], gems[options.swapped_for(setup, player.trader, gem)] = -count, count
    elif kind in (BUY_RIGHT, BUY_ITEM):
        gems -= options.cost_of(setup, player, action)
    elif kind == WILD:
        gems[subject] = 1
    return {TAKE_GOLD: setup.gold_action, SAMPLE: -setup.sample_cost}.get(kind, 0), gems


def _changes(who: str, gold: int, gems: Array) -> Iterator[str]:
    parts = []
    for verb, sign in (("pays", -1), ("gets", 1)):
        things = [f"{sign * gold} gold"] if sign * gold > 0 else []
        if (sign * gems > 0).any():
            things.append(gems_in_words((sign * gems).clip(0)))
        if things:
            parts.append(f"{verb} {' and '.join(things)}")
    if parts:
        yield f"{who} {', and '.join(parts)}."
