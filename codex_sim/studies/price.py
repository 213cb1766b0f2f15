"""What is each card worth, and what would make it fair? Proposals are tried, then confirmed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from codex_sim.analysis import fairness, worth
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.fairness import FAIR, UNFAIR
from codex_sim.analysis.frames import labelled, stacked
from codex_sim.analysis.topics import copies_in, judged_topics, topic_named
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    FEWEST_GAMES,
    NOT_JUDGED,
    for_an_early_look,
    is_open,
    rounded_up,
)
from codex_sim.analysis.worth import Line, Scale
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.game import MOST_GAMES, Game
from codex_sim.engine.kernels import MOVES
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.learning.families import families_of
from codex_sim.studies import trust
from codex_sim.studies.choices.prices import Prices, column_named, price_column
from codex_sim.studies.options import Count
from codex_sim.studies.own_cards import own_cards, write_cards
from codex_sim.studies.played import Played, Runs, Study, named, run_name
from codex_sim.studies.price_search import Change, PriceSearch
from codex_sim.studies.runner import StudyRunner
from codex_sim.studies.sizing import fresh_seed, pilot_seed
from codex_sim.tables.loading import load

KEEP, CHANGE, REDESIGN = "keep it", "change it", "redesign it"  # a card's one instruction
MORE_GAMES, TEST_OTHERWISE = "play more games", "test it another way"
CANNOT_FIX = "points cannot fix this"
PRINTED, AFTER = "printed_worth", "worth_after"
CARDS_FOLDER = "priced-cards"
LEAST_A_POINT = 0.005  # of the games, that a point must win to serve as a measure

_MOST_TRIALS = 8
_LARGER = 2  # times the games of a trial, for the base and for the fresh deals
# By default the base first gets the games for intervals of so many points to each side, unless a
# trial would then take longer than this. While cards are open, it goes on to so many times as many.
_CLOSE_ENOUGH, _TRIAL_SECONDS, _SECOND_LOOK = 0.16, 4, 2
_PILOT_GAMES = 2000

Worths = dict[str, pd.DataFrame]  # by topic
Play = Callable[[str, Game, int, int], Run | None]  # from a name, cards, games and a seed


@dataclass(eq=False)
class Item:
    """One card with all its copies, and what was found about it."""

    topic: Topic
    row: Any  # of its first copy
    ids: Sequence[int]
    before: pd.Series  # its row of `judge_worth`
    why: str = ""  # it is not judged, and what to run
    better_bot: str | None = None  # that could judge it
    search: PriceSearch | None = None  # if it is unfair
    tried: Change | None = None  # the proposal that met fresh deals
    after: pd.Series | None = None  # and what it was worth there
    change: Change | None = None  # the change to print, if fresh deals confirm it
    unchanged: pd.Series | None = None  # its worth as it is, beside the others' changes

    @property
    def verdict(self) -> str:
        return NOT_JUDGED if self.why else str(self.before.verdict)

    @property
    def instruction(self) -> str:
        if self.verdict == NOT_JUDGED:
            return TEST_OTHERWISE
        if self.verdict in (FAIR, BORDERLINE):
            return KEEP
        if self.change:
            return CHANGE
        if self.unchanged is not None and fairness.looks_fair(self.unchanged):
            return KEEP
        return REDESIGN if self.reason else MORE_GAMES

    @property
    def reason(self) -> str:
        """Why points alone do not make it fair. Empty while they may."""
        if self.search is None:
            return ""
        if self.change:
            return self.search.reason if set(self.change) != {"points"} else ""
        measured = (each for each in (self.after, self.unchanged) if each is not None)
        if self.search.is_exhausted and all(each.verdict in UNFAIR for each in measured):
            return self.search.reason or "even its best points leave it unfair on fresh deals"
        return ""

    @property
    def fix(self) -> str | None:
        if self.change and "points" in self.change:
            return "points and other fields" if self.reason else "points"
        return CANNOT_FIX if self.reason else None

    def settings(self, change: Change) -> Change:
        """As `--set` takes them."""
        table = _table(self.topic)
        return {f"{table}.{n}.{name}": value for n in self.ids for name, value in change.items()}


@dataclass(frozen=True, kw_only=True)
class Pricing(Study):
    items: list[Item]
    topics: list[Topic]
    a_point: float  # in win share
    played_with: Change  # the rules that differ from the user's
    is_nudged: bool  # whether the properties were measured on randomly changed cards
    written: Path | None

    def results(self) -> dict[str, object]:
        return {"cards": self.written, **super().results()}


def pricing(
    game: str | Game,
    games: Count = None,
    bots: Any = None,
    *,
    column: str | None = None,
    **options: Any,
) -> Pricing | Prices:
    """Each card's `worth` and `verdict`, and the number to print on it.

    Where players choose cards, `fair` is that number for any `column`, by default `cost`. Where
    chance deals them, worth is in points above the deck's average, and `fair_points` has it.
    `add_cards`, only those are then priced. Copies share one row. Each card has one
    `instruction`. `change` holds what to print, and `reason` why points alone do not do. The metric
    `property_worth` prices corners, symbols and the like. The keywords are those of `balance`.
    """
    runner = StudyRunner("price", game, games, **options)
    given, output = runner.game, runner.game.spec.output
    if len(runner.player_counts) > 1:
        raise InputError("Prices are for one number of players. Name one.")
    has_dealt_cards = any(is_priced(given, topic) for topic in output.topics)
    is_dealt = has_dealt_cards and not families_of(given)[0] and column in (None, "points")
    if not is_dealt and (column or given.spec.learning.choosable):
        return price_column(runner, column_named(given, column), bots)
    if not has_dealt_cards:
        raise InputError(
            f"{given.name} has no topic that judges cards with points, so none can be priced."
        )
    runner.record += [*output.balance_records, *([MOVES] if output.move_columns else [])]
    (base,) = runner.plans(bots, load(given, _without_choice(given)))
    runs: dict[str, Run] = {}

    def play(name: str, game: Game, games: int, seed: int) -> Run:
        plan = Plan.of(game, base.bots, seed, base.details)
        runs.update(runner.play_all(named([plan], name), games))
        return runs[run_name(base.players, name)]

    def still_open(some: Runs) -> list[str]:
        bench = _Bench(runner.played(some), play)
        found = bench.worths(bench.first_run, is_early=True)
        return list(some) if any(is_open(rows).any() for rows in bench.own_rows(found)) else []

    def win_rates(some: Runs) -> pd.DataFrame:
        (run,) = some.values()
        return stacked(measure_topics(run, judged_topics(run)).values())

    with runner.opened(base, {}):
        first, apart = named([base], "base"), replace(base, seed=pilot_seed(base.seed))
        if runner.is_timed and not base.has_python:
            pilot = runner.played({"pilot": runner.play(apart, _PILOT_GAMES)})
            enough = _Bench(pilot, play).games_for(_CLOSE_ENOUGH) // _LARGER
            count = _LARGER * runner.timed_games(_TRIAL_SECONDS, first, enough)
            runs |= runner.play_in_two_looks(first, (count, _SECOND_LOOK * count), still_open)
        else:
            count = runner.games(first, win_rates)
            if count > _PILOT_GAMES:  # so that a refusal comes at once
                _checked_scale(runner.play(apart, _PILOT_GAMES))
            play("base", base.game, count, base.seed)
        return pricing_of(runner.played(runs), play, count)


def pricing_of(played: Played, play: Play | None = None, games: int = 0) -> Pricing:
    """`play` takes so many `games` to confirm changes, and a part of them for a trial.

    Without it, the search is followed again through the stored runs, as far as they go.
    """
    players = played.first_run.players
    play = play or (lambda name, *_: played.runs.get(run_name(players, name)))
    bench = _Bench(played, play, games)
    found = bench.worths(bench.first_run)
    items = [item for topic in bench.topics for item in _items(bench, topic, found[topic.name])]
    nudges = {} if bench.doubt else _nudges(played.game, bench.topics, bench.base.seed)
    lines = bench.lines(nudges, found)
    _search(bench, items)
    _confirm(bench, items)
    parts = (_frames(played.game, t, found[t.name], lines[t.name], items) for t in bench.topics)
    frame = stacked(part for each in parts for part in each).fillna({"why": ""})
    return Pricing(
        items=items,
        topics=bench.topics,
        a_point=bench.scale.a_point,
        played_with=_without_choice(played.game),
        is_nudged=bool(nudges),
        written=_write(played, [item for item in items if item.change]),
        **played.found(frame, bench.doubt),
    )


def _without_choice(game: Game) -> Change:
    """The rules under which no card can be declined."""
    forcings = [topic.forcing for topic in game.spec.output.topics if topic.forcing]
    return {rule: value for each in forcings for rule, value in each.no_choice.items()}


def is_priced(game: Game, topic: Topic) -> bool:
    table = topic.keys[0].table if len(topic.keys) == 1 else None
    rows = game.cards[table] if table and (topic.judged or topic.compared) else ()
    return bool(rows) and rows[0].priced_points is not None


def _table(topic: Topic) -> str:
    return str(topic.keys[0].table)


class _Bench:
    """Measures the base, and then the base with changed cards, all on one scale."""

    def __init__(self, played: Played, play: Play, games: int = 0) -> None:
        self.play, self.games, self.first_run = play, games, played.first_run
        self.base, self.game = self.first_run.plan, self.first_run.game
        self.trial_games = -(-self.games // _LARGER)
        self.scale = _checked_scale(self.first_run)
        priced = (topic for topic in self.game.spec.output.topics if is_priced(self.game, topic))
        self.topics = [topic_named(self.first_run, topic.name) for topic in priced]
        self.copies = {t.name: copies_in(self.game, _table(t)) for t in self.topics}
        self.ignored = {t.name: trust.ignored_cards(self.base, _table(t)) for t in self.topics}

    @cached_property
    def doubt(self) -> trust.Doubt | None:
        return trust.doubt_of(self.first_run)

    def priced(self, topic: Topic) -> list[int]:
        """An expansion's cards, if there is one; or else all cards."""
        cards, added = self.copies[topic.name], self.game.cards.added
        if not any(added.values()):
            return list(cards)
        return [number for number in cards if number in added.get(_table(topic), ())]

    def worths(self, run: Run, is_early: bool = False) -> Worths:
        """A new card is held against the printed ones, as they fare in the same run."""
        tested, found = sum(map(len, self.copies.values())), {}
        for topic in self.topics:
            copies = self.copies[topic.name]
            printed = copies.keys() - {*self.priced(topic), *self.ignored[topic.name]}
            measured = worth.measure_worth(run, topic, self.scale, copies, tested)
            measured = for_an_early_look(measured) if is_early else measured
            found[topic.name] = fairness.judge_worth(measured, printed)
        return found

    def own_rows(self, found: Worths) -> list[pd.DataFrame]:
        """Those of the cards that are priced, and that the bot can judge."""
        return [
            found[t.name].loc[[n for n in self.priced(t) if n not in self.ignored[t.name]]]
            for t in self.topics
        ]

    def games_for(self, reach: float) -> int:
        """After which the intervals of each table's usual card reach so many points."""
        rows = self.own_rows(self.worths(self.first_run))
        widest = pd.Series([(each["high"] - each["low"]).median() for each in rows]).max() / 2
        growth = (widest / reach) ** 2
        return rounded_up(max(growth, 1) * self.first_run.games) if growth >= 0 else MOST_GAMES

    def run_with(self, name: str, game: Game, games: int, seed: int) -> Run | None:
        """It is named for its cards, since more games may lead the search to others."""
        return self.play(f"{name}-{game.digest()[:6]}", game, games, seed)

    def lines(self, nudges: Change, found: Worths) -> dict[str, Line | None]:
        """The worth of each property, from the cards that the bot plans for."""
        run = self.first_run
        same = self.trial_games, self.base.seed
        if nudges and (nudged := self.play("nudged", load(self.game, nudges), *same)):
            run = nudged
            found = {t.name: worth.measure_worth(run, t, self.scale) for t in self.topics}
        lines = {}
        for topic in self.topics:
            rows = found[topic.name].drop(list(self.ignored[topic.name]), errors="ignore")
            lines[topic.name] = worth.fit_properties(run.game, topic.keys[0], rows)
        return lines

    def changed(self, game: Game, item: Item, change: Change) -> Game | None:
        """None if the table or the game does not allow it."""
        try:
            item.row.model_validate(dict(item.row) | change)  # which is far quicker than loading
            changed = load(game, item.settings(change))
            changed.setup(self.base.players)
        except (ValidationError, InputError):
            return None
        return changed


