"""Kitty: a push-your-luck dice game for 2 to 4 players.

On your turn, roll a die as often as you dare, up to ten times, and then bank the sum. A 1 ends
the turn, and its points go to the kitty instead. Whoever banks after five or more rolls takes
the kitty too, so each loss tempts the next player further. Everyone has eight turns, and the
highest score wins.

    codex-sim --plugin examples/game_dice.py balance dice --bots random,greedy
"""

from pydantic import Field

import codex_sim as cs
from codex_sim import kit

SIDES = 6
BUST = 1
MOST_ROLLS = 10
ROLL, BANK = range(2)
ACTIONS = ["roll", "bank"]
LAST_TURN = 0

SETUP = kit.record(players=kit.Int, turns=kit.Int, kitty_rolls=kit.Int)
STATE = kit.state_record(at_stake=kit.Int, rolls=kit.Int, kitty=kit.Int)


class DiceRules(kit.Rules):
    turns: int = Field(8, ge=1, le=30, description="Turns for each player")
    kitty_rolls: int = Field(5, ge=1, le=MOST_ROLLS, description="Rolls that earn the kitty")


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup["players"] = players
    setup["turns"] = rules.turns
    setup["kitty_rolls"] = rules.kitty_rolls
    return setup


@kit.kernel
def start(setup, state, key):
    state.player = state.rounds = 0
    state.end_reason = kit.NOTHING
    state.scores[:] = 0
    state.tie_breaks[:] = 0
    state.at_stake = state.rolls = state.kitty = 0


@kit.kernel
def legal(setup, state, out):
    count = 0
    if state.rolls < MOST_ROLLS:
        out[count] = ROLL
        count += 1
    if state.rolls > 0:
        out[count] = BANK
        count += 1
    return count


@kit.kernel
def end_turn(setup, state):
    state.at_stake = state.rolls = 0
    state.player = (state.player + 1) % setup.players
    if state.player == 0:
        state.rounds += 1
    if state.rounds == setup.turns:
        state.player = kit.NOBODY
        state.end_reason = LAST_TURN


@kit.kernel
def apply(setup, state, action):
    if action == BANK:
        state.scores[state.player] += state.at_stake
        if state.rolls >= setup.kitty_rolls:
            state.scores[state.player] += state.kitty
            state.kitty = 0
        end_turn(setup, state)
        return
    face = kit.roll(state, SIDES)
    if face == BUST:
        state.kitty += state.at_stake
        end_turn(setup, state)
    else:
        state.at_stake += face
        state.rolls += 1


@kit.kernel
def resample(setup, state, seat, stream):
    """Nothing is hidden."""


def view(state, seat):
    return {
        "turns_left": int(state.setup["turns"]) - state.rounds,
        "scores": [int(score) for score in state.scores],
        **{name: int(state.record[name]) for name in ("player", "at_stake", "rolls", "kitty")},
    }


cs.register(
    kit.GameSpec(
        name="dice",
        title="Kitty",
        logic_version=1,
        rules=DiceRules,
        setup=SETUP,
        build=build,
        state=STATE,
        start=start,
        legal=legal,
        apply=apply,
        resample=resample,
        most_actions=len(ACTIONS),
        most_decisions=lambda setup: setup["players"] * setup["turns"] * (MOST_ROLLS + 1),
        end_reasons=["last_turn"],
        view=view,
        describe=lambda state, action: ACTIONS[action],
    )
)
