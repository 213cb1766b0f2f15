"""A game with its rules and cards settled."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from codex_sim.engine.cards import CardSet
from codex_sim.engine.machine import Machine, machine_of
from codex_sim.engine.random import LARGEST_SEED, game_key
from codex_sim.engine.records import Record, blank
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.state import State
from codex_sim.errors import whole_number

MOST_GAMES = 10**12 - 1


@dataclass(frozen=True, repr=False)
class Game:
    """What `cs.load` returns. `new` starts a game of it."""

    spec: GameSpec
    rules: Any
    cards: CardSet
    notice: str = ""  # says so if the cards are stand-ins
    _setups: dict[int, Record] = field(default_factory=dict, compare=False, init=False)

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def machine(self) -> Machine:
        return machine_of(self.spec)

    def setup(self, players: int) -> Record:
        """The rules and cards as the kernels read them."""
        allowed = self.spec.players
        players = whole_number("The number of players", players, allowed[0], allowed[-1])
        if players not in self._setups:
            self._setups[players] = self.spec.build(self.rules, self.cards, players)
        return self._setups[players]

    def new(self, players: int = 2, seed: int = 0, game: int = 0) -> State:
        """The first decision of game number `game` of a run with this seed."""
        setup = self.setup(players)
        seed = whole_number("The seed", seed, 0, LARGEST_SEED)
        game = whole_number("The game number", game, 0, MOST_GAMES)
        record = blank(self.spec.state)
        self.machine.start(setup, record, game_key(seed, game))
        return State(self, int(players), record)

    def digest(self) -> str:
        """A hash of the rules and the cards."""
        stored = [self.rules.model_dump(mode="json"), self.cards.to_json()["tables"]]
        return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()

    def __repr__(self) -> str:
        changes = "".join(f"; {name}={value}" for name, value in self.rules.changes().items())
        return f"<{self.spec.title}: {self.cards.describe()}{changes}>"
