"""What a report says of the cards that players choose."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.reports import words
from codex_sim.reports.intervals import Series, interval_table
from codex_sim.reports.labels import Label, label_of_card
from codex_sim.reports.page import Finding, Section, folded
from codex_sim.reports.study import cell, table
from codex_sim.rulebook.chosen import NEEDED
from codex_sim.studies.choices.cards import ALWAYS, PARTNERS
from codex_sim.studies.choices.findings import Choices

ANCHOR, _STRATEGIES = "choices", "strategies"

_MOST_DRAWN = 4


def label(game: Game, row: Any) -> Label:
    return label_of_card(game, row.table, game.cards.by_id(row.table)[row.card])


def _drawn(game: Game, found: Choices, *families: str) -> list[Label]:
    rows = (r for name in families for r in found.cards.itertuples() if r.family == name)
    return [label(game, row) for row in rows][:_MOST_DRAWN]


def _part(row: Any, name: str) -> SimpleNamespace:
    """A second figure of a row, such as its `harm`."""
    low, high = (getattr(row, f"{name}_{end}") for end in ("low", "high"))
    return SimpleNamespace(estimate=getattr(row, name), low=low, high=high)


def _so_much(found: Choices, row: Any) -> str:
    figure = words.about(row, found.unit).replace("%", "")
    return f"{figure} {'wins in 100 games' if found.unit == 'share' else 'points a game'}"


def _amount(found: Choices, value: float) -> str:
    return _so_much(found, SimpleNamespace(estimate=value, low=value, high=value))


def _when(use: Any) -> str:
    copies = f"{use.copies:.1f} copies" if use.copies >= 1.05 else "one copy"
    return copies if pd.isna(use.first_round) else f"{copies}, from round {use.first_round:.0f}"


def evidence(found: Choices, row: Any) -> str:
    """For a card's verdict."""
    if row.verdict == TOO_WEAK and pd.isna(row.harm):
        return (
            f"It is out of reach: a player could take it in only {row.could_take:.1%} of "
            "the games in which it is on offer."
        )
    if row.verdict == TOO_WEAK:
        return (
            f"Taking one costs a player {_so_much(found, _part(row, 'harm'))}, even at the "
            "moments that suit it best."
        )
    text = f"Doing without it costs a player {_so_much(found, row)}."
    if row.stand_in:
        text = f"One must take either it or {row.stand_in}, which stand in for each other."
    if row.offered < ALWAYS:
        text += f" That is in the {row.offered:.0%} of games in which that player is offered it."
    games = "those" if row.offered < ALWAYS else "games"
    return f"{text} The bot takes it in {row.taken:.0%} of {games}: {_when(row)}."


def faults(found: Choices) -> Iterator[str]:
    """For a headline."""
    for verdict in (TOO_STRONG, TOO_WEAK):
        if names := found.cards.loc[found.cards["verdict"] == verdict, "name"].tolist():
            yield f"{words.named(names)} {words.is_or_are(len(names))} {verdict}"
    for pair in found.pairs[found.pairs["kind"] == PARTNERS].itertuples():
        yield f"{pair.name} and {pair.other} are worth far more together than apart"


def findings(game: Game, found: Choices) -> Iterator[Finding]:
    unfair = found.unfair
    strong = unfair[unfair["verdict"] == TOO_STRONG].sort_values("estimate", ascending=False)
    weak = unfair[unfair["verdict"] == TOO_WEAK].sort_values("harm", ascending=False)
    for row in strong.itertuples():
        subject, drawn = f"{row.family} is too strong", _drawn(game, found, str(row.family))
        yield Finding(subject, evidence(found, row), "above", ANCHOR, drawn)
    for pair in found.pairs.itertuples():
        yield on_pair(game, found, pair)
    if len(weak):
        names, worst = weak["family"].tolist(), next(weak.itertuples())
        subject = f"{words.named(names)} {words.is_or_are(len(names))} too weak"
        text = f"The worst is {words.named([worst.name])}. " * (len(names) > 1)
        yield Finding(
            subject, text + evidence(found, worst), "below", ANCHOR, _drawn(game, found, *names)
        )
    if len(found.strategies) > 1:
        yield _on_strategies(found)


def on_pair(game: Game, found: Choices, pair: Any) -> Finding:
    how = "are worth far more together" if pair.kind == PARTNERS else "stand in for each other"
    apart = words.about(_part(pair, "apart"), found.unit).replace("%", "")
    apart = apart if pair.apart > 0 else "nothing"
    text = (
        f"Doing without {pair.name} costs {_so_much(found, pair)}. "
        f"If nobody may take {pair.other}, it costs {apart}."
    )
    drawn = _drawn(game, found, pair.name, pair.other)
    return Finding(f"{pair.name} and {pair.other} {how}", text, "above", ANCHOR, drawn)


