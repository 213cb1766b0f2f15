"""What the reports of all studies share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import HIGHER, LOWER, UNDECIDED, games_needed
from codex_sim.commands import command_line
from codex_sim.engine.game import Game
from codex_sim.reports import again, words
from codex_sim.reports.intervals import Series
from codex_sim.reports.page import (
    Finding,
    Page,
    Section,
    Step,
    facts_of,
    legend_of,
    notices_of,
    render,
)
from codex_sim.studies.fields import as_text, changes
from codex_sim.studies.played import Study


def study_page(
    study: Study,
    title: str,
    headline: str,
    basis: str,
    findings: Iterable[Finding],
    sections: Iterable[Section],
    facts: Sequence[tuple[str, str]] = (),
    steps: Iterable[Step] = (),
    legend: Sequence[tuple[str, str]] = (),
) -> Page:
    """It lists the base's rules and cards."""
    runs = list(study.runs.values())
    _, *settings = facts_of(runs[:1], study.game)
    if study.doubt:
        headline, findings = f"Not judged. {study.doubt.reason}", []
        steps = [Step(study.doubt.remedy)]
        if bot := study.doubt.better_bot:
            steps = [again.with_bot(study, f"Let {bot} play", bot, runs[0].games, len(runs))]
    total = f"{sum(run.games for run in runs):,} in {len(runs):,} runs"
    return Page(
        title=title,
        headline=headline,
        basis=f"{basis} Brackets hold 95% intervals.",
        findings=list(findings),
        sections=list(sections),
        facts=[("Games", total), *facts, *settings],
        command=command_line(*study.typed) if study.typed else "",
        notices=notices_of(runs),
        steps=list(steps),
        legend=legend,
    )


def first_why(frame: pd.DataFrame) -> str:
    """Why the first row that is not judged is not, and what to run; empty if all are."""
    return str(next(filter(None, frame["why"]), ""))


def _lengths(study: Study) -> set[int]:
    """What is still open after a first look gets more deals."""
    if study.settings["the study"] not in ("compare", "objectives"):
        return {study.first_run.games}
    return {run.games for run in study.runs.values() if run.bots[0] == study.first_run.bots[0]}


def played(study: Study, bots: Sequence[str] = ()) -> str:
    """ "10,000 deals for 2 and 3 players, played by steady"."""
    run = study.first_run
    counts = words.listed([str(count) for count in study.player_counts])
    by = words.bots(bots or run.plan.labels)
    deals = f"{run.games:,}"
    if len(lengths := _lengths(study)) > 1:
        deals = f"{min(lengths):,} to {max(lengths):,}"
    return f"{deals} deals for {counts} players, played by {by}"


def more_games(study: Study, judged: pd.DataFrame) -> Iterator[Step]:
    if needed := games_needed(judged, max(_lengths(study)), study.threshold):
        yield Step(f"Some verdicts need more games. Repeat the command with --games {needed}.")


def what_matters(threshold: float) -> str:
    return f"{words.points(threshold)} of a rate, or {100 * threshold:.3g}% of any other number"


def difference_legend(threshold: float) -> list[tuple[str, str]]:
    return [
        ("higher, lower", f"It surely moved by at least {what_matters(threshold)}."),
        ("level", "It surely moved by less."),
        *legend_of(threshold)[2:5],
    ]


def for_players(study: Study, subject: str, players: Any) -> str:
    return f"{subject}, {players} players" if len(study.player_counts) > 1 else subject


def by_players(frame: pd.DataFrame, reference: float | None = None) -> list[Series]:
    return [Series(f"{n} players", rows, reference) for n, rows in frame.groupby("players")]


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    return render("table.html", heads=heads, rows=rows)


def cell(row: Any, unit: str, signed: bool = False) -> Markup:
    parts = words.estimate(row, unit, signed), words.interval(row, unit, signed)
    return Markup("<b>{}</b> <small>({})</small>").format(*parts)


def moved(differences: pd.DataFrame) -> pd.DataFrame:
    return differences[differences["verdict"].isin([HIGHER, LOWER])]


def tone_of(differences: pd.DataFrame) -> str:
    if len(moved(differences)):
        return "uneven"
    return "unsettled" if differences["verdict"].isin(UNDECIDED).any() else "level"


def changed_fields(base: Game, changed: Game) -> list[tuple[str, str, str]]:
    """Each field that differs, with its two values."""
    found = changes(base, changed).items()
    return [(field_name(key, base, changed), as_text(a), as_text(b)) for key, (a, b) in found]


def field_name(key: str, *games: Game) -> str:
    """A card's field is shown with the card's name."""
    table_name, _, rest = key.partition(".")
    number, _, field = rest.partition(".")
    rows = (game.cards.by_id(table_name).get(int(number)) for game in games if rest)
    if row := next(filter(None, rows), None):
        card = f"{row.in_words} (no. {number})"
        return f"{words.plain(field.replace('.', ' '))} of {card}" if field else card
    return words.plain(key)


def change_in_words(base: Game, changed: Game, most: int = 6) -> str:
    fields = [f"{name} {old} → {new}" for name, old, new in changed_fields(base, changed)]
    return words.listed(fields, most)
