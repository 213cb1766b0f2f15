"""Finding which pieces of a state a seat's view shows, by changing them and looking again."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from codex_sim.engine.game import Game, State
from codex_sim.engine.random import STREAM, derive, restart
from codex_sim.engine.records import Array, blank, from_bytes
from codex_sim.environment.pieces import cut, read, written
from codex_sim.vetting.samples import random_states

_GAMES, _MOST_SAMPLES, _FEWEST_SAMPLES, _SAMPLE_BYTES = 100, 400, 40, 2_000_000
_UNVARIED_SAMPLES = 20  # in which the pieces that never varied are changed
WORLDS = 32  # a piece that so many deals of the unseen cards agree on is taken as known


class Probe:
    """Some positions of random games, to experiment on. Sets of pieces are arrays of booleans."""

    def __init__(self, game: Game, players: int) -> None:
        self.game, self.players = game, players
        self.samples = self._sampled_words()
        self.pieces = cut(game.spec.state, self.samples, self._is_in_a_view)
        self.values = read(self.pieces, self.samples)
        self.varies = (self.values != self.values[0]).any(axis=0)

    def shown_to_each_seat(self) -> Array:
        """The pieces that its view reads, or will read once a game gets further than these."""
        shown = np.array([self._read_by(seat) for seat in range(self.players)])
        # The end of a list that no sample filled is shown to those who see its beginning.
        is_in_use = self.varies | shown.any(axis=0)
        last_in_use: dict[int, int] = {}
        for at, field in enumerate(self.pieces["field"].tolist()):
            if is_in_use[at]:
                last_in_use[field] = at
            elif field in last_in_use:
                shown[:, at] = shown[:, last_in_use[field]]
        return shown

    def _read_by(self, seat: int) -> Array:
        shown, chance = np.zeros(len(self.pieces), bool), np.random.default_rng(0)
        for words in self.samples:
            others = self.values[chance.integers(len(self.values))]
            shown |= self._noticed(words, seat, self.varies & ~shown, others)

        unvaried, usual = ~self.varies, self.values[0]
        unusual = np.where(unvaried, usual ^ 1, 0)
        for words in self.samples[:_UNVARIED_SAMPLES]:
            shown |= self._noticed(words, seat, unvaried & ~shown, unusual)
            # One may be read only once another has changed, as a list is once it has a length.
            later = written(self.pieces[unvaried], words, unusual[unvaried])
            shown |= self._noticed(later, seat, unvaried & ~shown, usual)
        return shown

    def secrets_from(self, seat: int, shown: Array) -> tuple[dict[int, Array], Array]:
        """The values that each piece takes while unseen, and where the view tells those apart.

        It does so for a card that is turned face up, but never for the rival who holds one.
        """
        taken: dict[int, set[int]] = {}
        agreed = []
        for words in self.samples:
            worlds = read(self.pieces[shown], self._worlds(words, seat))
            differs = (worlds != worlds[0]).any(axis=0)
            for at, values in zip(np.flatnonzero(shown)[differs], worlds.T[differs], strict=True):
                taken.setdefault(int(at), set()).update(values.tolist())
            agreed.append(set(np.flatnonzero(shown)[~differs].tolist()))

        told_apart, chance = np.zeros(len(self.pieces), bool), Random(0)
        for words, values, known in zip(self.samples, self.values, agreed, strict=True):
            others = values.copy()
            for at in known & taken.keys():
                if values[at] in taken[at]:
                    others[at] = chance.choice(sorted(taken[at] - {values[at]}))
            told_apart |= self._noticed(words, seat, ~told_apart, others)
        return {at: np.array(sorted(values)) for at, values in taken.items()}, told_apart

    def _sampled_words(self) -> Array:
        """A row for each position. Every decision of the random games has the same chance."""
        affordable = _SAMPLE_BYTES // self.game.spec.state.itemsize
        room = min(max(affordable, _FEWEST_SAMPLES), _MOST_SAMPLES)
        kept: list[bytes] = []
        chance = Random(0)
        for count, state in enumerate(random_states(self.game, self.players, _GAMES), 1):
            if count <= room:
                kept.append(state.record.tobytes())
            elif (place := chance.randrange(count)) < room:
                kept[place] = state.record.tobytes()
        kept = kept or [self.game.new(self.players).record.tobytes()]
        return np.frombuffer(b"".join(kept), np.uint32).reshape(len(kept), -1)

    def _state(self, words: Array) -> State:
        return State(self.game, self.players, from_bytes(self.game.spec.state, words.tobytes()))

    def _worlds(self, words: Array, seat: int) -> Array:
        state, stream, worlds = self._state(words), blank(STREAM), []
        restart(stream, derive(int(words.sum()), seat))
        for _ in range(WORLDS):
            self.game.kernels.resample(state.setup, state.record, seat, stream)
            worlds.append(state.record.tobytes())
        return np.frombuffer(b"".join(worlds), np.uint32).reshape(WORLDS, -1)

    def _is_in_a_view(self, row: int, value: int) -> bool:
        state = self._state(self.samples[row])
        return any(value in _numbers_in(state.view(seat)) for seat in range(self.players))

    def _view(self, words: Array, seat: int) -> Any:
        try:
            return self._state(words).view(seat)
        except Exception:  # the view finds no sense in a value that we made up
            return None

    def _noticed(self, words: Array, seat: int, tried: Array, values: Array) -> Array:
        """Which of the `tried` pieces change the view when they get these values.

        Many are changed at once, and only a group that is noticed is halved.
        """
        noticed = np.zeros(len(self.pieces), bool)
        groups = [np.flatnonzero(tried & (values != read(self.pieces, words)))]
        if not len(groups[0]) or (before := self._view(words, seat)) is None:
            return noticed
        while groups:
            group = groups.pop()
            if self._view(written(self.pieces[group], words, values[group]), seat) == before:
                continue
            if len(group) == 1:
                noticed[group] = True
            else:
                groups += np.array_split(group, 2)
        return noticed


def _numbers_in(value: Any) -> Iterator[int]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _numbers_in(item)
    elif isinstance(value, int):
        yield value
