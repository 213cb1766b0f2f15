"""A person's games against bots: which is in play, its moves, and hints."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from codex_sim.batch.bots import split_bots
from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game, State
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.errors import InputError, unknown, whole_number
from codex_sim.play.folder import GameFolder
from codex_sim.play.rivals import Rivals
from codex_sim.play.showing import Narrator, game_as_seen, game_in_a_line, own_moves
from codex_sim.reports import story, words
from codex_sim.reports.advice import MOST_DRAWN, drawn_advice
from codex_sim.studies.advice import advice_on

_HINT_SECONDS = 1.5


class StalePage(InputError):
    """The page showed an older position than the game's."""


class Table:
    """Hold `lock` around any call."""

    def __init__(
        self, game: Game, bots: Any, players: Any, seed: Any, folder: Path, progress: bool = False
    ) -> None:
        self.game, self.folder, self.lock = game, folder, threading.Lock()
        named = (split_bots(bots) if isinstance(bots, str) else bots) or []
        self._has_named_bots, self._has_named_count = bool(named), bool(players) or len(named) > 1
        named = named or [MASTER.name]
        usual = len(named) + 1 if len(named) > 1 else game.usual_players
        self._players = self._checked_count(players or usual)
        if len(named) not in (1, self._players - 1):
            raise InputError(
                f"You have {self._players - 1} rivals. Name a bot for each, or one for all."
            )
        self._seed = whole_number("The seed", seed, 0, LARGEST_SEED)
        self.rivals, self.files = Rivals(game, named, progress), GameFolder(folder)
        self._narrator = Narrator()

    def _checked_count(self, players: Any) -> int:
        allowed = self.game.spec.players
        count = whole_number("The number of players", players, allowed[0], allowed[-1])
        self.game.setup(count)
        return count

    def _usual_rivals(self, players: int) -> list[str]:
        return (self.rivals.named * players)[: players - 1]

    @contextmanager
    def opened(self) -> Iterator["Table"]:
        """Goes on with the latest game that suits the command, or else deals a new one."""
        with self.files.claimed():
            if name := next(self._to_go_on_with(), None):
                self.open(name)
            else:
                self.new_game(None, 0)
            yield self

    def _to_go_on_with(self) -> Iterator[str]:
        for age, name in enumerate(self.files.names):
            if not age and not self._has_our_settings(self.files.read(name)):
                raise InputError(
                    f"{self.folder} holds games with other settings. Choose another folder."
                )
            with suppress(InputError):  # the list of games says what is wrong with it
                saved = self._playable(name)
                rivals = [label for label in saved.seats if label != PERSON]
                has_other_bots = rivals != self._usual_rivals(len(saved.seats))
                if self._has_named_bots and has_other_bots:
                    continue
                if self._has_named_count and len(saved.seats) != self._players:
                    continue
                if not age or not saved.states()[-1].is_over:
                    yield name

    def _has_our_settings(self, saved: SavedGame) -> bool:
        stored = saved.game.name, saved.game.digest(), saved.seed, saved.seats.count(PERSON)
        return stored == (self.game.name, self.game.digest(), self._seed, 1)

    def _playable(self, name: object) -> SavedGame:
        saved = self.files.read(name)
        self._check_playable(saved)
        return replace(saved, game=self.game)

    def _check_playable(self, saved: SavedGame) -> None:
        if not self._has_our_settings(saved):
            raise InputError("It was played with other rules, other cards or another seed.")
        if missing := sorted(set(saved.seats) - {PERSON, *self.rivals.labels}):
            raise InputError(f"To go on with it, name {words.listed(missing)} with --bots.")

    def open(self, name: object) -> None:
        saved = self._playable(name)
        answered = self._with_replies(saved)
        self.files.resume(name)
        self.saved = saved
        self._keep(answered)

    def games(self) -> list[dict[str, Any]]:
        """For the list of games. A file that cannot be played says why."""
        listed = []
        for name in self.files.names:
            line = {"name": name, "title": name, "text": "", "can_open": True, "is_over": False}
            try:
                saved = self.files.read(name)
                line |= game_in_a_line(name, saved)
                self._check_playable(saved)
            except InputError as error:
                line |= {"text": f"{line['text']} {error}".strip(), "can_open": False}
            listed.append(line)
        return listed

    def _with_replies(self, saved: SavedGame) -> SavedGame:
        self.rivals.check(saved.seats)
        state = saved.states()[-1]
        while not state.is_over:
            if saved.seats[state.player] != PERSON:
                saved = saved.after(self.rivals.reply(saved, state))
            elif story.situation_of(state).is_formality:
                saved = saved.after(state.legal_codes()[-1])
            else:
                break
            state.apply(saved.actions[-1])
        return saved

    def _keep(self, saved: SavedGame, is_new: bool = False) -> None:
        """Let the bots reply, and only then change the file and the game."""
        saved = self._with_replies(saved)
        if is_new or saved.actions != self.saved.actions:
            self.files.save(saved, is_new)
        self.saved = saved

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

    def new_game(self, rival: Any, seat: Any, players: Any = None) -> None:
        """The last one stays in the folder."""
        if rival and rival not in self.rivals.labels:
            raise unknown("bot", rival, self.rivals.labels)
        count = self._checked_count(players or self._players)
        seats = [rival] * (count - 1) if rival else self._usual_rivals(count)
        seats.insert(whole_number("The seat", seat, 0, count - 1), PERSON)
        self.deal(tuple(seats))

    def deal(self, seats: tuple[str, ...]) -> None:
        number = self.files.next_number
        if hasattr(self, "saved"):  # its file may have been taken away
            number = max(number, self.saved.number + 1)
        self._keep(SavedGame(self.game, seats, self._seed, number), is_new=True)

    def hint(self) -> dict[str, Any]:
        state = self._imagined()
        ranked = advice_on(state, self.rivals.judge, _HINT_SECONDS, most_actions=MOST_DRAWN)
        return drawn_advice(state, ranked)

    def shown(self) -> dict[str, Any]:
        own = {"name": self.files.name_in_play, "must_train": self.rivals.master.must_train}
        return game_as_seen(self.saved, self._narrator) | own

    @property
    def choices(self) -> dict[str, Any]:
        """For a new game."""
        counts = self.game.spec.players
        return {
            "bots": self.rivals.labels,
            "rivals": self._usual_rivals(self._players),
            "counts": counts,
            "places": words.ORDINALS[: counts[-1]],
        }
