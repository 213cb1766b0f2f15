"""Race: a game so small that every way it can go is listed in `race_exactly.py`.

Each player is dealt one card face up, whose points count at the end. In each round, each scores a
die, and may take a bonus. The rules turn it into a game of pure chance, one with none, and more.
"""

from pathlib import Path

import codex_sim as cs
from codex_sim import kit

OPENLY, AT_THE_END, TOGETHER, IN_TEAMS = range(4)
MOST_CARDS = 8


class RaceRules(kit.Rules):
    length: int = 3
    die: int = 3
    opening_die: int = 1  # it counts 100 times
    closing_die: int = 1  # so does this one, which is rolled at the end
    bonus: int = 1  # for the second action
    actions: int = 2
    head_start: int = 0
    knockout: int = 10**6  # a lead of seat 0 over seat 1, or the reverse, that ends the game
    scoring: int = OPENLY
    card_weight: int = 1
    forced_card: int = 0


class Card(kit.Row):
    points: int = 0
    suit: str = ""

    @property
    def likeness(self):
        return self.suit


SETUP = kit.record(
    **dict.fromkeys([*RaceRules.model_fields, "players", "cards"], kit.Int),
    ids=(kit.Int, MOST_CARDS),
    points=(kit.Int, MOST_CARDS),
)
STATE = kit.state_record(held=(kit.Int, 4), earned=(kit.Int, 4))


def build(rules, cards, players):
    setup, rows = kit.blank(SETUP), cards["cards"]
    for name, value in rules:
        setup[name] = value
    setup["players"], setup["cards"] = players, len(rows)
    setup["ids"][: len(rows)] = [row.id for row in rows]
    setup["points"][: len(rows)] = [row.points * rules.card_weight for row in rows]
    return setup


@kit.kernel
def start(setup, state, key):
    state.player = state.rounds = state.end_reason = 0
    state.scores[:] = state.tie_breaks[:] = state.held[:] = state.earned[:] = 0
    state.earned[0] = setup.head_start
    pile = kit.scratch(MOST_CARDS)
    kit.deal_order(pile, setup.ids, 0, setup.cards, kit.derive(key, 0))
    forced_seat = kit.pick(kit.derive(key, 1), setup.players)
    for place in range(setup.cards):
        if setup.ids[pile[place]] == setup.forced_card:
            pile[place], pile[forced_seat] = pile[forced_seat], pile[place]
            break
    for seat in range(setup.players):
        state.held[seat] = pile[seat] * (setup.card_weight != 0)


@kit.kernel
def legal(setup, state, out):
    out[0], out[1] = 0, 1
    return setup.actions


@kit.kernel
def apply(setup, state, action):
    seat = state.player
    state.earned[seat] += kit.roll(state, setup.die) + action * setup.bonus
    if state.rounds == 0:
        state.earned[seat] += 100 * (kit.roll(state, setup.opening_die) - 1)
    state.player = (seat + 1) % setup.players
    state.rounds += state.player == 0
    is_knockout = state.player == 0 and abs(state.earned[0] - state.earned[1]) >= setup.knockout
    is_over = is_knockout or state.rounds == setup.length
    for each in range(setup.players if is_over else 0):
        state.player = each
        state.earned[each] += 100 * (kit.roll(state, setup.closing_die) - 1)
        state.earned[each] += setup.points[state.held[each]]
    for each in range(setup.players):
        state.scores[each] = state.earned[each] if is_over or setup.scoring != AT_THE_END else 0
        if setup.scoring == TOGETHER:
            state.scores[each] = sum(state.earned)
        if setup.scoring == IN_TEAMS:
            state.scores[each] += state.earned[each ^ 2]
    if is_over:
        state.player, state.end_reason = kit.NOBODY, is_knockout


@kit.kernel
def resample(setup, state, seat, stream):
    pass


@kit.kernel
def record_player(setup, state, seat, row):
    row.card, row.card_points = setup.ids[state.held[seat]], setup.points[state.held[seat]]


def view(state, seat):
    fields = {name: state.record[name].tolist() for name in ("held", "earned")}
    return {"scores": state.scores, "rounds": state.rounds, **fields}


def is_unplanned(game, table, id, bot):
    return game.cards.by_id(table)[id].name == "Riddle" and bot == "greedy"


CARDS = kit.Topic(
    "cards",
    "Cards",
    [kit.Key("card", table="cards")],
    [kit.Measure("win_dealt", "Win rate when dealt", ["card"], "win")],
    judged="win_dealt",
    forcing=kit.Forcing("forced_card", "card", "card_points"),
)

cs.register(
    kit.GameSpec(
        name="race",
        title="Race",
        logic_version=1,
        rules=RaceRules,
        setup=SETUP,
        state=STATE,
        build=build,
        most_actions=2,
        most_decisions=lambda setup: int(setup["players"] * setup["length"]),
        end_reasons=["distance", "knockout"],
        start=start,
        legal=legal,
        apply=apply,
        resample=resample,
        view=view,
        describe=lambda state, action: ["walk", "run"][action],
        cards=kit.Cards(
            card_tables=[kit.CardTable("cards", Card, MOST_CARDS)],
            data=Path(__file__).parent / "race_cards",
        ),
        output=kit.Output(
            player_columns=[kit.Column("card"), kit.Column("card_points")],
            record_player=record_player,
            topics=[CARDS],
            is_unplanned=is_unplanned,
        ),
    )
)