def _checked_scale(run: Run) -> Scale:
    scale = Scale(run)
    if run.games >= FEWEST_GAMES and scale.a_point < LEAST_A_POINT:
        raise InputError(
            f"The cards of {run.game.name} cannot be priced in points: a head start of one point "
            f"wins only {scale.a_point:.2%} more games, and prices need {LEAST_A_POINT:.1%}. "
            "Use balance, which judges the same cards by their win rates."
        )
    return scale


def _items(bench: _Bench, topic: Topic, found: pd.DataFrame) -> Iterator[Item]:
    rows = bench.game.cards.by_id(_table(topic))
    for number in bench.priced(topic):
        item = Item(topic, rows[number], bench.copies[topic.name][number], found.loc[number])
        others = found[(found["peers"] == item.before.peers) & (found.index != number)]
        if doubt := bench.doubt or bench.ignored[topic.name].get(number):
            item.why, item.better_bot = str(doubt), doubt.better_bot
        elif others.empty:
            item.why = "Its deck has no other card to hold it against. Try leave-out or compare."
        elif item.before.n == 0 and others["n"].median() >= FEWEST_GAMES:
            item.why = "Chance never gave it to a player. Try leave-out or compare."
        elif item.verdict in UNFAIR and not _is_typical(bench, topic, item, found):
            item.search = PriceSearch(item.row, item.before, bench.game.spec.cards.remedies)
        yield item


