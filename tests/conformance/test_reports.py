"""Every game gets estimates and a report that works offline."""

import pytest

import codex_sim as cs
from codex_sim.reports.balance import balance_page


def test_the_balance_report_draws(game, open_page, tmp_path):
    study = cs.balance(game, 300, game.spec.default_bot, players=game.spec.players, seed=1)
    path = balance_page(study).write(tmp_path / "report.html")
    open_page(path, 390)
    page = open_page(path)
    assert page.locator("#character #fair").count() == 1
    assert page.locator("#seats .track i").first.is_visible()
    assert page.locator("#length svg #bar path").count() > 0
    assert {topic.name for topic in study.topics} < set(
        page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    )
    judged = [found for found in study.findings if not study.is_of_families(found.topic)]
    assert page.locator(".strip circle").count() == sum(f.rows["estimate"].count() for f in judged)
    assert page.locator(".notice").all_inner_texts() == [game.notice] * bool(
        game.spec.cards.stand_in
    )


@pytest.mark.parametrize("games", [1, 10])
def test_a_handful_of_games_gives_no_verdict(game, games):
    study = cs.balance(game, games, game.spec.default_bot)
    for topic in filter(study.can_judge, study.topics):
        assert set(study.verdicts(topic.name)["verdict"]) == {"too few games"}
    assert "too few games" in balance_page(study).headline
