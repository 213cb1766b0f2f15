"""What is particular to the `master` of Codex: its last turn, its luck and its training."""

from itertools import permutations

import numpy as np
import pytest

import codex_sim as cs
from codex_sim.batch.bots import as_bot
from codex_sim.engine import weights
from codex_sim.games.codex.bots.master.luck import TERMS, find_terms
from codex_sim.games.codex.rules.layout import DRAW, back_of
from codex_sim.kit import unpack


@pytest.mark.parametrize("players", [2, 4])
def test_its_last_placing_scores_the_most_that_any_could(players):
    run = cs.simulate("codex", 40, "master", players=players, seed=1)
    for game in range(run.games):
        *_, last, end = run.replay(game)
        scores = []
        for action in last.legal_codes():
            after = last.clone()
            after.apply(action)
            scores.append(after.scores[last.player])
        assert end.scores[last.player] == max(scores)


def test_the_terms_of_a_draws_luck_cancel_over_all_that_could_have_come():
    """Any card with the top one's back may be on top, and any other below it."""
    run = cs.simulate("codex", 1, "random", players=3, seed=2, rules={"end_score": 60})
    game, checked = run.game, set()
    bot = game.kernels.new_bots([as_bot(game.spec, "master").settings], 3)[0]
    for state in run.replay(0)[:-1]:
        setup, record = state.setup, state.record
        for action in state.legal_codes():
            kind, source, _ = unpack(action)
            deck = setup["source_decks"][source if kind == DRAW else 0]
            pile = record["pile"][record["tops"][deck] : setup["deck_starts"][deck + 1]]
            if kind != DRAW or not 6 <= len(pile) <= 8 or source in checked:
                continue
            cards, found = pile.tolist(), []
            backs = {card: setup["faces"][back_of(card)]["kingdom"] for card in cards}
            for pair in permutations(cards, 2):
                if backs[pair[0]] == backs[cards[0]]:
                    pile[:] = [*pair, *(card for card in cards if card not in pair)]
                    terms = np.zeros(TERMS, np.int32)
                    count = find_terms(setup, record, bot, action, terms)[2]
                    found.append([*terms, count])
            pile[:] = cards
            terms, counts = np.split(np.array(found), [TERMS], axis=1)
            assert terms.any()
            assert not terms.sum(axis=0).any()
            assert len(np.unique(counts)) == 1
            checked.add(source)
    assert len(checked) == 6  # four in the market, and both decks


def test_practice_keeps_its_scouts_and_its_strength(tmp_path):
    bot = cs.train("codex", tmp_path / "weights.json", minutes=0.02, players=2)
    run = cs.simulate("codex", 600, [bot, "expert"])
    trained, spec = weights.unpacked(run.plan.bots[0].settings["network"]), run.game.spec
    shipped = weights.shipped_arrays(spec, weights.shipped(spec).digest)
    assert all((trained[name] != shipped[name]).any() for name in ("first", "scouts"))
    assert run.table("players")["win"][::2].mean() > 0.65
