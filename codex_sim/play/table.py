"""A person's games against bots: the moves, the bots' replies, and what the page may be told."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from codex_sim.batch import store
from codex_sim.batch.bots import (
    PYTHON,
    Bot,
    as_bot,
    as_bots,
    bot_names,
    seated,
    strongest_bot,
)
from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.batch.shards import ask_python
from codex_sim.engine.game import Game, State
from codex_sim.engine.random import LARGEST_SEED, STREAM, bot_key, game_key
from codex_sim.engine.records import blank
from codex_sim.engine.weights import MASTER
from codex_sim.errors import InputError, unknown, whole_number
from codex_sim.report import advice, story
from codex_sim.report.page import render
from codex_sim.report.review import review_page
from codex_sim.studies.advice import Adviser
from codex_sim.studies.review import reviewed

_HINT_SECONDS, _HINT_ACTIONS = 1.5, 5
_NUMBERS_A_MOVE = 1 << 32  # of a bot's stream, so that it needs no memory of earlier moves


class StalePage(InputError):
    """The page showed an older position than the game's."""


class Table:
    """Hold `lock` around any call. The latest game of the folder is the one in play."""

    def __init__(self, game: Game, bots: Any, players: Any, seed: Any, folder: Path) -> None:
        spec, self.game, self.folder, self.lock = game.spec, game, folder, threading.Lock()
        rivals = as_bots(spec, bots or strongest_bot(spec))
        players = whole_number(
            "The number of players", players or len(rivals) + 1, 2, spec.players[-1]
        )
        if len(rivals) not in (1, players - 1):
            raise InputError(f"You have {players - 1} rivals. Name a bot for each, or one for all.")
        game.setup(players)
        self._seed = whole_number("The seed", seed, 0, LARGEST_SEED)
        self._rivals = [bot.label for bot in (rivals * players)[: players - 1]]
        names = (name for name in bot_names(spec) if name != MASTER or spec.learning.weights)
        self._bots = {bot.label: bot for bot in (*(as_bot(spec, name) for name in names), *rivals)}
        self._judge = next(
            (bot for bot in rivals if bot.kind == MASTER and not bot.settings["barred"]), None
        )
        self._seated: dict[tuple[int, str], tuple[Bot, Any]] = {}
        self._reviews: dict[
            str, float | str | InputError
        ] = {}  # by stamp: how far it is, or its page

    @contextmanager
    def opened(self) -> Iterator["Table"]:
        with store.claimed(self.folder, self._path(0).name):
            number = 0
            while self._path(number + 1).exists():
                number += 1
            if self._path(number).exists():
                self._resume(self._path(number))
            else:
                self._keep(SavedGame(self.game, (PERSON, *self._rivals), self._seed, 0))
            self.adviser = Adviser(self.game, len(self.saved.seats), self._judge)
            yield self

    def _resume(self, path: Path) -> None:
        saved = SavedGame.read(path)
        settings = [(each.game.name, each.game.digest()) for each in (saved, self)]
        is_same = settings[0] == settings[1] and (saved.seed, len(saved.seats)) == (
            self._seed,
            len(self._rivals) + 1,
        )
        if not is_same or set(saved.seats) - set(self._bots) != {PERSON}:
            raise InputError(
                f"{self.folder} holds games with other settings. Choose another folder."
            )
        self._keep(replace(saved, game=self.game))

    def _path(self, number: int) -> Path:
        return self.folder / f"game-{number}.json"

    @property
    def seat(self) -> int:
        return self.saved.seats.index(PERSON)

    def _keep(self, saved: SavedGame) -> None:
        """Let the bots reply, and only then change the file and the game."""
        state = saved.states()[-1]
        while not state.is_over and saved.seats[state.player] != PERSON:
            saved = saved.after(self._reply(saved, state))
            state.apply(saved.actions[-1])
        saved.write(self._path(saved.number))
        self.saved = saved

    def _reply(self, saved: SavedGame, state: State) -> int:
        who = state.player, saved.seats[state.player]
        if who not in self._seated:
            (bot,) = seated([self._bots[who[1]]])
            self._seated[who] = bot, self.game.kernels.new_bots([bot.settings], state.players)[0]
        (bot, record), stream = self._seated[who], blank(STREAM)
        stream.key = bot_key(game_key(saved.seed, saved.number), state.player)
        stream.drawn = len(saved.actions) * _NUMBERS_A_MOVE
        if bot.kind != PYTHON:
            return int(bot.chooser(self.game).call(state.setup, state.record, record, stream))
        generator = np.random.default_rng([int(stream.key) % 2**64, len(saved.actions)])
        return ask_python(bot, state, generator, f"In move {len(saved.actions)}")

    def check(self, stamp: Any) -> None:
        if stamp != self.saved.stamp:
            raise StalePage(
                "The game has moved on since then, so nothing was done. Here it is now."
            )

    def move(self, action: Any) -> None:
        action = whole_number("The action", action, -(2**31), 2**31 - 1)
        self._keep(self.saved.after(self.saved.states()[-1].checked(action)))

    def _own_moves(self, states: list[State]) -> list[int]:
        return [move for move, state in enumerate(states[:-1]) if state.player == self.seat]

    def undo(self) -> None:
        if not (own := self._own_moves(self.saved.states())):
            raise InputError("You have made no move to take back.")
        self._keep(replace(self.saved, actions=self.saved.actions[: own[-1]]))

    def new_game(self, rival: Any, seat: Any) -> None:
        """The last one stays in the folder."""
        if rival and str(rival) not in self._bots:
            raise unknown("bot", rival, self._bots)
        seats = [rival] * len(self._rivals) if rival else [*self._rivals]
        seats.insert(whole_number("The seat", seat, 0, len(self._rivals)), PERSON)
        self._keep(SavedGame(self.game, tuple(seats), self._seed, self.saved.number + 1))

    def hint(self) -> dict[str, Any]:
        if (state := self.saved.states()[-1]).is_over:
            raise InputError("The game is over.")
        actions = self.adviser.shortlist(state, _HINT_ACTIONS)
        ranked = self.adviser.rank(
            lambda _: state, actions, self.adviser.rollouts_in(_HINT_SECONDS), 0
        )
        return {"action": int(ranked["action"][0]), **advice_of(state, ranked)}

    def review(self) -> float | str:
        """Its page, or how much is done of it. The first call starts it."""
        saved = self.saved
        if not saved.states()[-1].is_over:
            raise InputError("A review shows every card, so it waits for the end of the game.")

        def work(stamp: str) -> None:
            try:
                frame = reviewed(
                    saved,
                    bot=self._judge,
                    progress=lambda done: self._reviews.update({stamp: done}),
                )
                self._reviews[stamp] = review_page(saved, frame).html()
            except Exception as error:
                self._reviews[stamp] = InputError(f"The review failed: {error}")

        if (stamp := saved.stamp) not in self._reviews:
            self._reviews[stamp] = 0.0
            threading.Thread(target=work, args=[stamp], daemon=True).start()
        if isinstance(found := self._reviews[stamp], InputError):
            raise found
        return found

    def shown(self) -> dict[str, Any]:
        """All that the page gets, which is only what the person may see."""
        saved, states = self.saved, self.saved.states()
        state, own = states[-1], self._own_moves(states)
        moves = range(own[-1] if own else 0, len(saved.actions))
        told = [
            story.step_in_words(states[m], saved.actions[m], states[m + 1], self.seat)
            for m in moves
        ]
        panels = state.seen_by(self.seat)
        if state.is_over:
            panels.insert(0, ("Final scoring", story.final_table(state, saved.seats)))
        return {
            "stamp": saved.stamp,
            "status": story.result(state, saved.seats)
            if state.is_over
            else f"Round {state.rounds + 1}: your turn.",
            "scores": [
                f"Seat {seat} ({name}): {score}"
                for seat, (name, score) in enumerate(zip(saved.seats, state.scores, strict=True))
            ],
            "told": told,
            "panels": panels_of(panels),
            "actions": [(code, story.in_words(state, code)) for code in state.legal_codes()],
            "is_over": state.is_over,
            "can_undo": bool(own),
        }

    @property
    def choices(self) -> dict[str, Any]:
        """For a new game."""
        return {
            "bots": list(self._bots),
            "rivals": self._rivals,
            "seats": range(len(self._rivals) + 1),
        }


def panels_of(panels: Any) -> list[dict[str, str]]:
    return [{"title": title, "picture": str(picture)} for title, picture in panels]


def advice_of(state: State, ranked: Any) -> dict[str, str]:
    worded = advice.worded(state, ranked)
    table = render(
        "table.html", heads=advice.HEADS, rows=advice.advice_rows(worded.head(_HINT_ACTIONS))
    )
    return {
        "text": f"{advice.advice_sentence(worded)} {ranked.attrs.get('caveat', '')}",
        "table": str(table),
    }
