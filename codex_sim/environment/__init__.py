"""Any game as an environment for reinforcement learning."""

from codex_sim.environment.turns import GameEnv, env

__all__ = ["GameEnv", "env"]
