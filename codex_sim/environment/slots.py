"""The action space that every game has. It holds each action, however rarely that comes up."""

from dataclasses import dataclass
from typing import Self

from codex_sim.engine.game import Game, State
from codex_sim.jit import kernel
from codex_sim.vetting.samples import random_states

_MOST_NUMBERED = 2048
_SAMPLED_GAMES = 30


@kernel
def slot_of(action: int, place: int, numbered: int) -> int:
    """`place` is the action's index in the list of legal ones."""
    return action if 0 <= action < numbered else numbered + place


@dataclass(frozen=True)
class Slots:
    """An action below `numbered` is its own slot. Then come the places of the legal list."""

    numbered: int
    count: int

    @classmethod
    def of(cls, game: Game, players: int) -> Self:
        """A game whose usual actions are large numbers has no use for numbered slots."""
        if game.kernels.rulebook:  # whose actions are places in the list already
            return cls(0, game.spec.most_actions)
        states = random_states(game, players, _SAMPLED_GAMES)
        is_small = all(0 <= code < _MOST_NUMBERED for s in states for code in s.legal_codes())
        numbered = _MOST_NUMBERED if is_small else 0
        return cls(numbered, numbered + game.spec.most_actions)

    def legal(self, state: State) -> dict[int, int]:
        """The action that each legal slot stands for."""
        codes = enumerate(state.legal_codes())
        return {slot_of(code, place, self.numbered): code for place, code in codes}
