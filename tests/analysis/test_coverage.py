"""A short, seeded turn of scripts/interval_coverage.py, with room for its fewer repeats."""

from scripts import interval_coverage


def test_each_kind_of_interval_holds_the_truth_about_as_often_as_it_says():
    table = interval_coverage.coverage(repeats=20, games=400, reference=60)
    assert (table["coverage"] > 0.84).all(), table
    many = table[table["intervals"] >= 500]
    assert len(many) >= 6
    assert many["coverage"].between(0.92, 0.98).all(), table


def test_equal_objectives_are_rarely_flagged():
    assert interval_coverage.false_alarms(repeats=100, games=1000) <= 0.09
