"""One game with a person in a seat, kept in a file after each move."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from codex_sim.batch.plan import code_of
from codex_sim.engine.game import Game, State
from codex_sim.engine.registry import stored_kernels
from codex_sim.errors import IllegalMove, InputError
from codex_sim.files import read_json, write_json

PERSON = "you"  # in place of a bot's name
_LARGEST_FILE = 20_000_000


@dataclass(frozen=True)
class SavedGame:
    game: Game
    seats: tuple[str, ...]  # who plays each
    seed: int
    number: int  # the deal is that of this game of a run
    actions: tuple[int, ...] = ()

    def states(self) -> list[State]:
        """From the deal to the latest move."""
        states = [self.game.new(len(self.seats), self.seed, self.number)]
        for action in self.actions:
            states.append(states[-1].clone())
            states[-1].apply(action)
        return states

    def after(self, *actions: int) -> "SavedGame":
        return replace(self, actions=(*self.actions, *map(int, actions)))

    @cached_property
    def stamp(self) -> str:
        """It differs after each of the person's moves, so that a stale click is noticed."""
        known = self.seats, self.number, self._own_actions()
        return hashlib.sha256(repr(known).encode()).hexdigest()[:12]

    def _own_actions(self) -> list[int]:
        """A rival's, and even their number, may give a secret away."""
        moves = zip(self.states(), self.actions, strict=False)
        return [action for state, action in moves if self.seats[state.player] == PERSON]

    def write(self, path: Path) -> None:
        played = {
            "seats": self.seats,
            "seed": self.seed,
            "number": self.number,
            "actions": self.actions,
        }
        write_json(
            path,
            {
                "game": self.game.name,
                **_version(self.game, len(self.seats)),
                **played,
                **self.game.to_json(),
            },
        )

    @classmethod
    def read(cls, path: Path) -> "SavedGame":
        with read_json(path, "a saved game", _LARGEST_FILE) as stored:
            game, seats = (
                Game.from_json(stored_kernels(stored), stored),
                tuple(map(str, stored["seats"])),
            )
            if any(stored[name] != value for name, value in _version(game, len(seats)).items()):
                raise InputError(f"{path} was played before the code of {game.name} changed.")
            saved = cls(game, seats, stored["seed"], stored["number"]).after(*stored["actions"])
            try:
                saved.states()
            except IllegalMove as error:
                raise ValueError(error) from None
            return saved


def _version(game: Game, players: int) -> dict[str, object]:
    return {"logic_version": game.spec.logic_version, "code": code_of(game, players)}
