"""Replays, card pages, notebooks and the environment, for every game."""

import re
from collections import Counter, defaultdict

import pytest
from pettingzoo.test import api_test, seed_test

import codex_sim as cs
from codex_sim.reports import story
from codex_sim.reports.cards import cards_page
from codex_sim.reports.replay import replay_page


def test_the_replay_page_steps_by_buttons_and_keys(game, open_page, tmp_path):
    run = cs.simulate(game, 3, game.spec.default_bot, seed=1, players=3)
    states = run.replay(2)
    page = open_page(replay_page(run, 2).write(tmp_path / "game.html"), 390)

    def shows(step):
        scores = list(map(int, page.locator("#players b").all_inner_texts()))
        assert (f"Step {step} of" in page.inner_text("#prompt"), scores) == (
            True,
            states[step].scores,
        )
        mover = states[max(step - 1, 0)].player
        assert page.inner_text("#players .me span").endswith("ABC"[mover])
        assert page.locator("#rivals button").count() == 2

    shows(0)
    page.keyboard.press("ArrowLeft")
    page.click("#next")
    page.keyboard.press("ArrowRight")
    shows(2)
    page.reload()
    shows(2)
    page.click("#last")
    totals = page.locator("#advice .total dd").all_inner_texts()
    assert list(map(int, totals)) == sorted(states[-1].scores, reverse=True)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    shows(len(states) - 2)


def test_each_step_tells_every_change_of_points_gold_and_gems(game):
    for players in game.spec.players:
        run = cs.simulate(game, 1, game.spec.default_bot, seed=players, players=players)
        states = run.replay(0)
        for before, action, after in zip(states, run.actions(0), states[1:], strict=False):
            text = story.step_in_words(before, action, after).replace(
                "It ", f"Seat {before.player} "
            )
            for seat in range(players):
                told = Counter()
                for deed in re.findall(rf"Seat {seat} ([^.]*)", text):
                    if points := re.fullmatch(r"(scores|loses) (\d+)", deed):
                        told[""] += int(points[2]) * (1 if points[1] == "scores" else -1)
                    for count, thing in re.findall(r"([+−]\d+) ([a-z]+)", deed):
                        told[thing] += int(count.replace("−", "-"))
                assert told.pop("", 0) == story.scores_in_play(after)[seat] - before.scores[seat], (
                    text
                )
                if game.name == "gnomes":
                    old, new = (state.view(seat)["players"][0] for state in (before, after))
                    gems = {gem: new["gems"][gem] - count for gem, count in old["gems"].items()}
                    assert told == Counter(gems, gold=new["gold"] - old["gold"]), text


def test_what_a_seat_is_shown_and_told_owes_nothing_to_hidden_cards(game):
    run = cs.simulate(game, 1, game.spec.default_bot, seed=1, players=3)
    for number, state in enumerate(run.replay(0)[:-1:7]):
        for seat in range(3):
            assert state.resampled(number, seat).seen_by(seat) == state.seen_by(seat)
        if game.spec.display.narrate:
            hidden_steps(state, state.legal_codes()[:: 1 if game.name == "gnomes" else 4])


def hidden_steps(state, actions):
    """The full words of actions that look like another to a rival, who must be told the same."""
    rival, alike = (state.player + 1) % state.players, defaultdict(list)
    for action in actions:
        after = state.clone()
        after.apply(action)
        if not after.is_over:
            texts = [story.step_in_words(state, action, after, seat) for seat in (rival, None)]
            alike[str(after.view(rival))].append(texts)
    for steps in alike.values():
        assert len({told for told, _ in steps}) == 1, steps
    return [full for steps in alike.values() if len(steps) > 1 for _, full in steps]


def test_a_rival_is_not_told_which_item_was_kept():
    run = cs.simulate("gnomes", 4, "random", seed=1, players=3)
    states = (state for number in range(run.games) for state in run.replay(number))
    keeping = [state for state in states if not state.is_over and state.view()["drawn"]]
    hidden = [text for state in keeping for text in hidden_steps(state, state.legal_codes())]
    assert len(hidden) > 100


def test_the_cards_page_has_every_row(game, open_page, tmp_path):
    page = open_page(cards_page(game).write(tmp_path / "cards.html"), 390)
    assert page.locator(".gallery figure").count() == sum(map(len, game.cards.tables.values()))


def test_objects_show_themselves_in_a_notebook(game):
    study = cs.balance(game, 20, next(iter(game.spec.bots)))
    assert "<table" in study._repr_html_()
    assert "20 games" in study.run._repr_html_()
    assert ("<svg" if game.spec.display.scene else "<dl") in study.run.replay(0)[-1]._repr_html_()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_the_environment(game):
    api_test(cs.env(game, 4), num_cycles=150)
    seed_test(lambda: cs.env(game, opponent="random"), num_cycles=150)


def test_the_mask_is_the_legal_set_and_observations_hide_what_is_hidden(game):
    env, rewards = cs.env(game, 3), {}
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
            env.step([*seen["action_mask"], 0].index(0))
        env.action_space(agent).seed(step)
        env.step(env.action_space(agent).sample(seen["action_mask"]))
    assert [rewards[agent] for agent in env.possible_agents] == true.wins


def test_the_environment_forgets_a_refused_seed_and_shows_the_position(game, capsys):
    env = cs.env(game, render_mode="ansi")
    with pytest.raises(cs.InputError, match="seed"):
        env.reset(seed=-1)
    env.reset()
    assert str(env.unwrapped.position.legal_actions()[0]) in env.render()
    cs.env(game, render_mode="human").reset(seed=1)
    assert "seat 0 decides" in capsys.readouterr().out
    with pytest.raises(cs.InputError, match="render_mode"):
        cs.env(game, render_mode="rgb_array")
