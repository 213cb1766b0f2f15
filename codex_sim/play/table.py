"""A person's games against bots: the moves, the bots' replies, hints and reviews."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from codex_sim.batch.bots import Bot, BotError, as_bots, bot_names, seated, split_bots
from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.batch.shards import ask_python
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game, State
from codex_sim.engine.random import LARGEST_SEED, STREAM, bot_key, game_key
from codex_sim.engine.records import Record, blank
from codex_sim.errors import InputError, unknown, whole_number
from codex_sim.learning.train import is_plain_master
from codex_sim.play.folder import GameFolder
from codex_sim.play.showing import MOST_ADVISED, advice_of, game_as_seen, own_moves
from codex_sim.reports.review import review_page
from codex_sim.studies.advice import advice_on
from codex_sim.studies.judge import Judge, is_full_master
from codex_sim.studies.review import reviewed

_HINT_SECONDS = 1.5
_NUMBERS_A_MOVE = 1 << 32  # of a bot's stream, so that it needs no memory of earlier moves


class StalePage(InputError):
    """The page showed an older position than the game's."""


class Table:
    """Hold `lock` around any call. The latest game of the folder is the one in play."""

    def __init__(
        self, game: Game, bots: Any, players: Any, seed: Any, folder: Path, progress: bool = False
    ) -> None:
        spec, self.game, self.folder, self.lock = game.spec, game, folder, threading.Lock()
        names = (split_bots(bots) if isinstance(bots, str) else bots) or [MASTER.name]
        players = whole_number(
            "The number of players", players or len(names) + 1, 2, spec.players[-1]
        )
        if len(names) not in (1, players - 1):
            raise InputError(f"You have {players - 1} rivals. Name a bot for each, or one for all.")
        game.setup(players)
        self._seed = whole_number("The seed", seed, 0, LARGEST_SEED)

        # Plain `master` is left out of these, since it may have to be trained.
        usual = as_bots(spec, [name for name in bot_names(spec) if name != MASTER.name])
        named = [name for name in names if not is_plain_master(name)]
        rivals = as_bots(spec, named) if named else []
        self._bots = {bot.label: bot for bot in (*usual, *rivals)}
        self._labels = list(dict.fromkeys([*bot_names(spec), *self._bots]))
        ready = (bot.label for bot in rivals)
        labels = [MASTER.name if is_plain_master(name) else next(ready) for name in names]
        self._rivals = (labels * players)[: players - 1]

        self._master = Judge(game, None, progress)
        own_master = next(filter(is_full_master, rivals), None)
        self.judge = Judge(game, own_master) if own_master else self._master
        self._files = GameFolder(folder)
        self._seated: dict[tuple[str, ...], dict[int, tuple[Bot, Record]]] = {}  # by the seats
        # For each finished game: how far its review is, or its page.
        self._reviews: dict[tuple[object, ...], float | str | InputError] = {}

    @contextmanager
    def opened(self) -> Iterator["Table"]:
        with self._files.claimed():
            if saved := self._files.resume():
                self._check_settings(saved)
            else:
                saved = SavedGame(self.game, (PERSON, *self._rivals), self._seed, 0)
                self._files.save(saved)
            self.saved = replace(saved, game=self.game)
            self._keep(self.saved)
            yield self

    def _check_settings(self, saved: SavedGame) -> None:
        stored = saved.game.name, saved.game.digest(), saved.seed, len(saved.seats)
        wanted = self.game.name, self.game.digest(), self._seed, len(self._rivals) + 1
        if stored != wanted or set(saved.seats) - set(self._labels) != {PERSON}:
            raise InputError(
                f"{self.folder} holds games with other settings. Choose another folder."
            )

    def _keep(self, saved: SavedGame, is_new: bool = False) -> None:
        """Let the bots reply, and only then change the file and the game."""
        state, rivals = saved.states()[-1], self._rivals_in(saved.seats)
        while not state.is_over and state.player in rivals:
            saved = saved.after(self._reply(*rivals[state.player], saved, state))
            state.apply(saved.actions[-1])
        if is_new or saved.actions != self.saved.actions:
            self._files.save(saved, is_new)
        self.saved = saved

    def _rivals_in(self, seats: tuple[str, ...]) -> dict[int, tuple[Bot, Record]]:
        """Each rival's bot and its record, by seat."""
        if seats not in self._seated:
            labels = {seat: label for seat, label in enumerate(seats) if label != PERSON}
            bots = seated(self._bots.get(label) or self._master.bot for label in labels.values())
            for bot in bots:
                bot.check_suits(self.game)
            self._seated[seats] = {
                seat: (bot, self.game.kernels.new_bots([bot.settings], len(seats))[0])
                for seat, bot in zip(labels, bots, strict=True)
            }
        return self._seated[seats]

    def _reply(self, bot: Bot, record: Record, saved: SavedGame, state: State) -> int:
        stream = blank(STREAM)
        stream.key = bot_key(game_key(saved.seed, saved.number), state.player)
        stream.drawn = len(saved.actions) * _NUMBERS_A_MOVE
        if not bot.kind.is_python:
            return int(bot.chooser(self.game).call(state.setup, state.record, record, stream))
        generator = np.random.default_rng([int(stream.key) % 2**64, len(saved.actions)])
        try:
            return ask_python(bot, state, generator, f"In move {len(saved.actions)}")
        except BotError as error:  # its words may name the bot's cards
            print(error, file=sys.stderr)
            raise InputError(f"The bot {bot.label} failed. The terminal says why.") from error

    def check(self, stamp: Any) -> None:
        if stamp != self.saved.stamp:
            raise StalePage(
                "The game has moved on since then, so nothing was done. Here it is now."
            )

    def _imagined(self) -> State:
        """The position with all that the person has not seen dealt again, so it holds no secret."""
        return self.saved.states()[-1].resampled(0)

    def move(self, action: Any) -> None:
        action = whole_number("The action", action, -(2**31), 2**31 - 1)
        self._keep(self.saved.after(self._imagined().checked(action)))

    def undo(self) -> None:
        if not (own := own_moves(self.saved, self.saved.states())):
            raise InputError("You have made no move to take back.")
        self._keep(replace(self.saved, actions=self.saved.actions[: own[-1]]))

    def new_game(self, rival: Any, seat: Any) -> None:
        """The last one stays in the folder."""
        if rival and rival not in self._labels:
            raise unknown("bot", rival, self._labels)
        seats = [rival] * len(self._rivals) if rival else [*self._rivals]
        seats.insert(whole_number("The seat", seat, 0, len(self._rivals)), PERSON)
        number = max(self._files.next_number, self.saved.number + 1)
        self._keep(SavedGame(self.game, tuple(seats), self._seed, number), is_new=True)

    def hint(self) -> dict[str, Any]:
        state = self._imagined()
        ranked = advice_on(state, self.judge, _HINT_SECONDS, most_actions=MOST_ADVISED)
        return advice_of(state, ranked)

    def review(self) -> float | str:
        """Its page, or how much is done of it. The first call starts it."""
        saved = self.saved
        if not saved.states()[-1].is_over:
            raise InputError("A review shows every card, so it waits for the end of the game.")
        key = saved.seats, saved.number, saved.actions

        def work() -> None:
            try:
                frame = reviewed(
                    saved, self.judge, progress=lambda done: self._reviews.update({key: done})
                )
                self._reviews[key] = review_page(saved, frame).html()
            except Exception as error:
                self._reviews[key] = InputError(f"The review failed: {error}")

        if key not in self._reviews:
            self._reviews[key] = 0.0
            threading.Thread(target=work, daemon=True).start()
        if isinstance(found := self._reviews[key], InputError):
            raise found
        return found

    def shown(self) -> dict[str, Any]:
        return {**game_as_seen(self.saved), "must_train": self._master.must_train}

    @property
    def choices(self) -> dict[str, Any]:
        """For a new game."""
        return {"bots": self._labels, "rivals": self._rivals, "seats": range(len(self._rivals) + 1)}
