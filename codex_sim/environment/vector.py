"""Many games at once as a Gymnasium vector environment, stepped inside one kernel."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.game import Game
from codex_sim.engine.play import contest_of, make_start
from codex_sim.engine.random import LARGEST_SEED, STREAM, bot_key, game_key, restart
from codex_sim.engine.records import (
    MOST_SEATS,
    NOBODY,
    NOTHING,
    Array,
    Int,
    Record,
    blank,
    blanks,
    record,
)
from codex_sim.engine.spec import GameSpec
from codex_sim.environment.observations import Observer, make_observe
from codex_sim.environment.opponents import endless_turn, fast_bot
from codex_sim.environment.slots import Slots, slot_of
from codex_sim.errors import IllegalMove, InputError, optional, whole_number
from codex_sim.jit import array_of, function_of, lanes
from codex_sim.tables.loading import load

gymnasium = optional("gymnasium", "An environment needs Gymnasium", "gymnasium")

MOST_ENVS = 1 << 16
_MOST_BYTES = 4_000_000_000
_MOST_EMPTY_GAMES = 1000  # in a row, which end before the agent has decided anything

_STEP, _RESTART, _LEAVE = range(3)  # what the kernel is to do with a game

_JOB = record(
    seed=np.int64, next_game=np.int64, players=Int, seat=Int, numbered=Int, most_decisions=np.int64
)
_TABLE = record(seat=Int, reward=np.float64, is_over=np.bool_, streams=(STREAM, MOST_SEATS))


def vector_env(
    game: str | Game,
    envs: int = 256,
    opponent: Any = None,
    *,
    players: int | None = None,
    seat: int | None = None,
    rules: Any = None,
    cards: Any = None,
    add_cards: Any = None,
) -> Any:
    """A Gymnasium vector environment, in which `opponent` takes every seat but the agent's.

    The agent sits in `seat`, or by default in each in turn. `action_masks()` and
    `info["action_mask"]` mark its legal actions, and its reward is its share of the win. A game
    that has ended starts again at the next step. The rest is as for `load`.
    """
    return GameVectorEnv(load(game, rules, cards, add_cards), envs, opponent, players, seat)


def make_step(spec: GameSpec) -> Callable[..., bool]:
    start, legal, apply = make_start(spec), spec.legal, spec.apply
    observe, most_actions, reward = make_observe(spec), spec.most_actions, contest_of(spec).reward

    def step(
        setup: Record, world: Record, stream: Record, columns: Array, marks: Array, worlds: int,
        job: Record, choose: Any, bot: Record, states: Array, tables: Array,
        orders: Array, slots: Array, seen: Array, masks: Array,
    ) -> bool:  # fmt: skip
        """False if an opponent's turn does not end."""
        actions = lanes.scratch(most_actions)
        for at in range(len(states)):
            state, table, action = states[at], tables[at], slots[at]
            is_new = orders[at] == _RESTART or (orders[at] == _STEP and table.is_over)
            is_due = orders[at] == _STEP and not is_new  # the agent's action is yet to be taken
            if is_due and action >= job.numbered:
                legal(setup, state, actions)
                action = actions[action - job.numbered]
            for _ in range(_MOST_EMPTY_GAMES):
                if is_new:
                    key = game_key(job.seed, job.next_game)
                    table.seat = job.next_game % job.players if job.seat == NOTHING else job.seat
                    job.next_game += 1
                    start(setup, state, key)
                    for seat in range(job.players):
                        restart(table.streams[seat], bot_key(key, seat))
                decisions = 0
                while state.player != NOBODY and (is_due or state.player != table.seat):
                    if not is_due:
                        if decisions == job.most_decisions:
                            return False
                        decisions += 1
                        action = choose(setup, state, bot, table.streams[state.player])
                    apply(setup, state, action)
                    is_due = False
                if not is_new or state.player != NOBODY:
                    break
            table.is_over = state.player == NOBODY
            table.reward = reward(state, job.players, table.seat) if table.is_over else 0.0
            observe(setup, state, world, stream, columns, marks, worlds, table.seat, seen[at])
            masks[at, 0] = table.is_over  # the next action is ignored, but a sampler needs one
            for place in range(0 if table.is_over else legal(setup, state, actions)):
                masks[at, slot_of(actions[place], place, job.numbered)] = 1
        return True

    return step


