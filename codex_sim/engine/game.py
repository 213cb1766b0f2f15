"""A game with its rules and cards settled, and one play of it, stepped from Python."""

import functools
import hashlib
import json
import operator
import zlib
from dataclasses import dataclass, field
from html import escape
from typing import Any, Self

import numpy as np

from codex_sim.engine import registry
from codex_sim.engine.cards import CardSet
from codex_sim.engine.fractions import refusing_fractions
from codex_sim.engine.kernels import Kernels
from codex_sim.engine.parts import Panel
from codex_sim.engine.play import contest_of
from codex_sim.engine.random import LARGEST_SEED, STREAM, derive, game_key, restart
from codex_sim.engine.records import NOBODY, Int, Record, blank, from_bytes
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.views import view_as_html
from codex_sim.errors import IllegalMove, InputError, nearest, unknown, whole_number

MOST_GAMES = 10**12 - 1


@dataclass(frozen=True, repr=False)
class Game:
    """What `cs.load` returns: `rules` holds the parameters, `cards` the tables, `new` deals."""

    kernels: Kernels
    rules: Any
    cards: CardSet
    notice: str = ""  # says so if the cards are stand-ins
    _setups: dict[int, Record] = field(default_factory=dict, compare=False, init=False)

    @property
    def spec(self) -> GameSpec:
        """What the game's author supplied."""
        return self.kernels.spec

    @property
    def name(self) -> str:
        """The name that commands know it by."""
        return self.spec.name

    @property
    def version(self) -> str:
        """A short hash of a user's code, the rules and the cards."""
        return hashlib.sha256(f"{self.kernels.code}{self.digest()}".encode()).hexdigest()[:12]

    @property
    def usual_players(self) -> int:
        """Two, if two can play, or else the fewest."""
        return 2 if 2 in self.spec.players else self.spec.players[0]

    @property
    def aim(self) -> str:
        """Whether the "highest" score wins, or the "lowest", or each plays for their "score"."""
        return contest_of(self.spec).aim

    def sides(self, players: int) -> tuple[int, ...] | None:
        """Each seat's team, as the first seat of it; None if the teams change from game to game."""
        sides = contest_of(self.spec).sides
        return sides(self.setup(players)) if sides else tuple(range(players))

    def is_one_team(self, players: int) -> bool:
        return self.sides(players) == (0,) * players

    def plays_for_points(self, players: int) -> bool:
        """As one team does too, if it cannot lose."""
        cannot_lose = self.is_one_team(players) and not contest_of(self.spec).may_all_lose
        return self.aim == "score" or cannot_lose

    def setup(self, players: int) -> Record:
        """The rules and cards as the kernels read them."""
        allowed = self.spec.players
        players = whole_number("The number of players", players, allowed[0], allowed[-1])
        if players not in self._setups:
            self._setups[players] = self._build(players)
        return self._setups[players]

    def _build(self, players: int) -> Record:
        if not self.kernels.code or self.kernels.rulebook:
            return self.spec.build(self.rules, self.cards, players)
        with refusing_fractions():
            setup = self.spec.build(self.rules, self.cards, players)
        if not isinstance(setup, np.void) or setup.dtype != self.spec.setup:
            raise InputError(f"build of {self.name} must return a kit.blank of the game's setup.")
        return from_bytes(self.spec.setup, setup.tobytes())

    def new(self, players: int | None = None, seed: int = 0, game: int = 0) -> "State":
        """The first decision of game number `game` of a run with this seed."""
        players = self.usual_players if players is None else players
        setup = self.setup(players)
        seed = whole_number("The seed", seed, 0, LARGEST_SEED)
        game = whole_number("The game number", game, 0, MOST_GAMES)
        record = blank(self.spec.state)
        self.kernels.start(setup, record, game_key(seed, game))
        return State(self, int(players), record)

    def digest(self) -> str:
        """A hash of the rules and the cards."""
        stored = [self.rules.model_dump(mode="json"), self.cards.to_json()["tables"]]
        return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()

    def to_json(self) -> dict[str, Any]:
        """The rules and the cards as plain data."""
        rules = self.rules.model_dump(mode="json")
        stored = {"rules": rules, "notice": self.notice, "cards": self.cards.to_json()}
        return stored | ({"rulebook": self.kernels.rulebook} if self.kernels.rulebook else {})

    @classmethod
    def from_json(cls, kernels: Kernels, stored: dict[str, Any]) -> Self:
        """The game that `to_json` described."""
        rules = kernels.spec.rules.model_validate(stored["rules"])
        cards = CardSet.from_json(kernels.spec.cards.card_tables, stored["cards"])
        return cls(kernels, rules, cards, stored["notice"])

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (registry.pack(self.kernels), self.to_json())

    def __repr__(self) -> str:
        changes = "".join(f"; {name}={value}" for name, value in self.rules.changes().items())
        return f"<{self.spec.title}: {self.cards.describe()}{changes}>"


def _unpacked(packed: Any, stored: dict[str, Any]) -> Game:
    return Game.from_json(registry.unpack(*packed), stored)


def _restored(game: Game, players: int, data: bytes) -> "State":
    return State(game, players, from_bytes(game.spec.state, zlib.decompress(data)))


@functools.cache
def _default_record(kernels: Kernels, bot: str) -> Record:
    if bot not in kernels.spec.bots:
        raise unknown("bot", bot, kernels.spec.bots)
    own = kernels.spec.bots[bot]
    return kernels.new_bots([own.settings(own.options())], 0)[0]


class Action(int):
    """An integer that packs a decision, and prints as what it means."""

    text: str

    def __new__(cls, code: int, text: str = "") -> Self:
        action = super().__new__(cls, code)
        action.text = text
        return action

    def __repr__(self) -> str:
        return self.text

    __str__ = __repr__


