"""What is each card worth, and what would make it fair? Proposals are tried, then confirmed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codex_sim import tables
from codex_sim.analysis import worth
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.frames import labelled, stacked
from codex_sim.analysis.topics import judged_topics, topic_named
from codex_sim.analysis.verdicts import FEWEST_GAMES, UNSETTLED
from codex_sim.analysis.worth import WORTH, Scale, measure_worth
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.kernels import MOVES
from codex_sim.engine.topics import Topic
from codex_sim.errors import InputError
from codex_sim.studies.runner import Runs, Study, StudyRunner, named
from codex_sim.studies.sizing import Size, fresh_seed
from codex_sim.tables.loading import load

FAIR, TOO_STRONG, TOO_WEAK = "fair", "too strong", "too weak"
CANNOT_FIX = "points cannot fix this"
PRINTED, AFTER = "printed_worth", "worth_after"
CARDS_FOLDER = "priced-cards"
HALF_A_POINT = 0.5  # any nearer to the average, whole points cannot do better

_TRIALS = 4
_LARGER = 2  # times the games of a trial, for the base and for the fresh deals
_SECONDS = 180
_RARELY = 0.15  # of its printed points, that a card scores which more points would not help
_LEAST_YIELD = 0.5  # in worth, that is expected of a printed point

Change = dict[str, Any]
Worths = dict[str, pd.DataFrame]  # by topic


@dataclass
class Item:
    """One card, and the search for its price."""

    topic: Topic
    row: Any
    limits: tuple[float, float]  # of a fair worth
    tried: list[tuple[Change, Any]]  # each change and what was measured; the first is no change
    reason: str = ""  # why points cannot fix it
    remedies: list[Mapping[str, Any]] = field(default_factory=list)
    after: Any = None  # the proposal's worth on fresh deals

    @property
    def before(self) -> Any:
        return self.tried[0][1]

    @property
    def verdict(self) -> str:
        found, (low, high) = self.before, self.limits
        if found.n < FEWEST_GAMES:
            return UNSETTLED
        if self.is_idle({}, found) or found.high < low:
            return TOO_WEAK
        if found.low > high:
            return TOO_STRONG
        return FAIR if low <= found.estimate <= high else UNSETTLED

    @property
    def proposal(self) -> Change:
        return min(self.tried, key=lambda each: (self.is_idle(*each), abs(each[1].estimate)))[0]

    @property
    def is_confirmed(self) -> bool:
        """Whether fresh deals find it fair, or else surely nearer to fair than it was."""
        if self.after is None:
            return False
        is_nearer = max(abs(self.after.low), abs(self.after.high)) < abs(self.before.estimate)
        return bool(is_nearer or self.limits[0] <= self.after.estimate <= self.limits[1])

    def points(self, change: Change) -> int:
        return int(change.get("points", self.row.points))

    def is_idle(self, change: Change, found: Any) -> bool:
        """Whether it hardly ever scores what is printed on it."""
        return bool(found.scored < _RARELY * self.points(change) and found.low < 0)

    def settings(self, change: Change) -> Change:
        return {f"{self.topic.keys[0].table}.{self.row.id}.{name}": v for name, v in change.items()}

    def next_change(self, game: Game, is_new: bool) -> Change | None:
        """A new card is changed if it came out beyond the limits, and a printed one if surely."""
        (change, found), (low, high) = self.tried[-1], self.limits
        points, is_idle = self.points(change), self.is_idle(change, found)
        is_open = found.low < low or found.high > high
        if found.n < FEWEST_GAMES or not (is_idle or is_open):
            return None
        if not change and self.verdict in (FAIR, *[UNSETTLED] * (not is_new)):
            return None
        if is_idle or (not points and found.estimate > high):
            if not self.reason:
                given = game.spec.cards.remedies or _no_remedies
                self.reason, remedies = given(self.row, is_idle)
                self.remedies = list(remedies)
            return change | dict(self.remedies.pop(0)) if self.remedies else None
        gain = max(found.scored / points, _LEAST_YIELD) if points and found.scored > 0 else 1
        step = -round(found.estimate / gain) or -np.sign(found.estimate)
        step *= step * found.estimate < 0 and (found.low > 0 or found.high < 0)
        moved = change | {"points": max(points + int(step), 0)}
        known = [each | {"points": self.points(each)} for each, _ in self.tried]
        is_any_fair = any(low <= each.estimate <= high for _, each in self.tried)
        if moved in known and not is_any_fair and step:
            self.reason = self.reason or "one point more or less takes it past what is fair"
        return None if moved in known else moved


def _no_remedies(_row: Any, is_weak: bool) -> tuple[str, list[Change]]:
    return "it rarely scores" if is_weak else "it is too strong even with no points", []


@dataclass(frozen=True, kw_only=True)
class Pricing(Study):
    items: list[Item]
    topics: list[Topic]
    a_point: float  # in win share
    played_with: Change  # the rules that differ from the user's
    written: Path | None


def pricing(game: str | Game, games: Any = None, bots: Any = None, **common: Any) -> Pricing:
    runner = StudyRunner("price", game, games, **common)
    given, spec = runner.game, runner.game.spec
    rules = {k: v for t in spec.output.topics if t.forcing for k, v in t.forcing.no_choice.items()}
    if len(runner.player_counts) > 1:
        raise InputError("Prices are for one number of players. Name one.")
    if not (names := [topic.name for topic in spec.output.topics if is_priced(given, topic)]):
        raise InputError(
            f"{given.name} has no topic that judges cards with points, so none can be priced."
        )
    runner.also_record(*spec.output.balance_records, *[MOVES] * bool(spec.output.move_columns))
    (base,) = runner.plans(bots, load(given, rules))

    def measured(name: str, settings: Change, count: int, seed: int) -> tuple[Game, Worths]:
        (plan,) = runner.plans(bots, load(base.game, settings))
        runs.update(runner.play_all(named([replace(plan, seed=seed)], name), count))
        run = list(runs.values())[-1]
        return run.game, {topic.name: measure_worth(run, topic, scale) for topic in topics}

    def play(name: str, items: list[tuple[Item, Change]], count: int, seed: int) -> list[Any]:
        settings = {k: v for item, change in items for k, v in item.settings(change).items()}
        _, found = measured(name, settings, count, seed)
        return [found[item.topic.name].loc[item.row.id] for item, _ in items]

    def win_rates(some: Runs) -> pd.DataFrame:
        (run,) = some.values()
        return stacked(measure_topics(run, judged_topics(run)).values())

    with runner.opened(base, {"the games": [runner.size.count, runner.size.precision]}):
        first = named([base], "base")
        if runner.size == Size(None, None) and runner.is_local and not base.has_python:
            count = _LARGER * runner.timed_games(_SECONDS, first, _TRIALS + 1 + 2 * _LARGER)
        else:
            count = runner.games(first, win_rates)
        runs = runner.play_all(first, count)
        (run,) = runs.values()
        scale, topics = Scale(run), [topic_named(run, name) for name in names]
        found = {topic.name: measure_worth(run, topic, scale) for topic in topics}
        items = [item for topic in topics for item in _items(given, topic, found[topic.name])]
        nudges = _nudges(given, topics, base.seed)
        varied, worths = (
            measured("nudged", nudges, -(-count // _LARGER), base.seed)
            if nudges
            else (given, found)
        )
        slopes = {t.name: worth.fit_properties(varied, t.keys[0], worths[t.name]) for t in topics}
        searching = items
        for trial in range(1, _TRIALS + 1):
            tries = [(i, c) for i in searching if (c := _allowed_change(given, i)) is not None]
            if not (searching := [item for item, _ in tries]):
                break
            settled = [
                (item, item.proposal) for item in items if not any(item is s for s in searching)
            ]
            results = play(f"trial-{trial}", tries + settled, -(-count // _LARGER), base.seed)
            for (item, change), result in zip(tries, results, strict=False):
                item.tried.append((change, result))
        if proposals := [(item, item.proposal) for item in items if item.proposal]:
            results = play("fresh", proposals, count, fresh_seed(base.seed))
            for (item, _), result in zip(proposals, results, strict=True):
                item.after = result
        written = _write(runner, [item for item in items if item.is_confirmed])
    frame = stacked(
        part for t in topics for part in _frames(given, t, found[t.name], slopes[t.name], items)
    )
    more: Change = {"a_point": scale.a_point, "played_with": rules, "written": written}
    return Pricing(items=items, topics=topics, **more, **runner.result(frame, runs))


def is_priced(game: Game, topic: Topic) -> bool:
    table = topic.keys[0].table if len(topic.keys) == 1 else None
    rows = game.cards[table] if table and (topic.judged or topic.compared) else ()
    return bool(rows) and isinstance(getattr(rows[0], "points", None), int)


def _items(game: Game, topic: Topic, found: pd.DataFrame) -> Iterator[Item]:
    """An expansion's cards, against the printed ones of their decks; or else all cards."""
    table = str(topic.keys[0].table)
    rows, added = game.cards.by_id(table), game.cards.added.get(table, ())
    decks = pd.Series({number: worth.deck_of(row) for number, row in rows.items()})
    for number in added if any(game.cards.added.values()) else rows:
        peers = found.loc[
            decks.index[decks == decks[number]].difference(added), "estimate"
        ].dropna()
        limits = (
            (peers.min(), peers.max())
            if added and len(peers) > 1
            else (-HALF_A_POINT, HALF_A_POINT)
        )
        yield Item(topic, rows[number], limits, [({}, found.loc[number])])


