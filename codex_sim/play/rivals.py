"""The bots that a person can play against, and their replies."""

import sys
from typing import Any

import numpy as np

from codex_sim.batch.bots import Bot, BotError, as_bots, bot_names, seated
from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.batch.shards import ask_python
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game, State
from codex_sim.engine.random import STREAM, bot_key, game_key
from codex_sim.engine.records import Record, blank
from codex_sim.errors import InputError
from codex_sim.learning.keeping import is_plain_master
from codex_sim.studies.judge import Judge, is_full_master

_NUMBERS_A_MOVE = 1 << 32  # of a bot's stream, so that it needs no memory of earlier moves


class Rivals:
    """The game's own bots, and those that the command `named`. Each is known by its label."""

    def __init__(self, game: Game, named: list[Any], progress: bool) -> None:
        spec, self._game = game.spec, game
        # Plain `master` is left out of these, since it may have to be trained.
        usual = as_bots(spec, [name for name in bot_names(spec) if name != MASTER.name])
        ready = [name for name in named if not is_plain_master(name)]
        bots = as_bots(spec, ready) if ready else []
        self._bots = {bot.label: bot for bot in (*usual, *bots)}
        self.labels = list(dict.fromkeys([*bot_names(spec), *self._bots]))
        labels = (bot.label for bot in bots)
        self.named = [MASTER.name if is_plain_master(name) else next(labels) for name in named]

        self.master = Judge(game, None, progress)
        own_master = next(filter(is_full_master, bots), None)
        self.judge = Judge(game, own_master) if own_master else self.master
        self._seated: dict[tuple[str, ...], dict[int, tuple[Bot, Record]]] = {}  # by the seats

    def reply(self, saved: SavedGame, state: State) -> int:
        bot, record = self._in_seats(saved.seats)[state.player]
        stream = blank(STREAM)
        stream.key = bot_key(game_key(saved.seed, saved.number), state.player)
        stream.drawn = len(saved.actions) * _NUMBERS_A_MOVE
        if not bot.kind.is_python:
            return int(bot.chooser(self._game).call(state.setup, state.record, record, stream))
        generator = np.random.default_rng([int(stream.key) % 2**64, len(saved.actions)])
        try:
            return ask_python(bot, state, generator, f"In move {len(saved.actions)}")
        except BotError as error:  # its words may name the bot's cards
            print(error, file=sys.stderr)
            raise InputError(f"The bot {bot.label} failed. The terminal says why.") from error

    def check(self, seats: tuple[str, ...]) -> None:
        """Refuses bots that cannot play in these seats, and trains one that needs it."""
        self._in_seats(seats)

    def _in_seats(self, seats: tuple[str, ...]) -> dict[int, tuple[Bot, Record]]:
        if seats not in self._seated:
            labels = {seat: label for seat, label in enumerate(seats) if label != PERSON}
            bots = seated(self._bots.get(label) or self.master.bot for label in labels.values())
            for bot in bots:
                bot.check_suits(self._game)
            self._seated[seats] = {
                seat: (bot, self._game.kernels.new_bots([bot.settings], len(seats))[0])
                for seat, bot in zip(labels, bots, strict=True)
            }
        return self._seated[seats]
