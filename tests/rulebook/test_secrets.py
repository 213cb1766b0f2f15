"""Games that look the same to a seat give it the same of everything."""

import random
import zlib
from collections import Counter

import pytest

import codex_sim as cs
from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.checks import decision
from codex_sim.environment.observations import Observer
from codex_sim.learning.train import train
from codex_sim.play.showing import Narrator, game_as_seen
from tests.rulebook.writing import FIRST_LINE, after, game
from tests.support import ROOT, shared

SHARED = ["auction", "kuhn", "ladders", "noughts", "orchard", "pig", "wharf"]
EXAMPLES = sorted((ROOT / "examples/rulebooks").glob("*.py"))

# The second seat gets an Ace that all have seen, and one card that only it has.
ONE_KNOWN = """
    me, rival = self.players
    self.box.find("Ace").move_to(self.table)
    self.table.move_all(rival.hand)
    self.box.shuffle()
    self.box.deal(rival.hand)
    """


def all_that_reaches(state, seat):
    worlds = [zlib.crc32(state.resampled(seed, seat).record.tobytes()) for seed in range(3)]
    seen = Observer(state.game, state.players).seen_by(state, seat).tolist()
    return state.view(seat), [tuple(panel) for panel in state.seen_by(seat)], seen, worlds


def page(loaded, number, *actions):
    saved = SavedGame(loaded, (PERSON, "random"), 0, number).after(*actions)
    return {key: part for key, part in game_as_seen(saved, Narrator()).items() if key != "stamp"}


def hand_of(state, seat):
    return state.view(seat)["players"][seat]["hand"]["cards"]


def deal_where(loaded, holds):
    return next(n for n in range(200) if holds(loaded.new(2, 0, n)))


@pytest.mark.parametrize("name", SHARED + EXAMPLES, ids=lambda name: getattr(name, "stem", name))
def test_a_world_dealt_again_looks_the_same_and_gives_the_same_worlds(name):
    loaded = cs.load(shared(f"rulebooks/{name}.py") if name in SHARED else name)
    chance = random.Random(0)
    for players in {loaded.spec.players[0], loaded.spec.players[-1]}:
        run = cs.simulate(loaded, 2, "random", players=players)
        for state in chance.choices(run.replay(0)[:-1] + run.replay(1)[:-1], k=6):
            for seat in {state.player, chance.randrange(players)}:
                twin = state.resampled(chance.randrange(10**6), seat)
                assert all_that_reaches(twin, seat) == all_that_reaches(state, seat)


def test_which_card_was_laid_face_down_does_not_show(tmp_path):
    body = """rival.choose("Lay one", rival.hand).move_to(rival.down)
    me.choose("Well?", ["yes", "no"])"""
    loaded = game(tmp_path, ONE_KNOWN + body)
    ten, six = (deal_where(loaded, lambda s, c=c: c in hand_of(s, 1)) for c in ("Ten", "Six"))
    assert loaded.new(2, 0, ten).view(0)["players"][1]["hand"]["cards"] == ["Ace", None]
    cases = [(ten, 0), (ten, 1), (six, 1)]
    first, *others = (after(loaded.new(2, 0, number), action) for number, action in cases)
    assert all(all_that_reaches(other, 0) == all_that_reaches(first, 0) for other in others)
    two_aces = deal_where(loaded, lambda state: state.player == 0)  # so the rival is not asked
    assert all(page(loaded, *case) == page(loaded, two_aces) for case in cases)


@pytest.mark.parametrize("deed", ["move_to(rival.up)", "show_to(me)"])
def test_a_second_copy_of_a_known_card_does_not_show(tmp_path, deed):
    body = f"""rival.choose("Show one", rival.hand).{deed}
    me.choose("Well?", ["yes", "no"])"""
    loaded = game(tmp_path, ONE_KNOWN + body)
    two_aces = deal_where(loaded, lambda state: state.player == 0)
    ten = deal_where(loaded, lambda state: "Ten" in hand_of(state, 1))
    one, other = loaded.new(2, 0, two_aces), after(loaded.new(2, 0, ten), "Ace")
    assert all_that_reaches(one, 0) == all_that_reaches(other, 0)
    assert page(loaded, two_aces) == page(loaded, ten, 0)


def test_a_known_card_stays_known_when_another_is_played(tmp_path):
    body = """rival.choose("Play one", rival.hand).move_to(rival.up)
    me.choose("Well?", ["yes", "no"])"""
    loaded = game(tmp_path, ONE_KNOWN + body)
    state = after(loaded.new(2, 0, deal_where(loaded, lambda s: "Ten" in hand_of(s, 1))), "Ten")
    assert {tuple(hand_of(state.resampled(seed), 1)) for seed in range(30)} == {("Ace",)}


