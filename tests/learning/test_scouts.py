"""The scouts' arithmetic, their order of picking, and their learning."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from codex_sim import kit
from codex_sim.engine import scout
from codex_sim.engine.network import LARGEST_WEIGHT, RATING_BITS, WEIGHT_BITS
from codex_sim.engine.scout import NUMBERS, ROWS, UNITS
from codex_sim.jit import lanes
from codex_sim.jit.lanes import WIDTH
from codex_sim.learning.lessons import GLIMPSE, Lessons
from codex_sim.learning.scouting import ScoutLearner, untrained_scouts

BOT = kit.record(scouting=scout.scouting_record(2))
NUMBERS_OF = kit.array_of(kit.Int)


def plain_guesses(weights, shared, own):
    """`own` has a row for each action."""
    weights, inputs = weights.astype(int), np.zeros((len(own), 2 * NUMBERS), int)
    inputs[:, : len(shared)], inputs[:, NUMBERS:] = shared, own
    units = np.clip(inputs.clip(-127, 127) @ weights[:-2] + weights[-2], 0, scout.LARGEST_UNIT)
    return units @ weights[-1] >> 2 * WEIGHT_BITS - RATING_BITS


def guess_and_pick(bot, shared, own, is_legal, guesses, picks):
    """Two batches, whose actions are their places. `own` holds four numbers of each, in turn."""
    scout.set_out(bot, 1)
    for at in range(0, 2 * WIDTH, WIDTH):
        a, b = lanes.load(own, at), lanes.load(own, at + 2 * WIDTH)
        c, d = lanes.load(own, at + 4 * WIDTH), lanes.load(own, at + 6 * WIDTH)
        twenty = (a, b, c, d, b, c, d, a, c, d, a, b, d, a, b, c, d, c, b, a)
        found = scout.guess(bot, (shared[0], shared[1], shared[2], shared[3]), twenty)
        lanes.store(guesses, at, found)
        scout.enter(bot, lanes.numbers(found) + at, found, lanes.load(is_legal, at) != 0, 12345)
    for index in range(len(picks)):
        picks[index] = scout.pick(bot, False)[0]


def numbers(size, largest):
    return arrays(kit.Int, size, elements=st.integers(-largest, largest))


@given(st.integers(0, 999), numbers(4, 200), numbers(8 * WIDTH, 200), arrays(bool, 2 * WIDTH))
def test_a_scout_guesses_as_plain_arithmetic_would_and_picks_the_best_first(seed, shared, own, ok):
    largest = LARGEST_WEIGHT >> seed % 8
    weights = np.random.default_rng(seed).integers(-largest, largest + 1, (2, ROWS, UNITS))
    bot, guesses, picks = kit.blank(BOT), np.zeros(32, kit.Int), np.zeros(33, kit.Int)
    scout.install(bot["scouting"], weights)
    call = kit.compiled(guess_and_pick, BOT, *[NUMBERS_OF] * 5)
    call(bot, shared, own, ok.astype(kit.Int), guesses, picks)
    columns = ["abcd".index(letter) for letter in "abcdbcdacdabdabcdcba"]
    assert (
        guesses.tolist()
        == plain_guesses(weights[1], shared, own.reshape(4, -1)[columns].T).tolist()
    )
    picked, rest = np.split(picks, [ok.sum()])
    assert sorted(picked) == np.flatnonzero(ok).tolist()
    assert set(rest) == {kit.NOTHING}
    kept = guesses[picked].clip(-scout.LARGEST_GUESS, scout.LARGEST_GUESS) // 4
    assert (np.diff(kept) <= 0).all()


def test_a_scout_learns_which_action_is_rated_best():
    generator, decisions, offers = np.random.default_rng(0), 30_000, 5
    inputs = generator.integers(0, 4, (decisions * offers, 2 * NUMBERS)).astype(np.int16)
    inputs[:, :NUMBERS] = 0
    own = inputs[:, NUMBERS:]
    ratings = 0.1 * own[:, 0] - 0.23 * own[:, 7] + 0.17 * np.minimum(own[:, 3], own[:, 4])
    glimpses = np.zeros(len(inputs), GLIMPSE)
    glimpses["inputs"], glimpses["rating"] = inputs.view("<i4"), ratings
    glimpses["is_first"][::offers] = True
    learner = ScoutLearner(untrained_scouts(1, generator))

    def usual_loss():
        guessed = plain_guesses(learner.weights()[0], [], own).reshape(-1, offers).argmax(axis=1)
        each = ratings.reshape(-1, offers)
        return (each.max(axis=1) - each[np.arange(decisions), guessed]).mean()

    assert usual_loss() > 0.2
    for _ in range(3):
        learner.learn([Lessons(None, None, glimpses, 0, 0)], 3e-4)
    assert usual_loss() < 0.01
