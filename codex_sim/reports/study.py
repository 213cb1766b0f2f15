"""What the reports of all studies share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import HIGHER, LOWER, UNDECIDED, games_needed
from codex_sim.commands import command_line
from codex_sim.reports import again, words
from codex_sim.reports.intervals import Series
from codex_sim.reports.page import (
    Page,
    Step,
    facts_of,
    legend_of,
    notices_of,
    render,
    strength_of,
    training_step,
)
from codex_sim.studies.played import Study


def study_page(
    study: Study, *, basis: str, facts: Sequence[tuple[str, str]] = (), **parts: Any
) -> Page:
    """`parts` are those of a Page. It adds the base's rules and cards, and any doubt."""
    runs = list(study.runs.values())
    _, *settings = facts_of(runs[:1], study.game)
    if study.doubt:
        step = training_step(study.game, study.folder, study.doubt) or Step(study.doubt.remedy)
        if (bot := study.doubt.better_bot) and not step.command:
            step = again.with_bot(study, f"Let {bot} play", bot, runs[0].games, len(runs))
        headline = f"Not judged. {study.doubt.reason}"
        parts |= {"headline": headline, "findings": [], "glances": [], "steps": [step]}
    total = f"{sum(run.games for run in runs):,} in {len(runs):,} runs"
    return Page(
        basis=f"{basis} {words.ON_INTERVALS}",
        facts=[("Games", total), *facts, *settings],
        command=command_line(*study.typed) if study.typed else "",
        strength=strength_of(runs),
        notices=notices_of(runs),
        **parts,
    )


def first_why(frame: pd.DataFrame) -> str:
    """Why the first row that is not judged is not, and what to run; empty if all are."""
    return str(next(filter(None, frame["why"]), ""))


def played(study: Study, bots: Sequence[str] = ()) -> str:
    """ "10,000 deals for 2 and 3 players, played by steady"."""
    run = study.first_run
    counts = words.listed([str(count) for count in study.player_counts])
    by = words.bots(bots or run.plan.labels)
    deals = f"{run.games:,}"
    if len(lengths := study.deal_counts) > 1:
        deals = f"{min(lengths):,} to {max(lengths):,}"
    return f"{deals} deals for {counts} players, played by {by}"


def more_games(study: Study, judged: pd.DataFrame) -> Iterator[Step]:
    if needed := games_needed(judged, max(study.deal_counts), study.threshold):
        yield again.with_games(study, "To settle what is still open, play more games", needed)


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


def by_players(
    frame: pd.DataFrame, reference: float | None = None, band: float = 0
) -> list[Series]:
    return [Series(f"{n} players", rows, reference, band) for n, rows in frame.groupby("players")]


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    return render("rows.html", heads=heads, rows=rows)


def cell(row: Any, unit: str, signed: bool = False) -> Markup:
    return Markup("<b>{}</b> <small>{}</small>").format(
        *words.estimate_and_reach(row, unit, signed)
    )


def moved(differences: pd.DataFrame) -> pd.DataFrame:
    return differences[differences["verdict"].isin([HIGHER, LOWER])]


def tone_of(differences: pd.DataFrame) -> str:
    if len(moved(differences)):
        return "uneven"
    return "open" if differences["verdict"].isin(UNDECIDED).any() else "level"
