"""The vector environment plays the engine's games, and follows Gymnasium's rules."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from tests.support import ROOT

run_file(ROOT / "examples" / "game_tricks.py")


class One(gymnasium.Env):
    """Gymnasium checks single environments only, and takes no notice of masks."""

    def __init__(self, game):
        self.many = cs.vector_env(game, 1, "random")
        self.observation_space = self.many.single_observation_space
        self.action_space = self.many.single_action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        seen, info = self.many.reset(seed=seed)
        return seen[0], {"action_mask": info["action_mask"][0]}

    def step(self, action):
        legal = np.flatnonzero(self.many.action_masks()[0])
        seen, reward, ended, cut, info = self.many.step([legal[action % len(legal)]])
        return (
            seen[0],
            float(reward[0]),
            bool(ended[0]),
            bool(cut[0]),
            {"action_mask": info["action_mask"][0]},
        )


def test_gymnasium_accepts_it(game="tricks"):
    check_env(One(game), skip_render_check=True)
    many = gymnasium.wrappers.vector.RecordEpisodeStatistics(cs.vector_env(game, 8, "random"))
    seen, info = many.reset(seed=1)
    for _ in range(80):
        assert seen in many.observation_space
        seen, _, _, _, info = many.step(info["action_mask"].argmax(axis=1))
    assert many.episode_count >= 8


@pytest.mark.parametrize(("game", "opponent"), [("tricks", "random"), ("edges", "steady")])
def test_it_plays_the_games_of_the_single_environment(game, opponent):
    many, results = cs.vector_env(game, 20, opponent, seat=1), {}
    many.reset(seed=3)
    while len(results) < 20:
        _, rewards, ended, _, _ = many.step(many.action_masks().argmax(axis=1))
        results = {at: rewards[at] for at in np.flatnonzero(ended)} | results
    one = cs.env(game, opponent=opponent, seat=1)
    for number in range(20):
        one.reset(seed=None if number else 3)
        state = one.unwrapped.position
        while not state.is_over:
            slots = {code: slot for slot, code in one.unwrapped._legal.items()}
            one.step(slots[state.legal_codes()[0]])
        assert results[number] == one.last()[1] == state.wins[1]


def test_a_masked_action_moves_no_game():
    many, twin = (cs.vector_env("tricks", 4) for _ in "12")
    legal = many.reset(seed=1)[1]["action_mask"].argmax(axis=1)
    twin.reset(seed=1)
    with pytest.raises(cs.IllegalMove, match="Environment 3"):
        many.step([*legal[:3], many.action_masks()[3].argmin()])
    assert (many.step(legal)[0] == twin.step(legal)[0]).all()


def test_a_reset_mask_restarts_only_its_games():
    many, twin = (cs.vector_env("tricks", 4, "random") for _ in "12")
    chosen = np.array([False, True, False, True])
    with pytest.raises(cs.InputError, match="without a reset_mask first"):
        many.reset(options={"reset_mask": chosen})
    for env in many, twin:
        env.reset(seed=1)
        before, *_ = env.step(env.action_masks().argmax(axis=1))
    for wrong in chosen[:3], [0, 1, 0, 1]:
        with pytest.raises(cs.InputError, match="4 booleans"):
            many.reset(options={"reset_mask": wrong})
    seen, info = many.reset(options={"reset_mask": chosen})
    assert (seen == before).all(axis=1).tolist() == (~chosen).tolist()
    assert info["action_mask"].sum(axis=1).tolist() == [4, 5, 4, 5]
    for _ in range(4):
        ours, theirs = (env.step(env.action_masks().argmax(axis=1)) for env in (many, twin))
        assert (ours[0][~chosen] == theirs[0][~chosen]).all()
    assert ours[2].tolist() == (~chosen).tolist()
