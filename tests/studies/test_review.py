"""A review marks a planted blunder and few of master's moves, by what the player saw."""

import json
import re

import pytest

import codex_sim as cs
from codex_sim import checks
from codex_sim.batch.saved import SavedGame
from codex_sim.reports.review import review_page
from codex_sim.studies.judge import Judge
from codex_sim.studies.review import reviewed
from tests.support import SAMPLES


def test_masters_own_game_gets_few_marks():
    run = cs.simulate("codex", 1, "master", seed=1)
    frame = cs.review(run, 0, rollouts=300)
    assert frame["action"].tolist() == run.actions(0)
    assert frame["mistake"].sum() <= 2
    assert frame["loss"].between(frame["low"], frame["high"]).all()


def test_a_planted_blunder_is_marked_with_a_reason(open_page, serious_faults, tmp_path):
    saved, blunder = SavedGame(cs.load("codex"), ("you", "master"), 1, 0), None
    while blunder is None:
        state = saved.states()[-1]
        action, after = checks.decision(state, "master"), state.clone()
        after.apply(action)
        if after.scores[state.player] - state.scores[state.player] >= 4:
            blunder = len(saved.actions)
            action = state.checked(state.game.spec.describe(state, action).replace("up", "down"))
        saved = saved.after(action)
    frame = reviewed(saved, Judge(saved.game), rollouts=400)
    assert frame["loss"].idxmax() == blunder
    assert frame["mistake"][blunder]
    assert "points from cards" in frame["why"][blunder]
    page = open_page(review_page(saved, frame).write(tmp_path / "review.html"), 390)
    assert f"Step {blunder} of" in page.inner_text("#prompt")  # it opens at the worst mistake
    page.click("#first")
    page.locator("#graph .mistake").last.click()
    page.wait_for_selector(f"text=Step {blunder} of")
    for action in (saved.actions[blunder], frame["best"][blunder]):
        assert page.locator(f'#board .advised[data-action="{int(action)}"] .preview').is_visible()
    assert page.locator("#board .mark.played").count() == 1
    played, better = (page.locator(".move").nth(at).inner_text() for at in (0, 1))
    chances = [float(re.search(r"ins ([\d.]+)%", text)[1]) / 100 for text in (played, better)]
    win, loss = frame.loc[blunder, ["win", "loss"]]
    assert chances == pytest.approx([win, win + loss], abs=0.0051)
    assert "more points from cards by the end, on average" in better
    assert serious_faults(page) == []


def test_a_saved_game_of_a_release_opens_and_a_damaged_one_is_refused(tmp_path):
    path = SAMPLES / "format-1" / "saved-game.json"
    stored = json.loads(path.read_text())
    assert cs.review(path, rollouts=30)["action"].tolist() == stored["actions"]
    (tmp_path / "cut.json").write_text(json.dumps(stored | {"actions": stored["actions"][3:]}))
    with pytest.raises(cs.InputError, match=r"cut\.json is damaged"):
        cs.review(tmp_path / "cut.json")
