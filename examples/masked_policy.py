"""Trains a masked policy on Tricks with Stable-Baselines3, and plays it against `random`.

pip install ".[env]" sb3-contrib
python examples/masked_policy.py
"""

import game_tricks  # which registers the game
import numpy as np
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

import codex_sim as cs

ENVS, STEPS, TEST_GAMES = 256, 300_000, 20_000


def usual_sizes(env):
    """How large each number of an observation gets in a few games."""
    seen = [env.reset(seed=0)[0]]
    seen += [env.step(env.action_masks().argmax(axis=1))[0] for _ in range(20)]
    return np.abs(seen).max(axis=(0, 1)).clip(min=1)


class Adapter(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, and likes small inputs.

    It wants a game restarted in the step that ends it. Here that takes one more step, with one
    legal action and no reward, which does no harm.
    """

    def __init__(self, env):
        self.env, self.scale = env, usual_sizes(env)
        seen = spaces.Box(-np.inf, np.inf, self.scale.shape)
        super().__init__(env.num_envs, seen, spaces.Discrete(game_tricks.CARDS))

    def action_masks(self):
        """An action of Tricks is a card, so the later slots are never legal."""
        return self.env.action_masks()[:, : game_tricks.CARDS]

    def reset(self):
        return self.env.reset(seed=self._seeds[0])[0] / self.scale

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, rewards, ended, _, _ = self.env.step(self.actions)
        return seen / self.scale, rewards, ended, [{} for _ in ended]

    def env_method(self, name, *_arguments, **_keywords):
        return getattr(self, name)()

    def get_attr(self, name, indices=None):
        return [getattr(self.env, name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self.env, name, value)

    def close(self):
        self.env.close()


env = Adapter(cs.vector_env("tricks", ENVS, opponent="random"))
model = MaskablePPO(
    "MlpPolicy", env, n_steps=32, batch_size=512, gamma=1, learning_rate=2e-3, seed=0
)
model.learn(STEPS)

env.seed(1_000_000)
seen, wins = env.reset(), []
while len(wins) < TEST_GAMES:
    actions, _ = model.predict(seen, action_masks=env.action_masks(), deterministic=True)
    seen, rewards, ended, _ = env.step(actions)
    wins += rewards[ended].tolist()
reach = 1.96 * np.std(wins) / len(wins) ** 0.5
print(f"It wins {np.mean(wins):.1%} (±{reach:.1%}) of {len(wins):,} games against random.")
