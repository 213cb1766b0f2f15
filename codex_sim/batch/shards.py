"""Playing one shard: a range of games in, a Parquet file's bytes for each table out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from codex_sim.batch import parquet
from codex_sim.batch.bots import Bot, BotError, as_bot
from codex_sim.batch.own_files import FAILURES
from codex_sim.batch.plan import Plan
from codex_sim.engine.bots import MASTER
from codex_sim.engine.columns import row_type
from codex_sim.engine.game import State
from codex_sim.engine.kernels import ACTIONS, LUCK
from codex_sim.engine.play import JOB, contest_of
from codex_sim.engine.random import STREAM, bot_key, game_key, restart
from codex_sim.engine.records import Array, Int, Record, blank, blanks
from codex_sim.errors import IllegalMove, RulebookError, summary
from codex_sim.jit.faults import KernelError

_MOST_GAMES = 65_536
_MOST_GAMES_IN_DETAIL = 4096
_MOST_MICROSECONDS = 10_000_000  # so that little is lost when a run is stopped
_MOST_BYTES = 100_000_000  # of a shard's rows, were every game as long as its rules allow
_UNUSUAL = 2  # times as long as usual, for each player, where the rules' own limit says little
_ROOM = 1 << 17  # actions or detail rows that one kernel call may fill


@dataclass(frozen=True)
class Shard:
    games: range
    files: dict[str, bytes]


def split(plan: Plan, missing: list[range], workers: int) -> Iterator[range]:
    """Shards for the missing games. Their sizes never change a game."""
    most = _MOST_GAMES_IN_DETAIL if plan.details else _MOST_GAMES
    most = min(most, max(1, int(_MOST_MICROSECONDS / plan.microseconds)))
    kernels, setup = plan.game.kernels, plan.game.setup(plan.players)
    rows = {"games": 1, "players": plan.players}
    rows |= {name: kernels.details[name].most_rows(setup) for name in plan.details}
    decisions = longest = plan.game.spec.most_decisions(setup)
    if usual := plan.game.spec.usual_decisions:
        decisions = min(_UNUSUAL * usual * plan.players, longest)
        rows |= {name: rows[name] * decisions // longest for name in plan.details}
    size = sum(count * kernels.rows[name].itemsize for name, count in rows.items())
    if plan.needs_actions:
        size += decisions * Int().itemsize
    most = min(most, max(1, _MOST_BYTES // size))
    for gap in missing:
        count = -(-len(gap) // (most * workers)) * workers  # the workers then finish together
        step = -(-len(gap) // count)
        for first in range(gap.start, gap.stop, step):
            yield range(first, min(first + step, gap.stop))


class ShardJob:
    """One shard being played. Another thread may read `played` and call `cancel`."""

    def __init__(self, plan: Plan, games: range) -> None:
        self.plan, self.games, self.kernels = plan, games, plan.game.kernels
        self.setup = plan.game.setup(plan.players)
        self._state = blank(plan.game.spec.state)
        self._bots = self.kernels.new_bots([bot.settings for bot in plan.bots], plan.players)
        self._streams = blanks(STREAM, plan.players)
        self._job = self._new_job()
        self._lengths = np.empty(len(games), Int)  # the decisions of each

    @property
    def played(self) -> int:
        return int(self._job["next_game"]) - self.games.start

    def cancel(self) -> None:
        self._bots["cancelled"] = True

    def run(self) -> Shard | None:
        """The shard, or None if it was cancelled."""
        games, players, actions = self.results()
        if self._bots[0]["cancelled"]:
            return None
        details = {name: list(self.trace(name, actions)) for name in self.plan.details}
        tables = {"games": [games], "players": [players], **details}
        if self.plan.stores_actions:
            rows = parquet.empty(len(actions), row_type(parquet.ACTION_COLUMNS))
            rows["game"], rows["action"] = np.repeat(games["game"], self._lengths), actions
            tables[ACTIONS] = [rows]
        files = {name: parquet.encode(self.plan, name, pieces) for name, pieces in tables.items()}
        return Shard(self.games, files)

    def results(self) -> tuple[Array, Array, Array]:
        """The rows of `games` and `players`, and the actions if the plan has use for them."""
        seats, rows = self.plan.players, self.kernels.rows
        make = np.zeros if self.kernels.code else parquet.empty  # a user may leave a column unset
        games = make(len(self.games), rows["games"])
        players = make(len(self.games) * seats, rows["players"])
        actions = [np.empty(0, Int)]
        while (done := self.played) < len(self.games) and not self._bots[0]["cancelled"]:
            try:
                actions.append(self._play(games[done:], players[done * seats :]))
            except KernelError as error:
                raise KernelError(f"{self._where()}, a kernel raised {error}") from error
            except RulebookError as error:
                raise RulebookError(f"{self._where()}, {error}") from None
        return games, players, np.concatenate(actions)

    def _play(self, games: Array, players: Array) -> Array:
        """Play some more games into the first of these rows, and return their actions."""
        if self.plan.has_python:
            return self._play_one_in_python(games, players)
        choosers = [bot.chooser(self.plan.game).pointer for bot in self.plan.bots]
        room = contest_of(self.plan.game.spec).seats
        actions = np.empty(_ROOM + self._job.most_decisions, Int)
        try:
            kept = self.kernels.play(
                *(self.setup, self._state, self._job),
                tuple((choosers * room)[:room]),
                *(self._bots, self._streams, games, players, actions),
                self._lengths[self.played :],
            )
        except Exception as error:
            if self.kernels.code or not self.plan.bots[self._state.player].kind.is_own:
                raise
            cause = str(error) if isinstance(error, KernelError) else summary(error)
            bot = self.plan.bots[self._state.player]
            raise _bot_error(bot, self._where(), f"raised {cause}") from error
        return actions[:kept].copy()

    def _play_one_in_python(self, games: Array, players: Array) -> Array:
        plan, number = self.plan, int(self._job.next_game)
        state = plan.game.new(plan.players, plan.seed, number)
        keys = [bot_key(game_key(plan.seed, number), seat) for seat in range(plan.players)]
        generators = [np.random.default_rng(key % 2**64) for key in keys]
        for stream, key in zip(self._streams, keys, strict=True):
            restart(stream, key)
        actions = []
        while not state.is_over and not self._bots[0]["cancelled"]:
            seat = state.player
            if (bot := plan.bots[seat]).kind.is_python:
                actions.append(ask_python(bot, state, generators[seat], self._where()))
            else:
                choose = bot.chooser(plan.game).call
                actions.append(
                    choose(self.setup, state.record, self._bots[seat], self._streams[seat])
                )
            self.kernels.apply(self.setup, state.record, actions[-1])
        if state.is_over:
            self.kernels.record(self.setup, state.record, number, plan.players, games, players)
            self._lengths[self.played] = len(actions)
            self._job.next_game += 1
        return np.array(actions, Int)

    def _where(self) -> str:
        return f"In game {self._job.next_game} of seed {self.plan.seed}"

    def trace(self, table: str, actions: Array) -> Iterator[Array]:
        """The rows of a detail table, from the actions of all these games."""
        job, most = self._new_job(), self.kernels.details[table].most_rows(self.setup)
        settings = as_bot(self.plan.game.spec, MASTER.name).settings if table == LUCK else {}
        judge = self.kernels.new_bots([settings], self.plan.players)[0]
        while job.next_game < job.stop_game:
            rows = np.zeros(_ROOM + most, self.kernels.rows[table])
            trace = self.kernels.trace(table)
            read, written = trace(self.setup, self._state, judge, job, actions, rows, most)
            actions = actions[read:]
            yield rows[:written]

    def _new_job(self) -> Record:
        job = blank(JOB)
        job.seed, job.players = self.plan.seed, self.plan.players
        job.next_game, job.stop_game = self.games.start, self.games.stop
        for seat, bot in enumerate(self.plan.bots):  # one network fits the cache better than two
            job.records[seat] = self.plan.bots.index(bot) if bot.kind.has_network else seat
        job.keeps_actions = self.plan.needs_actions
        job.most_decisions = self.plan.game.spec.most_decisions(self.setup)
        return job


def ask_python(bot: Bot, state: State, generator: np.random.Generator, where: str) -> int:
    view, actions = state.view(), state.legal_actions()
    try:
        answer = bot.own.choose(view, actions, generator)
    except FAILURES as error:
        raise _bot_error(bot, where, f"raised {summary(error)}") from error
    try:
        return state.checked(answer)
    except IllegalMove as error:
        raise _bot_error(bot, where, f"chose an illegal action. {error}") from None


def _bot_error(bot: Bot, where: str, what: str) -> BotError:
    return BotError(f"{where}, the bot {bot.label} {what}")


def compile_kernels(plan: Plan) -> None:
    """Compile on the caller's thread, where Ctrl-C is heard and before any clock starts."""
    kernels = plan.game.kernels
    for bot in plan.bots:
        if not bot.kind.is_python:
            bot.chooser(plan.game)
    if not plan.has_python:
        _ = kernels.play
    for table in plan.details:
        kernels.trace(table)
