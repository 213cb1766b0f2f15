"""Lots: a game so small that every figure of `price` and `tune` can be worked out exactly.

Each player is dealt one lot. It scores its points times its weight, plus its bonus and a die. The
player's one choice is to fumble, to play it plainly, or to add its trick. The bot `naive` plays
plainly, and `sharp` always adds the trick.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

import codex_sim as cs
from codex_sim import kit
from codex_sim.engine.cards import CardSet

MOST_LOTS = 40
FUMBLE, PLAIN, TRICK = range(3)
ACTIONS = ["fumble", "play", "play with the trick"]
FUMBLE_COST = 10
LEAST_POINTS, MOST_POINTS = -9, 12


class Lot(kit.Row):
    points: int = Field(ge=LEAST_POINTS, le=MOST_POINTS)
    weight: int = Field(1, ge=-9, le=9)
    bonus: int = Field(0, ge=-50, le=50)
    trick: int = Field(0, ge=0, le=50)


class LotRules(kit.Rules):
    sides: int = Field(12, ge=2, le=5000, description="Of the die")


SETUP = kit.record(
    players=kit.Int,
    sides=kit.Int,
    count=kit.Int,
    ids=(kit.Int, MOST_LOTS),
    values=(kit.Int, MOST_LOTS),
    tricks=(kit.Int, MOST_LOTS),
)
STATE = kit.state_record(held=(kit.Int, kit.MOST_PLAYERS))


def build(rules, cards, players):
    setup, lots = kit.blank(SETUP), cards["lots"]
    setup.players, setup.sides, setup.count = players, rules.sides, len(lots)
    for index, lot in enumerate(lots):
        setup.ids[index], setup.tricks[index] = lot.id, lot.trick
        setup.values[index] = lot.points * lot.weight + lot.bonus
    return setup


@kit.kernel
def start(setup, state, key):
    state.player, state.rounds, state.end_reason = 0, 0, kit.NOTHING
    state.scores[:] = state.tie_breaks[:] = state.held[:] = 0
    deck = kit.scratch(MOST_LOTS)
    kit.deal_order(deck, setup.ids, 0, setup.count, kit.derive(key, 0))
    for seat in range(setup.players):
        state.held[seat] = deck[seat]


@kit.kernel
def legal(setup, state, out):
    for action in range(TRICK + 1):
        out[action] = action
    return TRICK + 1


@kit.kernel
def apply(setup, state, action):
    lot = state.held[state.player]
    score = setup.values[lot] + kit.roll(state, setup.sides)
    if action == FUMBLE:
        score -= FUMBLE_COST
    if action == TRICK:
        score += setup.tricks[lot]
    state.scores[state.player] = score
    state.player += 1
    if state.player == setup.players:
        state.player, state.rounds, state.end_reason = kit.NOBODY, 1, 0


@kit.kernel
def resample(setup, state, seat, stream):
    """The lots lie face up."""


@kit.kernel
def record_player(setup, state, seat, row):
    row.lot = setup.ids[state.held[seat]]


@kit.kernel
def choose_naive(setup, state, bot, stream):
    return PLAIN


@kit.kernel
def choose_sharp(setup, state, bot, stream):
    return TRICK


def view(state, seat):
    return {
        "player": int(state.record["player"]),
        "held": state.record["held"][: state.players].tolist(),
        "scores": [int(score) for score in state.scores],
    }


def is_unplanned(game, table, id, bot):
    return bot == "naive" and game.cards.by_id(table)[id].name == "Riddle"


WIN = kit.Measure("win_dealt", "Win rate when dealt", ["lot"], "win")
cs.register(
    kit.GameSpec(
        name="lots",
        title="Lots",
        logic_version=1,
        rules=LotRules,
        setup=SETUP,
        build=build,
        state=STATE,
        start=start,
        legal=legal,
        apply=apply,
        resample=resample,
        most_actions=len(ACTIONS),
        most_decisions=lambda setup: setup["players"],
        end_reasons=["all_played"],
        view=view,
        describe=lambda state, action: ACTIONS[action],
        bots={
            "random": kit.uniform_bot(legal, len(ACTIONS)),
            "naive": kit.BotSpec(choose_naive),
            "sharp": kit.BotSpec(choose_sharp),
        },
        card_tables=[kit.CardTable("lots", Lot, MOST_LOTS)],
        data=Path(__file__).parent / "lots_cards",
        properties=lambda lot: {"a point": lot.points, "a bonus": lot.bonus},
        player_columns=[kit.Column("lot")],
        record_player=record_player,
        topics=[kit.Topic("lots", "Lots", [kit.Key("lot", "lots")], [WIN], judged="win_dealt")],
        is_unplanned=is_unplanned,
    )
)


def with_new(*new, printed=None):
    """The game with an expansion. Each new lot is a dict of fields, and gets an id from 101."""
    game = cs.load("lots", printed)
    rows = tuple(Lot(id=101 + index, **fields) for index, fields in enumerate(new))
    added = {"lots": tuple(row.id for row in rows)}
    return cs.load(game, cards=CardSet({"lots": game.cards["lots"] + rows}, added))


def _leads(game, bot):
    """Of two players, by the lot of each and the roll of each. NaN where both hold one lot."""
    lots = game.cards["lots"]
    values = np.array([lot.points * lot.weight + lot.bonus for lot in lots], float)
    if bot == "sharp":
        values += [lot.trick for lot in lots]
    gaps, die = np.subtract.outer(values, values), np.arange(game.rules.sides)
    np.fill_diagonal(gaps, np.nan)
    return np.add.outer(gaps, np.subtract.outer(die, die))


def _share(leads, axis=None):
    return np.nanmean((np.sign(leads) + 1) / 2, axis)


def exact_win_rates(game, bot="sharp"):
    return pd.Series(_share(_leads(game, bot), (1, 2, 3)), list(game.cards.by_id("lots")))


def exact_share_with_head_start(game, points, bot="sharp"):
    return _share(_leads(game, bot) + points)


def softened(leads, reach):
    return np.clip(0.5 + leads / reach / 2, 0, 1)


def exact_worths(game, bot="sharp"):
    """For each lot, the head start that gains as much as it does in place of a printed one."""
    points, leads = np.arange(-25, 26), _leads(game, bot)
    reach = round(2 * np.nanmean(abs(leads)))
    shares = [np.nanmean(softened(leads + each, reach)) for each in points]
    rates = pd.Series(np.nanmean(softened(leads, reach), (1, 2, 3)), list(game.cards.by_id("lots")))
    gains = rates - rates.drop(list(game.cards.added.get("lots", ()))).mean()
    return gains.map(lambda gain: np.interp(0.5 + gain, shares, points))