def _name_of(without: Sequence[str]) -> str:
    return f"Without {words.named(without)}" if without else "The best play"


def _on_strategies(found: Choices) -> Finding:
    best, second, *_ = found.strategies.itertuples()
    count = int(found.strategies["can_win"].sum())
    subject = f"We found {count} ways to win" if count > 1 else "We found only one way to win"

    def takes(strategy: Any) -> str:
        return words.named([each["name"] for each in strategy.takes], 5) or "no card as a rule"

    verb = "wins" if found.unit == "share" else "scores"
    text = (
        f"The best play takes {takes(best)}. {_name_of(second.without)} it takes {takes(second)}, "
        f"and {verb} {words.about(second, found.unit)} where the best play {verb} "
        f"{words.rounded(best.estimate, found.unit)}."
    )
    return Finding(subject, text, "" if count > 1 else "uneven", _STRATEGIES)


def section(game: Game, found: Choices, title: str = "Cards that players choose") -> Section:
    note = (
        "A card's worth is what a player loses who knows that it is barred, in the games in which "
        "it is on offer. Its harm is what a player loses who must take one copy while it matters."
    )
    if pd.notna(line := found.cards["must_line"].median()):
        note += f" Here a card is too strong from a worth of about {_amount(found, line)}."
    blocks, what = [], "wins lost" if found.unit == "share" else "points lost"
    for name, rows in found.cards.groupby("table", sort=False):
        if len(tested := rows[rows["estimate"].notna()]):
            series = [Series(f"Worth: {what} without it", tested, 0)]
            keys = [Key("card", table=str(name))]
            blocks.append(interval_table(game, keys, series, found.unit, signed=True))
    blocks.append(folded("How often and when each is taken, and its harm", _uses(found)))
    blocks += [Markup("<p>{}</p>").format(text) for text in _on_needed_cards(game, found)]
    return Section(ANCHOR if title.startswith("Cards") else "after", title, blocks, note)


def _uses(found: Choices) -> Markup:
    heads = ["", "Verdict", "On offer", "Then taken", "Those who take it get", "Harm"]
    rows = (
        [
            row.name,
            "meant to be needed" if row.is_needed else row.verdict,
            f"{row.offered:.0%}",
            f"{row.taken:.0%}",
            _when(row) if row.taken else "–",
            "–" if pd.isna(row.harm) else cell(_part(row, "harm"), found.unit),
        ]
        for row in found.cards.itertuples()
    )
    return table(heads, rows)


def _on_needed_cards(game: Game, found: Choices) -> Iterator[str]:
    if names := found.cards.loc[found.cards["is_needed"], "name"].tolist():
        yield f"Not tested, since they are meant to be needed: {words.named(names, 12)}."
    if game.kernels.rulebook:
        yield (
            "Some cards, such as plain money, are meant to be needed. To say which of yours are, "
            f"add a column called {NEEDED} to the spreadsheet, with yes in their rows."
        )


def strategy_sections(found: Choices) -> Iterator[Section]:
    if len(found.strategies) < 2:
        return
    strategies = list(found.strategies.itertuples())
    blocks = []
    for each in strategies:
        takes = [f"{use['name']}: {_when(SimpleNamespace(**use))}" for use in each.takes]
        items = Markup().join(Markup("<li>{}</li>").format(text) for text in takes)
        name = f"{each.strategy + 1}. {_name_of(each.without)}"
        blocks.append(Markup("<h3>{}</h3><ul>{}</ul>").format(name, items))
    if len(found.meetings):
        met = {
            (row.strategy, row.against): cell(row, found.unit)
            for row in found.meetings.itertuples()
        }
        numbers = range(len(strategies))
        heads = ["One side plays", *(f"The rest play {n + 1}" for n in numbers)]
        rows = ([n + 1, *(met.get((n, other), "–") for other in numbers)] for n in numbers)
        what = "wins" if found.unit == "share" else "scores"
        blocks += [
            Markup("<h3>What each {} against the others</h3>").format(what),
            table(heads, rows),
        ]
    note = (
        "Each strategy is what the bot finds without the card that the one before leaned on. "
        "It lists the main cards that it mostly takes when they are on offer. A side does not know "
        "what the others do without, so it may take a card only to keep it from them. People may "
        "find other strategies."
    )
    yield Section(_STRATEGIES, "Ways to win", blocks, note)


def legend_of(found: Choices) -> list[tuple[str, str]]:
    must = f"Doing without it costs {_amount(found, found.note['must_margin'])} more than doing "
    must += "without the middle card."
    return [
        (f"{TOO_STRONG} (a chosen card)", must),
        (
            f"{TOO_WEAK} (a chosen card)",
            f"Taking one costs {_amount(found, found.note['waste_line'])} or more, even at the "
            "moments that suit it best. Or a player can hardly ever take it.",
        ),
        (FAIR, "Neither of these was shown, so it is neither a must nor a waste."),
    ]
