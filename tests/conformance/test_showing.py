"""Replays, card pages, notebooks and the environment, for every game."""

import pytest
from pettingzoo.test import api_test, seed_test

import codex_sim as cs
from codex_sim.report.cards import cards_page
from codex_sim.report.replay import replay_page


@pytest.mark.parametrize("width", [1200, 390])
def test_the_replay_page_steps_by_buttons_and_keys(game, open_page, tmp_path, width):
    run = cs.simulate(game, 3, seed=1, players=3)
    states = run.replay(2)
    page = open_page(replay_page(run, 2).write(tmp_path / "game.html"), width)

    def shows(step):
        scores = [int(text) for text in page.locator(".score b").all_inner_texts()]
        titles = page.locator("#panels figcaption").all_inner_texts()
        assert f"Step {step} of" in page.inner_text("#status")
        assert (scores, titles) == (states[step].scores, [t for t, _ in states[step].scene()])

    shows(0)
    page.keyboard.press("ArrowLeft")
    page.click("#next")
    page.keyboard.press("ArrowRight")
    shows(2)
    page.click("#last")
    shows(len(states) - 1)
    page.keyboard.press("ArrowLeft")
    shows(len(states) - 2)


def test_the_cards_page_has_every_row(game, open_page, tmp_path):
    page = open_page(cards_page(game).write(tmp_path / "cards.html"), 390)
    assert page.locator(".gallery figure").count() == sum(map(len, game.cards.tables.values()))


def test_objects_show_themselves_in_a_notebook(game):
    study = cs.balance(game, 20, next(iter(game.spec.bots)))
    assert "<table" in study._repr_html_()
    assert "20 games" in study.run._repr_html_()
    assert ("<svg" if game.spec.display.scene else "<pre") in study.run.replay(0)[-1]._repr_html_()


@pytest.fixture
def encoded(game):
    if not game.spec.encoding:
        with pytest.raises(cs.InputError, match="encoding"):
            cs.env(game)
        pytest.skip("This game has no encoding.")
    return game


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("players", [2, 4])
def test_pettingzoo_accepts_the_environment(encoded, players):
    api_test(cs.env(encoded, players), num_cycles=150)
    seed_test(lambda: cs.env(encoded, players), num_cycles=150)


def test_the_mask_is_the_legal_set_and_observations_hide_what_is_hidden(encoded):
    env, rewards = cs.env(encoded, 3), {}
    env.reset(seed=4)
    for step, agent in enumerate(env.agent_iter()):
        seen, rewards[agent], over, _, _ = env.last()
        true = env.unwrapped.position
        if over:
            env.step(None)
            continue
        assert seen["action_mask"].sum() == len(true.legal_codes())
        env.unwrapped.position = true.resampled(step)
        assert (env.observe(agent)["observation"] == seen["observation"]).all()
        env.unwrapped.position = true
        with pytest.raises(cs.IllegalMove, match="masked"):
            env.step(seen["action_mask"].argmin())
        env.action_space(agent).seed(step)
        env.step(env.action_space(agent).sample(seen["action_mask"]))
    assert [rewards[agent] for agent in env.possible_agents] == true.wins


def test_the_environment_forgets_a_refused_seed_and_shows_the_position(encoded, capsys):
    env = cs.env(encoded, render_mode="ansi")
    with pytest.raises(cs.InputError, match="seed"):
        env.reset(seed=-1)
    env.reset()
    assert str(env.unwrapped.position.legal_actions()[0]) in env.render()
    cs.env(encoded, render_mode="human").reset(seed=1)
    assert "seat 0 decides" in capsys.readouterr().out
    with pytest.raises(cs.InputError, match="render_mode"):
        cs.env(encoded, render_mode="rgb_array")
