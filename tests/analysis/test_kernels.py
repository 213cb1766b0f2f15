import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from codex_sim.analysis import contrasts, intervals, sums
from codex_sim.analysis.observations import Observations
from tests.analysis import plain

GROUPS = 3


@st.composite
def observations(draw):
    width = draw(st.integers(1, 3))
    games = sorted(draw(st.lists(st.integers(0, 7), max_size=24)))

    def table(values, dtype):
        count = len(games) * width
        listed = draw(st.lists(values, min_size=count, max_size=count))
        return np.array(listed, dtype).reshape(-1, width)

    values = st.sampled_from([-3.0, 0.0, 0.25, 1.0, 2.0, 17.0, math.nan])
    groups = table(st.integers(-1, GROUPS - 1), np.int32)
    return Observations(
        np.array(games, np.int64), groups, table(values, float), np.arange(GROUPS)[:, None]
    )


def plainly(seen):
    return plain.by_game(seen.games, seen.groups, seen.values)


def close(expected):
    return approx(expected, nan_ok=True, abs=1e-5)


def part(seen, rows):
    return Observations(seen.games[rows], seen.groups[rows], seen.values[rows], seen.table)


@given(observations(), st.integers(0, 8))
def test_sums_and_intervals_agree_with_the_plain_twin_wherever_a_shard_ends(seen, cut):
    shards = (part(seen, rows) for rows in (seen.games < cut, seen.games >= cut))
    (total,) = sums.totals([sums.add_up(shard)] for shard in shards)
    expected = plainly(seen)
    assert set(total) == {(group,) for group in expected}
    for group, values in expected.items():
        assert list(total[group,]) == approx(plain.sums(values))
        found = intervals.mean_and_interval(total[group,][None], is_share=False)
        assert [end[0] for end in found] == close(plain.mean(values))


def difference(total, partner, group):
    found = contrasts.Contrast.of(total, [partner], [group]).difference()
    return [found[end][0] for end in ("estimate", "low", "high")]


@given(observations(), observations())
def test_paired_differences_agree_with_the_plain_twin(base, other):
    total, old, new = contrasts.add_up(base, other, other.keys_of()), plainly(base), plainly(other)
    for group in range(GROUPS):
        found = difference(total, (group,), (group,))
        if group in old and group in new:
            assert found == close(plain.difference(old[group], new[group]))
        else:
            assert np.isnan(found).all()


@given(observations(), st.lists(st.sampled_from([4, 9]), min_size=GROUPS, max_size=GROUPS))
def test_leads_over_peers_agree_with_the_plain_twin(seen, peers):
    total = contrasts.add_up_with_peers(seen, peers, [True] * GROUPS)
    pools = plain.by_game(seen.games, np.array([*peers, -1])[seen.groups], seen.values)
    for group, values in plainly(seen).items():
        expected = plain.difference(pools[peers[group]], values)
        assert difference(total, (peers[group],), (group,)) == close(expected)


def test_a_rate_has_wilsons_interval_when_none_of_ten_won():
    _, low, high = intervals.mean_and_interval(np.array([[10.0, 0, 10, 0, 0, 10]]), is_share=True)
    assert (low[0], high[0]) == approx((0, 0.2775), abs=1e-4)
