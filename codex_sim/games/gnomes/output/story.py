"""What happened in a step, with every change of points, gold and gems; and how the game stands."""

from collections.abc import Iterator

import numpy as np

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import Array, Situation, State

from ..rules import layout, options
from ..rules.cards import DECKS, GEMS, TRADERS
from ..rules.layout import (
    ACTING,
    ARTIFACT,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    DRAW,
    JEWELRY,
    KEEP,
    KEEPING,
    MINING_RIGHT,
    SAMPLE,
    SELL_GEMS,
    TAKE_GOLD,
    TAKE_TRADER,
    USE_TRADER,
    WILD,
)
from .explaining import name_of

_DEEDS = {
    SAMPLE: "takes a soil sample",
    BUY_GEMS: "buys gems",
    SELL_GEMS: "sells gems",
    USE_TRADER: "swaps with the trader",
    TAKE_GOLD: "takes gold",
    KEEP: "keeps one of the drawn items",
    WILD: "chooses the gem for a wild",
}


def situation(state: State) -> Situation:
    setup, record = state.setup, state.record
    goal = f"{setup.end_points} points end the game"
    if state.is_over:
        return Situation(goal)
    if record.phase == ACTING:
        left = counted(int(record.seats[state.player].actions_left), "action")
        prompt = f"Buy, sell, draw or take something. You have {left} left in this round."
    elif record.phase == KEEPING:
        prompt = "Keep one of the drawn items. The others go under their decks."
    else:
        prompt = "You mine a wild. Choose its gem in the market."
    is_last = max(state.scores) >= setup.end_points or state.rounds + 1 == setup.max_rounds
    return Situation(goal, prompt, "Last round" if is_last else "")


def score_sources(state: State) -> dict[str, list[int]]:
    points = state.record.seats[: state.players]["points"]
    sources = {"Mines": MINING_RIGHT, "Jewelry": JEWELRY, "Artifacts": ARTIFACT}
    return {name: points[:, source].tolist() for name, source in sources.items()}


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    seat, (gold, gems) = before.player, own_effect(before, action)
    change = _changes(gold, gems)
    sentences = [f"Seat {seat} {_deed(before, action)}{change and ': '}{change}."]
    if points := after.scores[seat] - before.scores[seat]:
        sentences.append(f"It scores {points}.")
    sentences += _mining(before, after, gold, gems)
    if after.rounds > before.rounds and not after.is_over:
        prices = zip(GEMS, after.record.market.current, strict=True)
        sentences.append(f"New prices: {', '.join(f'{gem} {price}' for gem, price in prices)}.")
    end = before.setup.end_points
    if max(before.scores) < end <= max(after.scores) and not after.is_over:
        sentences.append(f"Seat {seat} reached {end} points, so this is the last round.")
    return sentences


def _deed(state: State, action: int) -> str:
    (kind, subject), setup, rows = layout.unpack(action), state.setup, state.game.cards
    if kind == BUY_ITEM:
        return f"buys {name_of(rows.by_id('items')[setup.item_ids[subject]])}"
    if kind == BUY_RIGHT:
        return f"buys a mine in {rows.by_id('spaces')[setup.space_ids[subject]].family}"
    if kind == DRAW:
        return f"draws from the {DECKS[subject]} deck"
    return f"takes the {TRADERS[subject]} trader" if kind == TAKE_TRADER else _DEEDS[kind]


def _mining(before: State, after: State, own_gold: int, own_gems: Array) -> Iterator[str]:
    """With income, tolls and the market's correction."""
    for seat in range(before.players):
        old, new = (state.record.seats[seat] for state in (before, after))
        gold, gems = (own_gold, own_gems) if seat == before.player else (0, 0)
        if change := _changes(new.gold - old.gold - gold, new.gems - old.gems - gems):
            yield f"Seat {seat} ends the round with {change}."


def own_effect(state: State, action: int) -> tuple[int, Array]:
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


def _changes(gold: int, gems: Array) -> str:
    """As in "+3 ruby, −12 gold", with the gains first."""
    named = [*zip(gems.tolist(), GEMS, strict=True), (gold, "gold")]
    named.sort(key=lambda each: each[0] < 0)
    return ", ".join(f"{count:+} {name}" for count, name in named if count).replace("-", "−")
