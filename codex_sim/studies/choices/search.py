"""The search for the numbers that make chosen cards fair. A trial changes them all at once."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from codex_sim.analysis.fairness import TOO_STRONG, UNFAIR
from codex_sim.analysis.losses import loss_of
from codex_sim.batch.run import Run
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.learning.course import Stored
from codex_sim.learning.families import Family, families_of
from codex_sim.learning.lab import Lab, Terms
from codex_sim.studies.choices.bench import Bench, students_of
from codex_sim.studies.choices.cards import NEARLY, WASTE, Judged, judge
from codex_sim.tables.loading import load

_STRIDES = 4  # that span the column's numbers
_MOST_TRIALS, _TRIAL_PRACTICE = 6, 1.6  # the latter in a student's times
_PROBED_CARDS, _PROBE_DEALS = 4, 1500

Values = dict[Family, int]


class Column:
    """One column of numbers, on the cards that players choose."""

    def __init__(self, game: Game, name: str) -> None:
        self.game, self.name = game, name
        self.values: Values = {
            card: value
            for card in families_of(game)[0]
            if type(value := vars(card.rows[0]).get(name)) is int
        }
        lowest, highest = min(0, *self.values.values()), max(0, *self.values.values())
        self.stride = max((highest - lowest) // _STRIDES, 1)
        self._allowed = range(lowest, 2 * highest + 3)

    def with_values(self, values: Mapping[Family, int]) -> Game:
        keys = {f"{c.table}.{row.id}.{self.name}": v for c, v in values.items() for row in c.rows}
        return load(self.game, keys) if keys else self.game

    def moved(self, card: Family, value: int, by: int) -> int:
        """As far as the game allows."""
        for new in range(value + by, value, -1 if by > 0 else 1):
            try:
                if new in self._allowed and self.with_values({card: new}):
                    return new
            except InputError:
                continue
        return value

    def strengthening(self, run: Run, bot: Stored, cards: Iterable[Family]) -> int:
        """1 if a higher number makes a card stronger, and -1 if a lower one does; 0 if neither.

        It watches the lead of a side that alone may take the card.
        """
        for card in [card for card in cards if card in self.values][:_PROBED_CARDS]:
            leads = []
            for by in (self.stride, -self.stride):
                game = self.with_values({card: self.moved(card, self.values[card], by)})
                lab = Lab(game, run.players, [bot["network"]], run.seed, run.workers)
                alone = Terms(other_bars=frozenset([number_in(lab.families, card)]))
                leads.append(lab.play(alone, _PROBE_DEALS).outcomes["lead"])
            gain = loss_of(leads[0] - leads[1])
            if abs(gain.estimate) > gain.high - gain.low:
                return 1 if gain.estimate > 0 else -1
        return 0


def number_in(families: Iterable[Family], card: Family) -> int:
    """A changed card may come to be like another, which moves the numbers."""
    return next(each.number for each in families if is_among(card, each))


def is_among(card: Family, family: Family) -> bool:
    return family.table == card.table and any(row.id == card.rows[0].id for row in family.rows)


@dataclass
class Bracket:
    """It looks for the smallest change that makes one card fair, with room to spare."""

    verdict: str  # at the value `unfair`
    stride: int
    unfair: int
    fair: int | None = None

    def next_value(self, move: Callable[[int, int], int]) -> int | None:
        if self.fair is None:
            return new if (new := move(self.unfair, self.stride)) != self.unfair else None
        return (self.fair + self.unfair) // 2 if abs(self.fair - self.unfair) > 1 else None

    def record(self, value: int, found: Judged, scale: float) -> None:
        """A value that overshoots counts as `fair` here, since the answer lies before it."""
        loss, line = (found.worth, found.line)
        if self.verdict != TOO_STRONG:
            loss, line = found.harm, WASTE * scale
        if found.verdict == self.verdict or loss.estimate > NEARLY * line:
            self.unfair = value
        else:
            self.fair = value


def search(
    run: Run, column: Column, values: Values, verdicts: Mapping[Family, str], stronger: int,
    bot: Stored, tell: Callable[[str], None],
) -> tuple[Values, Stored]:  # fmt: skip
    """New `values` for the cards with unfair `verdicts`, and a bot that has followed the trials."""
    brackets = {
        card: Bracket(
            verdict, column.stride * stronger * (-1 if verdict == TOO_STRONG else 1), values[card]
        )
        for card, verdict in verdicts.items()
        if verdict in UNFAIR
    }

    def best() -> Values:
        return values | {c: b.unfair if b.fair is None else b.fair for c, b in brackets.items()}

    for trial in range(_MOST_TRIALS):
        wanted = {card: b.next_value(partial(column.moved, card)) for card, b in brackets.items()}
        tried = {card: value for card, value in wanted.items() if value is not None}
        if not tried:
            break
        tell("trying " + ", ".join(f"{card.name} at {value}" for card, value in tried.items()))
        game, seed = column.with_values(best() | tried), run.seed + trial + 1
        (bot,) = students_of(game, run.players, bot, seed, 1, False, run.workers, _TRIAL_PRACTICE)
        bench = Bench(game, run.players, [bot], seed, run.workers)
        judged, _ = judge(bench, only=[number_in(bench.lab.families, card) for card in tried])
        for card, value in tried.items():
            # A card that nobody can take any more is no must.
            found = next((each for each in judged if is_among(card, each.card)), Judged(card))
            brackets[card].record(value, found, bench.scale)
    return best(), bot