def _is_typical(bench: _Bench, topic: Topic, item: Item, found: pd.DataFrame) -> bool:
    """A card like the middle one of its deck is off only because others pull the average."""
    if any(bench.game.cards.added.values()):  # new cards have no part in the average
        return False
    deck = found[found["peers"] == item.before.peers].dropna(subset="estimate")
    copies = [len(bench.copies[topic.name][number]) for number in deck.index]
    middle = deck["estimate"].repeat(copies).quantile(interpolation="lower")
    return bool(abs(item.before.estimate - middle) < fairness.HALF_A_POINT)


def _nudges(game: Game, topics: list[Topic], seed: int) -> Change:
    nudge, generator = game.spec.cards.nudge or (lambda *_: {}), np.random.default_rng(seed)
    return {
        f"{table}.{number}.{name}": value
        for table in map(_table, topics)
        for number, row in game.cards.by_id(table).items()
        for name, value in nudge(row, generator).items()
    }


def _search(bench: _Bench, items: list[Item]) -> None:
    """Each trial changes all unfair cards at once. Those whose search is over keep their best."""
    searches = {item: item.search for item in items if item.search}
    for trial in range(1, _MOST_TRIALS + 1):
        game, tries = bench.game, {}
        for item, search in searches.items():
            allows = partial(bench.changed, game, item)
            change = None if search.is_over else search.next_change(allows)
            if change is not None:
                tries[item] = change
            if wanted := tries.get(item, search.proposal):
                game = bench.changed(game, item, wanted) or game
        run = tries and bench.run_with(f"trial-{trial}", game, bench.trial_games, bench.base.seed)
        if not run:
            return
        found = bench.worths(run)
        for item, change in tries.items():
            searches[item].record(change, found[item.topic.name].loc[item.row.id])


