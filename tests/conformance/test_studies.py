"""Every game gets the studies, and their reports work offline."""

import pytest

from codex_sim.reports.compare import compare_page
from codex_sim.reports.leave_out import leave_out_page
from codex_sim.reports.tournament import tournament_page
from codex_sim.studies.compare import comparison
from codex_sim.studies.leave_out import leave_out_study
from codex_sim.studies.tournament import tournament_study


def test_a_game_does_not_differ_from_itself(game, open_page, tmp_path):
    study = comparison(game, None, 150, record=",".join(game.kernels.details), workers=1)
    known = study.frame[study.frame["n"] > 1]
    assert "rounds" in set(known["metric"])
    assert (known[["estimate", "low", "high"]] == 0).all(axis=None)
    page = open_page(compare_page(study).write(tmp_path / "report.html"), 390)
    assert page.locator("#seats .track i").first.is_visible()
    assert page.locator(".notice").all_inner_texts() == [game.notice] * bool(
        game.spec.cards.stand_in
    )


def test_the_last_bot_beats_the_first(game):
    if len(game.spec.bots) < 2:
        pytest.skip("It has one fast bot.")
    weakest, *_, strongest = game.spec.bots
    study = tournament_study(game, 150, [weakest, strongest], workers=1)
    assert tournament_page(study).headline == f"{strongest} beats every other bot."


def test_a_card_can_be_left_out(game):
    if not game.cards.tables:
        pytest.skip("It has no cards.")
    card = next(iter(game.cards.tables.values()))[0]
    study = leave_out_study(game, 150, ids=card.id, workers=1)
    assert study.frame["estimate"].abs().max() > 0
    assert card.in_words in leave_out_page(study).html().replace("&#39;", "'")
