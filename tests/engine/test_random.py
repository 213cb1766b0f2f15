"""Random streams and the deal, against plain twins and against what chance should give."""

import functools
from collections import Counter
from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from codex_sim.engine import random
from codex_sim.engine.records import Int, blank
from codex_sim.jit import Compiled, array_of
from codex_sim.jit.cache import sources_of

KEYS = st.integers(-(2**63), 2**63 - 1)
ARGUMENTS = {
    random.next_key: (random.STREAM,),
    random.below: (random.STREAM, np.int64),
    random.shuffle: (array_of(Int), np.int64, random.STREAM),
    random.deal_order: (array_of(Int), array_of(Int), np.int64, np.int64, np.int64),
}


@functools.cache
def compiled(function):
    return Compiled(
        function,
        ARGUMENTS[function],
        name=function.__name__,
        version=sources_of(function.__module__),
    ).call


def splitmix64(state, skipped=0):
    state += skipped * 0x9E3779B97F4A7C15
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        z ^= z >> 31
        yield z - 2**64 * (z >> 63)


def stream_of(key):
    stream = blank(random.STREAM)
    random.restart(stream, key)
    return stream


def dealt(ids, key, start=0):
    ids = np.array([-1] * start + ids, Int)
    pile = np.zeros_like(ids)
    compiled(random.deal_order)(pile, ids, start, len(ids), key)
    assert not pile[:start].any()
    return ids[pile[start:]].tolist()


@given(KEYS, st.integers(1, 2**31 - 1))
def test_a_stream_is_splitmix64_compiled_or_not(key, count):
    for wrap in compiled, lambda function: function:
        stream, outputs = stream_of(key), splitmix64(key, skipped=1)
        for _ in range(3):
            assert wrap(random.next_key)(stream) == next(outputs)
            assert wrap(random.below)(stream, count) == next(outputs) % 2**32 * count // 2**32


@given(st.integers(0, 250) | st.just(250), st.integers(1, 120), KEYS, st.integers(0, 5))
def test_a_deal_ranks_the_lots_of_the_ids(count, step, key, start):
    ids = list(range(0, count * step, step))
    assert dealt(ids, key, start) == sorted(ids, key=lambda id: next(splitmix64(key, id)) >> 40)


def test_deals_and_shuffles_give_every_order_equally_often():
    stream, shuffles = stream_of(1), Counter()
    deals = Counter(tuple(dealt([0, 1, 2, 3], random.game_key(0, n))) for n in range(3000))
    for _ in range(3000):
        items = np.arange(4, dtype=Int)
        compiled(random.shuffle)(items, 4, stream)
        shuffles[tuple(items.tolist())] += 1
    for counts in deals, shuffles:
        assert set(counts) == set(permutations(range(4)))
        assert stats.chisquare(list(counts.values())).pvalue > 1e-3


def test_nearby_seeds_games_piles_and_seats_share_no_key():
    games = [random.game_key(seed, game) for seed in range(40) for game in range(40)]
    keys = [*games, *(random.derive(key, pile) for key in games for pile in range(5))]
    keys += [random.bot_key(key, seat) for key in games for seat in range(4)]
    assert len(set(keys)) == len(keys)
    pairs = Counter((random.pick(key, 6), random.pick(key >> 32, 6)) for key in keys)
    assert len(pairs) == 36
    assert stats.chisquare(list(pairs.values())).pvalue > 1e-3
