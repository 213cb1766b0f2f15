"""Playing a rulebook in plain Python beside the machine, with the same luck and answers."""

import random
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from codex_sim.engine.game import Game, State
from codex_sim.engine.random import derive, pick
from codex_sim.engine.records import blank
from codex_sim.errors import shown
from codex_sim.machine import layout
from codex_sim.rulebook import plain, reading, sheet
from codex_sim.rulebook.book import OrderedSet, RulebookError
from codex_sim.rulebook.linking import linked
from codex_sim.rulebook.position import CardRef, Opaque, PileRef, Position, SeatRef
from codex_sim.rulebook.translation.program import GAME, PLAYER

_DICE = -1


class Twin:
    """One game. With no `moves` left, it answers at random. `file` is the path for a debugger."""

    def __init__(
        self, game: Game, players: int, deal: int, moves: Sequence[int] = (), file: str = ""
    ) -> None:
        self.setup, self.deal, self.kernels = game.setup(players), deal, game.kernels
        self.linked, self.rules = linked(self.setup), game.rules.model_dump()
        self.book, self.given, self.moves = self.linked.program.book, list(moves), list[int]()
        self.file = file or self.book.file
        self.state: State | None = State(game, players, blank(layout.STATE))
        self._chance, self._counts = random.Random(deal), Counter[Any]()

    def play_alone(self) -> plain.Ended:
        """In Python only. The author's errors pass through as they are."""
        self.state = None
        return self._play()

    def play_beside_the_machine(self) -> State:
        """Raises a RulebookError where the two differ, or where the machine meets an error."""
        assert self.state
        self.kernels.start(self.setup, self.state.record, self.deal)
        try:
            ended = self._play()
        except RulebookError:
            raise
        except Exception as error:
            raise self._mismatch(f"Python raises {type(error).__name__}: {error}", error) from error
        self._compare("whether the game is over", self.state.is_over, True)
        self._compare("the winners", self.state.wins, self._wins(ended))
        if "…" not in str(self.state.end_reason) and ended.reason:
            self._compare("the reason for the end", self.state.end_reason, ended.reason)
        self._compare_positions()
        return self.state

    def _play(self) -> plain.Ended:
        kind = reading.game_class(reading.run_source(self.book.source, self.file), self.file)
        self.game = game = kind()
        game.players = [kind.player() for _ in range(self.setup["players"])]
        game.box, game._table = plain.Pile("nobody"), self
        game._names = list(dict.fromkeys(columns["name"] for columns in self.linked.kinds))
        game._take_first_values(self._first_values(GAME, kind))
        vars(game).update(self.rules)
        for seat, player in enumerate(game.players):
            player._take_first_values(self._first_values(PLAYER, kind.player))
            player.seat, player.game = seat, game
            player.rivals = game.players[seat + 1 :] + game.players[:seat]
            player.left = game.players[(seat + 1) % len(game.players)]
            player.team = seat if player.team is None else player.team
        self.piles = list(self._piles())
        for number, columns in enumerate(self.linked.kinds):
            for _ in range(columns[sheet.COUNT]):
                plain.Card(columns, number, game).move_to(game.box)
        try:
            game.play()
        except plain.Ended as ended:
            return ended
        return plain.Ended("", None)

    def _first_values(self, holder: str, kind: type) -> list[str]:
        return [name for name in self.linked.program.fields[holder] if hasattr(kind, name)]

    def _piles(self) -> Iterator[plain.Pile]:
        for slot in self.linked.piles:
            owner = self.game if slot.owner is None else self.game.players[slot.owner]
            pile = getattr(owner, slot.path[0])
            for place in slot.path[1:]:
                pile = pile[place]
            pile._game, pile._owner = self.game, owner
            pile._title = f"the {slot.title}" if slot.owner is None else f"{owner}'s {slot.title}"
            yield pile

    def _next_key(self, run: int) -> int:
        self._counts[run] += 1
        return derive(derive(self.deal, run), self._counts[run])

    def roll(self, sides: int) -> int:
        if not isinstance(sides, int) or sides < 1:
            raise TypeError(f"a die cannot have {sides} sides")
        return 1 + int(pick(self._next_key(_DICE), sides))

    def shuffle(self, pile: plain.Pile) -> None:
        key, cards = self._next_key(self.piles.index(pile)), pile._cards
        for last in range(len(cards) - 1, 0, -1):
            other = pick(derive(key, last), last + 1)
            cards[last], cards[other] = cards[other], cards[last]

    def ask(self, player: plain.Player, question: str, options: list[Any]) -> int:
        if len(self.moves) == layout.MOST_DECISIONS:
            raise RuntimeError(f"the game has no end after {len(self.moves):,} decisions")
        move = self.given.pop(0) if self.given else self._chance.randrange(len(options))
        if not 0 <= move < len(options):
            raise RulebookError(
                f"Move {len(self.moves) + 1} is {move}, but “{question}” has only the options 0 to "
                f"{len(options) - 1}. Were these moves made with other rules or cards?"
            )
        if self.state:
            position = Position(self.setup, self.state.record)
            self._compare("who is asked", self.state.player, player.seat)
            self._compare("the question", position.question, question)
            offered = self._of_machine(position, position.options)
            self._compare("the options", offered, self._of_python(tuple(options)))
            self._compare_positions()
            self.kernels.apply(self.setup, self.state.record, move)
        self.moves.append(move)
        return move

    def _wins(self, ended: plain.Ended) -> list[float]:
        players, sign = self.game.players, -1 if self.book.aim == "lowest" else 1
        mates = {p.team: [q for q in players if q.team == p.team] for p in players}
        totals = {
            team: (sign * sum(p.score for p in its), sum(p.tie_break for p in its))
            for team, its in mates.items()
        }
        best = [team for team in totals if totals[team] == max(totals.values())]
        teams = set(best) if ended.winners is None else {player.team for player in ended.winners}
        return [(player.team in teams) / max(len(teams), 1) for player in players]

    def _compare_positions(self) -> None:
        assert self.state
        position = Position(self.setup, self.state.record)
        self._compare("the rounds", self.state.rounds, self.game.rounds)
        for seat, holder in [(None, self.game), *enumerate(self.game.players)]:
            for name, value in position.fields(seat).items():
                own = self._of_python(getattr(holder, name, None))
                self._compare(f"the field {name}", self._of_machine(position, value), own)
        for number, pile in enumerate(self.piles):
            kinds = [position.kinds[card] for card in position.pile(number)]
            self._compare(
                f"the cards of {pile._title}", kinds, [card._kind for card in pile._cards]
            )

    def _of_machine(self, position: Position, value: Any) -> Any:
        if isinstance(value, CardRef):
            pile = int(position.cards[value.number]["pile"])
            return "card", pile, position.pile(pile).index(value.number)
        if isinstance(value, OrderedSet):
            return {self._of_machine(position, part) for part in value}
        if isinstance(value, dict):
            return [self._of_machine(position, pair) for pair in value.items()]
        if isinstance(value, list | tuple):
            return type(value)(self._of_machine(position, part) for part in value)
        return Opaque("") if isinstance(value, Opaque) else value

    def _of_python(self, value: Any) -> Any:
        if isinstance(value, plain.Card):
            assert value._pile is not None
            return "card", self.piles.index(value._pile), value._pile._cards.index(value)
        if isinstance(value, plain.Pile | plain.Player):
            is_pile = isinstance(value, plain.Pile)
            return PileRef(self.piles.index(value)) if is_pile else SeatRef(value.seat)  # type: ignore[arg-type, union-attr]
        if isinstance(value, set | frozenset):
            return {self._of_python(part) for part in value}
        if isinstance(value, dict):
            return [self._of_python(pair) for pair in value.items()]
        if isinstance(value, list | tuple):
            return type(value)(self._of_python(part) for part in value)
        return value if isinstance(value, int | float | str | range | None) else Opaque("")

    def _compare(self, what: str, fast: Any, slow: Any) -> None:
        if fast != slow:
            raise self._mismatch(
                f"They differ in {what}: Python has {shown(slow)}, and the fast form {shown(fast)}"
            )

    def _mismatch(self, what: str, error: Exception | None = None) -> RulebookError:
        frames = traceback.extract_tb(error.__traceback__) if error else traceback.extract_stack()
        lines = [frame.lineno for frame in frames if frame.filename == self.file]
        where = f"in line {lines[-1]}" if lines else "at the end"
        return RulebookError(
            f"Python and the fast form play {self.book.file} differently, {where}, with "
            f"--players {self.setup['players']} --deal={self.deal} "
            f"--moves {','.join(map(str, self.moves)) or 'none'}. {what}."
        )