def _confirm(bench: _Bench, items: list[Item]) -> None:
    """All proposals together, on deals that had no part in choosing them.

    If some fail, the rest are measured again without them, so all figures are of the written set.
    """
    proposals = {item: item.search.proposal for item in items if item.search}
    seed, is_first = bench.base.seed, True
    while True:
        game, tried = bench.game, {}
        for item, proposal in proposals.items():
            if proposal and (changed := bench.changed(game, item, proposal)):
                game, tried[item] = changed, proposal
        if not tried:
            return
        seed = fresh_seed(seed)
        run = bench.run_with(f"fresh-{seed}", game, bench.games, seed)
        if run is None or trust.doubt_of(run):  # the bot may be lost with these cards
            return
        found = bench.worths(run)
        rows = {item: found[item.topic.name].loc[item.row.id] for item in items}
        proposals = {}
        for item, proposal in tried.items():
            item.tried, item.after = proposal, rows[item]
            is_confirmed = fairness.is_confirmed(item.before, item.after)
            if is_confirmed or (not is_first and item.after.verdict not in UNFAIR):
                proposals[item] = proposal
        if proposals == tried:
            break
        is_first = False
    for item in items:
        item.change = tried.get(item)
        if item.verdict in UNFAIR and not item.change:
            item.unchanged = rows[item]


def _facts(item: Item) -> Mapping[str, Any]:
    return {
        "verdict": item.verdict,
        "instruction": item.instruction,
        "why": item.why,
        "ids": list(item.ids),
        "fair_points": (item.change or {}).get("points"),
        "fix": item.fix,
        "reason": item.reason or None,
        "change": item.change,
    }


def _frames(
    game: Game, topic: Topic, found: pd.DataFrame, line: Line | None, items: list[Item]
) -> Iterator[pd.DataFrame]:
    key, own = topic.keys[0], {item.row.id: item for item in items if item.topic is topic}
    shown = [key.name, "name", "metric", "estimate", "low", "high", "n", "sure_low", "sure_high"]
    judged = [*shown, "points", "fair_low", "fair_high"]
    facts = pd.DataFrame([_facts(item) for item in own.values()], list(own))
    after = [item.after for item in own.values() if item.after is not None]
    parts = [
        found.loc[list(own), judged].join(facts),
        found.drop(list(own))[shown].assign(metric=PRINTED),
        pd.DataFrame(after, columns=judged).assign(metric=AFTER),
    ]
    if line:
        fit = found.drop([number for number, item in own.items() if item.why])
        parts += [line.slopes, worth.off_the_line(game, key, fit, line)[shown]]
    for part in filter(len, parts):
        whole = {name: "Int64" for name in (key.name, "n", "points", "fair_points") if name in part}
        yield labelled(part.astype(whole), topic=topic.name)


def _write(played: Played, items: list[Item]) -> Path | None:
    """An expansion's cards alone, for --add-cards; or else the whole set."""
    if played.folder is None or not items:
        return None
    settings = {k: v for item in items for k, v in item.settings(item.change or {}).items()}
    priced = load(played.game, settings)
    folder = played.folder / f"{CARDS_FOLDER}-{priced.digest()[:6]}"
    write_cards(priced, own_cards(priced).get("add-cards", priced.cards), folder)
    return folder
