"""Any game as a PettingZoo environment, in which agents take turns."""

import pickle
from functools import partial
from pprint import pformat
from typing import Any, ClassVar

import numpy as np

from codex_sim.engine.game import Game
from codex_sim.engine.play import contest_of
from codex_sim.engine.random import STREAM, bot_key, game_key, restart
from codex_sim.engine.records import Array, Int, blanks
from codex_sim.environment.observations import Observer
from codex_sim.environment.opponents import endless_turn, fast_bot
from codex_sim.environment.slots import Slots
from codex_sim.errors import IllegalMove, optional, unknown, whole_number
from codex_sim.jit.own_code import pickled_with_code
from codex_sim.tables.loading import load

pettingzoo = optional("pettingzoo", "An environment needs PettingZoo", "pettingzoo")
spaces = optional("gymnasium.spaces", "An environment needs Gymnasium", "gymnasium")
wrappers = optional("pettingzoo.utils.wrappers", "An environment needs PettingZoo", "pettingzoo")


def env(
    game: str | Game,
    players: int | None = None,
    *,
    rules: Any = None,
    cards: Any = None,
    add_cards: Any = None,
    render_mode: str | None = None,
    opponent: Any = None,
    seat: int = 0,
) -> Any:
    """A PettingZoo environment, in which each agent observes its view and an `action_mask`.

    The reward is its share of the win. `render_mode` is "ansi" or "human". With an
    `opponent`, that bot takes every seat but `seat`, and there is one agent. The rest is as for
    `load`.
    """
    return wrappers.OrderEnforcingWrapper(
        GameEnv(load(game, rules, cards, add_cards), players, render_mode, opponent, seat)
    )


class GameEnv(pettingzoo.AECEnv):  # type: ignore[name-defined]
    """`position` is the true state, hidden cards included. It is not for agents."""

    metadata: ClassVar[dict[str, Any]] = {
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, game: Game, players: int | None, render_mode: str | None, opponent: Any, seat: int
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", render_mode, self.metadata["render_modes"])
        self.metadata = {**self.metadata, "name": f"{game.name}_v{game.spec.logic_version}"}  # type: ignore[misc]
        self.game, self.render_mode, self.position = game, render_mode, game.new(players)
        players = self.position.players
        if self._encoding:
            self._slot_count = int(self._encoding.slots(self.position.setup))
        else:
            self._observer, self._slots = Observer(game, players), Slots.of(game, players)
            self._slot_count = self._slots.count
        self._seats, self._streams = list(range(players)), blanks(STREAM, players)
        self._opponent = None if opponent is None else fast_bot(game, opponent)
        if self._opponent:
            self._seats = [whole_number("The seat", seat, 0, players - 1)]
        self._seat_opponent()
        self._seed, self._number = int(np.random.default_rng().integers(2**63)), 0
        self.possible_agents = [f"player_{seat}" for seat in self._seats]
        shape, limits = self._seen(self._seats[0]).shape, np.iinfo(Int)
        self.action_spaces = {a: spaces.Discrete(self._slot_count) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(limits.min, limits.max, shape, Int),
                action_mask=spaces.Box(0, 1, (self._slot_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def _encoding(self) -> Any:
        own = self.game.spec.encoding
        return own if own and own.slots else None

    def _seat_opponent(self) -> None:
        """Its kernel and its record hold addresses, which are valid in this process only."""
        if self._opponent:
            settings = [self._opponent.settings]
            self._bot = self.game.kernels.new_bots(settings, self.position.players)[0]
            self._choose = self._opponent.chooser(self.game).call

    def __getstate__(self) -> dict[str, Any]:
        kept = {
            name: value for name, value in vars(self).items() if name not in ("_bot", "_choose")
        }
        return kept | {"_opponent": pickled_with_code(self._opponent)}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        self.__dict__.update(kept, _opponent=pickle.loads(kept["_opponent"]))
        self._streams = self._streams.copy()  # an array that comes from a pickle may be read-only
        self._seat_opponent()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed starts game 0 of that seed, and each reset without one the next game."""
        deal = (self._seed, self._number + 1) if seed is None else (seed, 0)
        self.position = self.game.new(self.position.players, *deal)
        self._seed, self._number = deal
        for seat in set(range(self.position.players)) - set(self._seats):
            restart(self._streams[seat], bot_key(game_key(*deal), seat))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._take_stock()

    def observe(self, agent: str) -> dict[str, Array]:
        seat, mask = (
            self._seats[self.possible_agents.index(agent)],
            np.zeros(self._slot_count, np.int8),
        )
        if seat == self.position.player:
            mask[list(self._legal)] = 1
        return {"observation": self._seen(seat), "action_mask": mask}

    def _seen(self, seat: int) -> Array:
        if self._encoding:
            return self._encoding.observe(self.game, self.position.view(seat))
        return self._observer.seen_by(self.position, seat)

    def step(self, action: Any) -> None:
        if self.position.is_over:
            self._was_dead_step(action)
            return
        if action is None or int(action) not in self._legal:
            raise IllegalMove(f"{self.agent_selection} cannot take action {action}: it is masked.")
        self.position.apply(self._legal[int(action)])
        self._take_stock()

    def render(self) -> str | None:
        """What the agent whose turn it is can see and do: as text, or printed for a human."""
        state = self.position
        actions = [
            f"{slot}: {state.game.spec.describe(state, a)}" for slot, a in self._legal.items()
        ]
        text = "\n".join([repr(state)[1:-1], pformat(state.view(), sort_dicts=False), *actions])
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _let_opponent_play(self) -> None:
        state, decisions = self.position, 0
        while self._opponent and not state.is_over and state.player not in self._seats:
            if decisions == self.game.spec.most_decisions(state.setup):
                raise endless_turn(self._opponent, decisions)
            stream = self._streams[state.player]
            state.apply(self._choose(state.setup, state.record, self._bot, stream))
            decisions += 1

    def _take_stock(self) -> None:
        state, encoding = self.position, self._encoding
        self._legal: dict[int, int] = {}
        self._let_opponent_play()
        if encoding:
            self._legal = {int(encoding.slot_of(state, code)): code for code in state.legal_codes()}
        else:
            self._legal = self._slots.legal(state)
        self.agent_selection = f"player_{self._seats[0] if state.is_over else state.player}"
        if state.is_over:
            reward = partial(contest_of(self.game.spec).reward, state.record, state.players)
            self.rewards = {f"player_{seat}": float(reward(seat)) for seat in self._seats}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()