class State:
    """A position. `game`, `setup` and `record` hold everything, the hidden cards included."""

    def __init__(self, game: Game, players: int, record: Record) -> None:
        self.game = game
        self.players = players
        self.setup = game.setup(players)
        self.record = record

    @property
    def player(self) -> int:
        """The seat that decides now, or -1 once the game is over."""
        return int(self.record["player"])

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.player == NOBODY

    @property
    def rounds(self) -> int:
        """The rounds finished so far."""
        return int(self.record["rounds"])

    @property
    def scores(self) -> list[int]:
        """Each seat's points so far; once the game is over, its total."""
        scores: list[int] = self.record["scores"][: self.players].tolist()
        return scores

    @property
    def wins(self) -> list[float] | None:
        """Each seat's share of the win, once the game is over."""
        if not self.is_over:
            return None
        seats = range(self.players)
        win = contest_of(self.game.spec).win
        return [float(win(self.record, self.players, seat)) for seat in seats]

    @property
    def end_reason(self) -> str | None:
        """Why the game ended, once it has."""
        return self.game.spec.end_reasons[self.record["end_reason"]] if self.is_over else None

    def legal_actions(self) -> list[Action]:
        """What the deciding player may do: never empty until the game is over."""
        if describe_all := self.game.spec.display.describe_all:
            return list(map(Action, self.legal_codes(), describe_all(self)))
        describe = functools.partial(self.game.spec.describe, self)
        return [Action(code, describe(code)) for code in self.legal_codes()]

    def legal_codes(self) -> list[int]:
        """`legal_actions` without their words, which is much faster."""
        if self.is_over:
            return []
        codes = np.empty(self.game.spec.most_actions, Int)
        listed: list[int] = codes[
            : self.game.kernels.legal(self.setup, self.record, codes)
        ].tolist()
        return listed

    def apply(self, action: int | str) -> None:
        """Take an action, or the one that prints as this text. If illegal, nothing changes."""
        self.game.kernels.apply(self.setup, self.record, self.checked(action))

    def checked(self, action: int | str) -> int:
        """The action's number, or an IllegalMove that says why it cannot be taken."""
        if self.is_over:
            raise IllegalMove("The game is over.")
        code = self._code_of(action)
        if code not in self.legal_codes():
            why = self.game.spec.display.why_illegal
            reason = why(self, code) if why else "it is not among the legal actions"
            raise IllegalMove(f"Seat {self.player} cannot take the action '{action}': {reason}.")
        return code

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """All that a seat can see, as plain data. By default, the seat that decides."""
        return self.game.spec.view(self, self._seat(seat))

    def clone(self) -> "State":
        """A copy that plays on by itself."""
        record = blank(self.game.spec.state)
        self.game.kernels.copy(self.setup, self.record, record)
        return State(self.game, self.players, record)

    def resampled(self, seed: int, seat: int | None = None) -> "State":
        """A copy in which all that the seat has not seen is dealt again."""
        world, stream = self.clone(), blank(STREAM)
        restart(stream, derive(seed, 0))
        if not self.is_over:
            self.game.kernels.resample(self.setup, world.record, self._seat(seat), stream)
        return world.clone() if self.game.kernels.rulebook else world  # without its working space

    def choice_of(self, bot: str, stream: Record) -> int:
        """What one of the game's own `bots` would do here, with its default options."""
        record = _default_record(self.game.kernels, bot)
        return int(self.game.kernels.chooser(bot).call(self.setup, self.record, record, stream))

    def __deepcopy__(self, _memo: object = None) -> "State":
        return self.clone()

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.game, self.players, zlib.compress(self.record.tobytes(), 1))

    def scene(self) -> list[tuple[str, str]]:
        """The whole position as (title, SVG) panels. A game that draws none shows its views."""
        if self.game.spec.display.scene:
            return list(self.game.spec.display.scene(self))
        return [self._view_as_panel(seat) for seat in range(self.players)]

    def seen_by(self, seat: int) -> list[tuple[str, str]]:
        """As `scene`, with only what that seat sees."""
        draw = self.game.spec.display.seen_by
        return list(draw(self, self._seat(seat))) if draw else [self._view_as_panel(seat)]

    def _view_as_panel(self, seat: int) -> Panel:
        return Panel(seat, "In view", view_as_html(self.view(seat)))

    def _repr_html_(self) -> str:
        panels = ""
        for panel in self.scene():
            (title, picture), seat = panel, getattr(panel, "seat", None)
            heading = escape(title if seat is None else f"Seat {seat}: {title}")
            panels += f'<div style="max-width: 420px"><b>{heading}</b><br>{picture}</div>'
        style = "display: flex; flex-wrap: wrap; gap: 16px; background: white; color: black"
        return f'<p>{escape(repr(self)[1:-1])}</p><div style="{style}">{panels}</div>'

    def __repr__(self) -> str:
        now = "over" if self.is_over else f"round {self.rounds + 1}, seat {self.player} decides"
        return f"<{self.game.name} state: {now}; scores {self.scores}>"

    def _seat(self, seat: int | None) -> int:
        if seat is None:
            return max(self.player, 0)
        return whole_number("The seat", seat, 0, self.players - 1)

    def _code_of(self, action: object) -> int:
        if isinstance(action, str):
            codes = {str(legal): int(legal) for legal in self.legal_actions()}
            if action not in codes:
                guess = nearest(action, codes) or next(iter(codes))
                raise IllegalMove(f"No legal action reads {action!r}. The nearest is {guess!r}.")
            return codes[action]
        try:
            return int(operator.index(action))  # type: ignore[arg-type]
        except TypeError:
            raise IllegalMove(f"{action!r} is not an action. See legal_actions().") from None
