"""The report of `tournament`: ratings, and the cross-table."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import BORDERLINE, LEVELLED, NOT_JUDGED, STRONG, UNSETTLED, WEAK
from codex_sim.engine.topics import Key
from codex_sim.reports import study as common
from codex_sim.reports import words
from codex_sim.reports.intervals import interval_table
from codex_sim.reports.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.studies.played import Study


def tournament_page(study: Study) -> Page:
    bots = list(_ranked(study.frame)["bot"].unique())
    frame = study.frame.sort_values("bot", key=lambda column: column.map(bots.index), kind="stable")

    def chart(metric: str, unit: str, title: str, reference: float | None = None) -> Any:
        series = common.by_players(
            rows_where(frame, metric=metric).drop(columns="verdict"), reference
        )
        keys = [Key("bot", words=bots)]
        return interval_table(study.game, keys, series, unit, title, reference is not None)

    crosses = [
        common.table([f"{players} players", *bots], _cross_table(rows, bots))
        for players, rows in frame.groupby("players")
    ]
    sections = [
        Section(
            "ratings",
            "Ratings",
            [
                chart("win", "share", "Win rate"),
                folded("Score", chart("score", "points", "Score")),
            ],
            "The ratings above are on Elo's scale, with an average of 0: a bot rated 400 higher "
            "finishes ahead ten times for each time that it finishes behind.",
        ),
        Section(
            "cross",
            "Cross-table",
            crosses,
            "How often the row's bot finishes ahead of the column's. A tie counts as half.",
        ),
    ]
    return common.study_page(
        study,
        title=f"Which bot plays {study.game.spec.title} best?",
        headline=" ".join(_headline(study, n, rows) for n, rows in frame.groupby("players")),
        basis=f"{common.played(study, bots)} in every seat order.",
        findings=list(_findings(study, frame)),
        glances=[chart("rating", "rating", "Rating", 0)],
        sections=sections,
        steps=[
            Step(
                "Judge the game with the best of them:",
                game_command("balance", study.game, study.folder, "--bots", bots[0]),
            ),
            *common.more_games(study, rows_where(frame, metric="ahead")),
        ],
    )


def _cross_table(frame: pd.DataFrame, bots: list[str]) -> list[list[Any]]:
    found = {(row.bot, row.opponent): row for row in rows_where(frame, metric="ahead").itertuples()}
    return [
        [bot, *("–" if other == bot else common.cell(found[bot, other], "share") for other in bots)]
        for bot in bots
    ]


def _ranked(frame: pd.DataFrame) -> pd.DataFrame:
    ratings = rows_where(frame, metric="rating")
    return ratings.sort_values(["players", "estimate"], ascending=[True, False])


def _headline(study: Study, players: Any, frame: pd.DataFrame) -> str:
    best = _ranked(frame)["bot"].iloc[0]
    met = rows_where(frame, metric="ahead", bot=best)
    where = f"With {players} players: " if len(study.player_counts) > 1 else ""
    if (met["verdict"] == STRONG).all():
        return f"{where}{best} beats every other bot."
    reasons = {
        WEAK: "it loses to",
        LEVELLED: "it is level with",
        BORDERLINE: "it is only just apart from",
        UNSETTLED: "there are too few games to part it from",
        NOT_JUDGED: "it is not judged against",
    }
    doubts = [
        f"{reason} {words.listed(list(rows['opponent']))}"
        for verdict, reason in reasons.items()
        if len(rows := rows_where(met, verdict=verdict))
    ]
    text = f"{where}{best} is rated highest, but {' and '.join(doubts)}."
    return f"{text} {common.first_why(met)}".rstrip()


def _findings(study: Study, frame: pd.DataFrame) -> Iterator[Finding]:
    for rating in _ranked(frame).itertuples():
        met = rows_where(frame, metric="ahead", bot=rating.bot, players=rating.players)
        ahead = [f"{r.opponent} in {words.about(r, 'share')}" for r in met.itertuples()]
        subject = f"{rating.bot} is rated {words.about(rating, 'rating', True)}"
        text = f"It finishes ahead of {words.listed(ahead)} of games."
        yield Finding(common.for_players(study, subject, rating.players), text, anchor="cross")
