"""Each bot against its description in plain Python, and against the next weaker one."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import codex_sim as cs
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import blank
from tests.games.edges import twin
from tests.games.edges.lockstep import meaning, steps

UNIT = 64
SETTINGS = [{}, "literal", {"hidden_scoring": "all", "max_rounds": 12}, {"hand_limit": 3}]


def decide(state, bot, key=0):
    machine, stream = state.game.machine, blank(STREAM)
    restart(stream, key)
    record = machine.new_bots([{}], state.players)[0]
    return machine.chooser(bot).call(state.setup, state.record, record, stream)


def turns(settings, players):
    """Positions after the set-up, in a game of mostly random moves."""
    state, chance = cs.load("edges", settings).new(players, seed=7), random.Random(1)
    for plain in steps(state, lambda _state, codes: chance.choice(codes)):
        if plain.players[plain.seat].board:
            yield state, plain


def mean(game, value):
    rows = game.cards.to_json()["tables"]["cards"]
    return sum(map(value, rows)) / len(rows)


@pytest.mark.parametrize("draws", [0, 25])
def test_random_is_uniform(draws):
    """With 25 more draws, the hand and the board both pass one block of lanes."""
    state = cs.load("edges", {"end_score": 1000, "matching": "one"}).new(2, seed=1)
    for choice in [0] * (2 + 2 * draws) + [-1] * (4 + draws // 2):
        state.apply(state.legal_codes()[choice])
    legal = state.legal_codes()
    chosen = Counter(decide(state, "random", key) for key in range(25 * len(legal)))
    assert chosen.keys() == set(legal)
    assert stats.chisquare(list(chosen.values())).pvalue > 0.001


@pytest.mark.parametrize("settings", SETTINGS)
def test_greedy_takes_the_most_points(settings):
    for state, plain in turns(settings, 3):
        hand = {held["id"]: held["points"] for held in plain.players[plain.seat].hand}
        values = {("deck",): (0, mean(state.game, lambda card: card["points"]))}
        values |= {("market", at): (0, card["points"]) for at, card in enumerate(plain.market)}
        legal = {a: values.get(a) or (1, hand[a[1]]) for a in plain.actions(plain.seat)}
        assert legal[meaning(state, decide(state, "greedy"))] == max(legal.values())


def steady_values(game, plain):
    """The actions that `steady` picks the best of."""
    rules, player = plain.rules, plain.players[plain.seat]
    board, rivals = player.board, [p.board for p in plain.players if p is not player]
    to_go = rules["end_score"] - max(p.points for p in plain.players)
    to_go = max(min(to_go, (rules["max_rounds"] or 10**6) - plain.rounds - 1), 0)
    reach = 2 + min(to_go, 20) // 4
    mean_hidden = int(UNIT * mean(game, twin.hidden_on))

    def progress(count_after):
        symbols = 0
        for goal in plain.objectives:
            rival = max(twin.count(other, goal) for other in rivals)
            gained = range(twin.count(board, goal) + 1, count_after(goal) + 1)
            symbols += sum(rival - reach < count <= rival + reach for count in gained)
        return symbols * (UNIT * (rules["first_points"] - rules["second_points"]) // reach)

    def worth(card, cell, hidden):
        bare, marked = (board | {cell: card | {"hidden": back}} for back in ("", "leaf"))
        before, after, with_own = (twin.hidden_points(b, rules) for b in (board, bare, marked))
        points = UNIT * (card["points"] + after - before) + (with_own - after) * hidden
        return points + progress(lambda goal: twin.count(bare, goal))

    def draw_worth(action):
        if action == ("deck",):
            average = int(UNIT * mean(game, lambda card: card["points"])) + mean_hidden
            return average + progress(lambda goal: twin.count(board, goal) + 1)
        card = plain.market[action[1]]
        values = [worth(card, cell, mean_hidden) for cell in twin.cells_for(board, card, rules)]
        return max(values, default=(UNIT * card["points"] + mean_hidden) // 2)

    plays = {
        ("play", card["id"], *cell): worth(card, cell, UNIT * twin.hidden_on(card))
        for card in player.hand
        for cell in twin.cells_for(board, card, rules)
    }
    draws = {a: draw_worth(a) for a in plain.actions(plain.seat) if a not in plays}
    if not (plays and draws):
        return plays or draws
    best = max(plays.values())
    return plays if (to_go <= 3 and best > 0) or 100 * best >= 72 * max(draws.values()) else draws


@pytest.mark.parametrize(("settings", "players"), [*zip(SETTINGS, [2, 3, 4, 2], strict=True)])
def test_steady_follows_its_values_and_is_on_the_shortlist(settings, players):
    for state, plain in turns(settings, players):
        values, chosen = steady_values(state.game, plain), decide(state, "steady")
        assert values[meaning(state, chosen)] == max(values.values())
        out = np.zeros(state.game.spec.most_actions, np.int32)
        listed = out[: state.game.spec.shortlist(state.setup, state.record, None, out)].tolist()
        assert chosen in listed
        assert set(listed) <= set(state.legal_codes())


@pytest.mark.parametrize(
    ("strong", "weak", "least"), [("steady", "greedy", 0.7), ("greedy", "random", 0.8)]
)
def test_each_bot_beats_the_weaker_one(strong, weak, least):
    runs = [
        cs.simulate("edges", 2000, bots, workers=1) for bots in ([strong, weak], [weak, strong])
    ]
    wins = [run.table("players").query(f"bot == '{strong}'")["win"].mean() for run in runs]
    assert np.mean(wins) >= least