class GameVectorEnv(gymnasium.vector.VectorEnv):  # type: ignore[name-defined]
    def __init__(
        self, game: Game, envs: int, opponent: Any, players: int | None, seat: int | None
    ) -> None:
        spec, kernels, players = game.spec, game.kernels, game.new(players).players
        most = min(MOST_ENVS, _MOST_BYTES // spec.state.itemsize)
        self.game, self.num_envs = game, whole_number("The number of environments", envs, 1, most)
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self._opponent = bot = fast_bot(game, opponent)
        self._job, observer, slots = blank(_JOB), Observer(game, players), Slots.of(game, players)
        self._job.players, self._job.numbered = players, slots.numbered
        self._job.most_decisions = spec.most_decisions(game.setup(players))
        self._job.seat = NOTHING if seat is None else whole_number("The seat", seat, 0, players - 1)
        self._job.seed = np.random.default_rng().integers(LARGEST_SEED)

        spaces, batched = gymnasium.spaces, gymnasium.vector.utils.batch_space
        self.single_observation_space = spaces.Box(observer.lowest, observer.highest, dtype=Int)
        self.single_action_space = spaces.Discrete(slots.count)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self.action_space = batched(self.single_action_space, self.num_envs)

        self._tables, self._masks = blanks(_TABLE, self.num_envs), None
        chooser, states = bot.chooser(game).pointer, blanks(spec.state, self.num_envs)
        self._fixed = (
            game.setup(players),
            *observer.arguments(),
            self._job,
            chooser,
            kernels.new_bots([bot.settings], players)[0],
            states,
            self._tables,
        )
        types = *Observer.TYPES, _JOB, function_of(*kernels.chooser_arguments), kernels.bot
        arrays = (
            array_of(spec.state),
            array_of(_TABLE),
            array_of(np.int8),
            array_of(np.int64),
            array_of(Int, 2),
            array_of(np.int8, 2),
        )
        self._step = kernels.step("vector_step", make_step(spec), *types, *arrays)

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[Array, dict[str, Any]]:
        """A seed starts with game 0 of that seed. Without one, it goes on with the next games.

        `options={"reset_mask": booleans}` restarts only those games, and leaves the others.
        """
        restarts = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if restarts.shape != (self.num_envs,) or restarts.dtype != bool:
            raise InputError(f"A reset_mask is {self.num_envs} booleans, one for each environment.")
        if self._masks is None and not restarts.all():
            raise InputError("Call reset() without a reset_mask first.")
        if seed is not None:
            self._job.seed, self._job.next_game = whole_number("The seed", seed, 0, LARGEST_SEED), 0
            super().reset(seed=int(self._job.seed))
        orders = np.where(restarts, _RESTART, _LEAVE).astype(np.int8)
        return self._advance(orders, np.zeros(self.num_envs, np.int64))

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """An action that is masked raises IllegalMove, and no game moves."""
        masks, slots = self.action_masks(), np.asarray(actions)
        if slots.shape != (self.num_envs,) or slots.dtype.kind not in "iu":
            raise InputError(f"Give {self.num_envs} whole numbers, one for each environment.")
        within = slots.astype(np.int64).clip(0, masks.shape[1] - 1)
        allowed = (
            masks[np.arange(self.num_envs), within] & (within == slots) | self._tables["is_over"]
        )
        if not allowed.all():
            at = int(allowed.argmin())
            raise IllegalMove(f"Environment {at} cannot take action {slots[at]}: it is masked.")
        seen, info = self._advance(np.full(self.num_envs, _STEP, np.int8), within)
        ended = self._tables["is_over"].copy()
        return seen, self._tables["reward"].copy(), ended, np.zeros_like(ended), info

    def action_masks(self) -> Array:
        """For each environment, whether each action is legal."""
        if self._masks is None:
            raise InputError("Call reset() first.")
        return self._masks.view(bool)

    def _advance(self, orders: Array, slots: Array) -> tuple[Array, dict[str, Any]]:
        seen = np.zeros(self.observation_space.shape, Int)
        masks: Any = np.zeros((self.num_envs, self.single_action_space.n), np.int8)
        self._masks = None  # after an error the games are half stepped, and need a reset
        if not self._step(*self._fixed, orders, slots, seen, masks):
            raise endless_turn(self._opponent, int(self._job.most_decisions))
        self._masks = masks
        return seen, {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}