def test_a_card_that_was_chosen_and_is_still_in_the_hand_does_not_show(tmp_path):
    body = """card = rival.choose("Think of one", rival.hand)
    me.choose("Well?", ["yes", "no"])
    card.move_to(self.table)"""
    loaded = game(tmp_path, ONE_KNOWN + body)
    start = loaded.new(2, 0, deal_where(loaded, lambda state: "Ten" in hand_of(state, 1)))
    one, other = after(start, "Ace"), after(start, "Ten")
    assert all_that_reaches(one, 0) == all_that_reaches(other, 0)
    laid = [after(one.resampled(s), 0).view()["game"]["table"]["cards"][0] for s in range(400)]
    assert laid.count("Ace") / 400 == pytest.approx(1 / 2 + 1 / 14, abs=0.08)


@pytest.mark.parametrize(
    "kept",
    [
        "x = rival.hand.top.rank",
        "x = [c for c in rival.hand if c.rank > 2]",
        "x = 1 if self.box.top.rank > 5 else 0",
        "x = rival.hand.count('Ten')",
    ],
)
def test_a_secret_in_a_variable_is_refused_with_its_line(tmp_path, kept):
    body = f"""{kept}
    me.choose("Well?", ["yes", "no"])
    me.score = 1 if x else 0"""
    with pytest.raises(
        cs.InputError, match=f"line {FIRST_LINE + 5}: x is worked out from a hidden"
    ):
        game(tmp_path, ONE_KNOWN + body)


def test_a_secret_in_the_way_that_the_rules_took_is_refused(tmp_path):
    body = """if rival.hand.top.rank > 5:
        me.score = me.choose("High?", [0, 1])
    else:
        me.score = 1 - me.choose("High?", [0, 1])"""
    with pytest.raises(cs.InputError, match="A hidden card decides whether this line"):
        game(tmp_path, ONE_KNOWN + body)


def test_a_variable_is_fine_once_its_card_is_shown_or_it_is_done_with(tmp_path):
    body = """x, y = rival.hand.top.rank, self.box.top.rank
    self.seen.append(y > 100)
    rival.hand.top.move_to(self.table)
    me.score = x * me.choose("Well?", [0, 1])"""
    state = game(tmp_path, ONE_KNOWN + body).new()
    assert set(state.view()["variables"]) == {"me", "x"}
    assert after(state, 1).scores[0] in (1, 2, 6, 10)


def test_a_peek_is_remembered_until_a_shuffle_even_of_a_face_up_pile(tmp_path):
    body = """
        me = self.players[0]
        self.box.shuffle()
        self.box.top.show_to(me)
        me.choose("Well?", ["yes", "no"])
        self.box.move_all(self.table)
        self.table.shuffle()
        self.table.move_all(self.box)
        me.choose("Well?", ["yes", "no"])
        """

    def tops(state, seat):
        worlds = (state.resampled(seed, seat).record for seed in range(40))
        return {int(world["cards"][world["piles"][0]["top"]]["kind"]) for world in worlds}

    state = game(tmp_path, body).new()
    assert (len(tops(state, 0)), len(tops(state, 1)), len(tops(after(state, 0), 0))) == (1, 4, 4)


def test_cards_are_picked_blind_unless_they_were_shown(tmp_path):
    body = """me.choose("Take one", rival.hand)
    for card in rival.hand:
        card.show_to(me)
    me.choose("Take one", rival.hand, may_pass=True)"""
    loaded = game(tmp_path, ONE_KNOWN + body)
    state = loaded.new(2, 0, deal_where(loaded, lambda state: hand_of(state, 1) == ["Ace"] * 2))
    assert [str(each)[:16] for each in state.legal_actions()] == [
        f"face-down card {n}" for n in "12"
    ]
    assert list(map(str, after(state, 0).legal_actions())) == ["Ace", "pass"]
    assert after(state, 0).view()["owned"][1] == {"Ace": 2}


def test_a_sealed_bid_does_not_show_and_is_any_bid_in_an_imagined_world():
    start = cs.load(shared("rulebooks/auction.py")).new()
    low, high = after(start, "0"), after(start, "10")
    assert all_that_reaches(low, 1) == all_that_reaches(high, 1)
    left = Counter(after(low.resampled(s), "0").view()["players"][0]["coins"] for s in range(300))
    assert sorted(left) == list(range(11))


def test_all_know_what_a_rival_owns_and_not_the_hand(tmp_path):
    loaded = cs.load(shared("rulebooks/wharf.py"))
    master = train(loaded, tmp_path / "weights.json", minutes=0.005, players=2)
    for state in cs.simulate(loaded, 1, "random").replay(0)[20:-1:15]:
        seat, rival = state.player, 1 - state.player
        assert state.view(seat)["owned"][rival] == state.view(rival)["owned"][rival]
        worlds = [state.resampled(seed) for seed in range(12)]
        assert all(w.view(rival)["owned"][rival] == state.view()["owned"][rival] for w in worlds)
        for bot in (master, "greedy", "search:rollouts=8"):
            assert decision(state, bot) == decision(worlds[0], bot)
    assert len({tuple(sorted(hand_of(world, rival))) for world in worlds}) > 1