def _nudges(game: Game, topics: list[Topic], seed: int) -> Change:
    nudge, generator = game.spec.cards.nudge or (lambda *_: {}), np.random.default_rng(seed)
    return {
        f"{table}.{number}.{name}": value
        for table in (str(topic.keys[0].table) for topic in topics)
        for number, row in game.cards.by_id(table).items()
        for name, value in nudge(row, generator).items()
    }


def _allowed_change(game: Game, item: Item) -> Change | None:
    change = item.next_change(game, any(game.cards.added.values()))
    if change is None:
        return None
    try:
        load(game, item.settings(change))
    except InputError:  # beyond what the table allows
        return None
    return change


def _frames(
    game: Game, topic: Topic, found: pd.DataFrame, slopes: pd.DataFrame | None, items: list[Item]
) -> Iterator[pd.DataFrame]:
    own = {item.row.id: item for item in items if item.topic is topic}
    rows = found.drop(columns="scored")
    facts = {
        number: {
            "verdict": item.verdict,
            "points": item.row.points,
            "fair_points": item.points(item.proposal) if item.is_confirmed else None,
            "fix": CANNOT_FIX if item.reason else "points" if item.is_confirmed else None,
            "reason": item.reason or None,
            "change": item.proposal if item.is_confirmed else None,
        }
        for number, item in own.items()
    }
    after = [item.after for item in own.values() if item.after is not None]
    parts = [
        rows.loc[list(own)].assign(metric=WORTH).join(pd.DataFrame.from_dict(facts, "index")),
        rows.drop(list(own)).assign(metric=PRINTED),
        pd.DataFrame(after, columns=rows.columns).assign(metric=AFTER),
        slopes,
        None if slopes is None else worth.off_the_line(game, topic.keys[0], rows, slopes),
    ]
    for part in (part for part in parts if part is not None and len(part)):
        keys = [name for name in (topic.keys[0].name, "name", "property") if name in part]
        tidy = part[[*keys, *part.columns.drop(keys)]].astype(
            {name: "Int64" for name in (topic.keys[0].name, "n") if name in part}
        )
        yield labelled(tidy, topic=topic.name)


def _write(runner: StudyRunner, items: list[Item]) -> Path | None:
    """An expansion's cards alone, for --add-cards; or else the whole set."""
    if runner.out is None or not items:
        return None
    settings = {k: v for item in items for k, v in item.settings(item.proposal).items()}
    priced = load(runner.game, settings)
    cards, given = priced.cards, priced.spec.cards
    if any(cards.added.values()):
        kept = {
            t: tuple(r for r in cards[t] if r.id in ids) for t, ids in cards.added.items() if ids
        }
        cards = CardSet(kept)
    shapes = [shape for shape in given.card_tables if shape.name in cards.tables]
    folder = runner.out / f"{CARDS_FOLDER}-{priced.digest()[:6]}"
    tables.write_cards(shapes, cards, folder, like=given.data)
    return folder
