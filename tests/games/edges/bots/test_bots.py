"""Each bot against its description in plain Python, and against the next weaker one."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import codex_sim as cs
from codex_sim.engine.random import STREAM, restart
from codex_sim.engine.records import blank
from codex_sim.games.edges.rules.cards import EDGES
from tests.games.edges import twin
from tests.games.edges.lockstep import meaning, steps

UNIT = 64
SETTINGS = [{}, "literal", {"hidden_scoring": "all", "max_rounds": 12}, {"hand_limit": 3}]


def decide(state, bot, key=0):
    kernels, stream = state.game.kernels, blank(STREAM)
    restart(stream, key)
    record = kernels.new_bots([{}], state.players)[0]
    return kernels.chooser(bot).call(state.setup, state.record, record, stream)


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


def best_of(game, plain, patient=False):
    """The actions, with their values, that `steady` or the searcher's policy picks the best of."""
    point, pair = (96, 7) if patient else (UNIT, 0)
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
        return symbols * (point * (rules["first_points"] - rules["second_points"]) // reach)

    def worth(card, cell, hidden):
        bare, marked = (board | {cell: card | {"hidden": back}} for back in ("", "leaf"))
        before, after, with_own = (twin.hidden_points(b, rules) for b in (board, bare, marked))
        points = UNIT * (card["points"] + after - before) + (with_own - after) * hidden
        return points + progress(lambda goal: twin.count(bare, goal)) + pair * pairs(card, cell)

    def shown(card, goal):
        return sum(card[edge] == goal["symbol"] for edge in EDGES)

    def pairs(card, cell):
        total = 0
        for goal in plain.objectives:
            axis = {"column": 0, "row": 1}.get(goal["scope"])
            rival = max(twin.count(other, goal) for other in rivals)
            if axis is not None and twin.count(board, goal) < rival + reach:
                old = sum(shown(laid, goal) for at, laid in board.items() if at[axis] == cell[axis])
                total += shown(card, goal) * min(old, 4)
        return total

    def draw_worth(action):
        if action == ("deck",):
            average = int(UNIT * mean(game, lambda card: card["points"]))
            average += 0 if patient else mean_hidden
            return average + progress(lambda goal: twin.count(board, goal) + 1)
        card = plain.market[action[1]]
        if patient:
            gain = progress(lambda goal: twin.count(board, goal) + shown(card, goal))
            return UNIT * card["points"] + gain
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
    if patient:
        haste = 54 * max(2 * len({card for _, card, *_ in plays}) - to_go, 0)
        return plays if not to_go or 47 * best // 100 + haste >= max(draws.values()) else draws
    return plays if (to_go <= 3 and best > 0) or 100 * best >= 72 * max(draws.values()) else draws


@pytest.mark.parametrize(("settings", "players"), [*zip(SETTINGS, [2, 3, 4, 2], strict=True)])
def test_steady_follows_its_values(settings, players):
    for state, plain in turns(settings, players):
        values = best_of(state.game, plain)
        assert values[meaning(state, decide(state, "steady"))] == max(values.values())


@pytest.mark.parametrize(("settings", "players"), [*zip(SETTINGS, [2, 3, 4, 2], strict=True)])
def test_the_searchers_policy_follows_its_values_and_is_on_the_shortlist(settings, players):
    for state, plain in turns(settings, players):
        values = best_of(state.game, plain, patient=True)
        bot = state.game.kernels.new_bots([{}], players)[0]
        chosen = state.game.spec.search.own_policy(state.setup, state.record, bot, None)
        assert values[meaning(state, chosen)] == max(values.values())
        out = np.zeros(state.game.spec.most_actions, np.int32)
        count = state.game.spec.search.shortlist(state.setup, state.record, bot, out)
        listed = out[:count].tolist()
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
