"""The review of one game: its mistakes, and the chance of winning over time."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import NOT_JUDGED
from codex_sim.batch.saved import SavedGame
from codex_sim.engine.game import State
from codex_sim.reports import charts, story, words
from codex_sim.reports.page import Finding, Page, Section, Step, folded, render
from codex_sim.reports.replay import stepper
from codex_sim.studies.solving import PERFECT_PLAY


def review_page(saved: SavedGame, frame: pd.DataFrame) -> Page:
    states = saved.states()
    names = [f"Seat {seat} ({name})" for seat, name in enumerate(saved.seats)]
    judged, unjudged = frame[frame["verdict"] != NOT_JUDGED], frame[frame["verdict"] == NOT_JUDGED]
    mistakes = list(frame[frame["mistake"]].sort_values("loss", ascending=False).itertuples())
    comments = {row.move: _comment(states[row.move], row) for row in mistakes}

    findings = [
        Finding(
            f"{names[row.seat]}, round {row.round}",
            f"Played: {story.in_words(states[row.move], row.action)}. {comments[row.move]}",
            "uneven",
            f"step={row.move + 1}",
        )
        for row in mistakes
    ]
    findings += [
        Finding(f"Not judged, {len(rows)} of {len(frame)} decisions", str(why), "unsettled")
        for why, rows in unjudged.groupby("why")
    ]
    marks = {move: f"A mistake. {comment}" for move, comment in comments.items()}
    sections = [Section("replay", "Step by step", [stepper(saved, marks)])]
    if len(judged):
        sections.insert(0, _chances(judged, states, names))
    end = states[-1]
    outcome = story.result(end, saved.seats) if end.is_over else "The game is unfinished."
    return Page(
        title=f"Review of a game of {saved.game.spec.title}",
        headline=f"{outcome} {_verdict(judged, len(frame), names)}",
        basis=_basis(judged),
        findings=findings,
        sections=sections,
        facts=[],
        command="",
        notices=[saved.game.notice] if saved.game.notice else [],
        steps=[Step("Click a mistake to see its position.")] if mistakes else [],
    )


def _verdict(judged: pd.DataFrame, decisions: int, names: list[str]) -> str:
    if judged.empty:
        return "Its decisions are not judged."
    if judged["mistake"].any():
        seats = judged.loc[judged["mistake"], "seat"].tolist()
        counts = [f"{seats.count(seat)} by {name.lower()}" for seat, name in enumerate(names)]
        text = f"Mistakes: {words.listed(counts, len(counts))}."
    elif (judged["judge"] == PERFECT_PLAY).all():
        text = "No mistake was found."
    else:
        text = "No mistake stands out from the noise."
    if len(judged) < decisions:
        text += f" Only {len(judged)} of its {decisions} decisions are judged."
    return text


def _basis(judged: pd.DataFrame) -> str:
    sentences = []
    for judge, rows in judged.groupby("judge", sort=False):
        if judge == PERFECT_PLAY:
            sentences.append(
                f"In {len(rows)} of the decisions nothing was hidden or left to chance, so every "
                "way on was tried, and the figures are exact for perfect play."
            )
        else:
            sentences.append(
                f"The bot {judge} played actions out from what their player could see, and the "
                "figures hold if everyone plays on as it does. Brackets hold 95% intervals."
            )
    if sentences:
        sentences.append("A shared win counts in part.")
    return " ".join(sentences)


def _comment(state: State, row: Any) -> str:
    better = story.in_words(state, row.best)
    text = f"Better was: {better}. It wins {_loss(row)} more of the games."
    return f"{text} Why: {row.why}." if row.why else text


def _loss(row: Any) -> str:
    loss = words.amount(row.loss, "share")
    return loss if row.judge == PERFECT_PLAY else f"{loss} ({words.interval(row, 'share')})"


def _chances(judged: pd.DataFrame, states: list[State], names: list[str]) -> Section:
    rows = []
    for row in judged.itertuples():
        state, has_other = states[row.move], row.best != row.action
        rows.append(
            [
                Markup('<a href="#step={0}">{0}</a>').format(row.move + 1),
                row.seat,
                story.in_words(state, row.action),
                words.amount(row.win, "share"),
                story.in_words(state, row.best) if has_other else "",
                _loss(row) if has_other else "",
                row.verdict if row.mistake else "",
            ]
        )
    heads = ["Step", "Seat", "Played", "Wins", "Compared with", "Which wins more by", ""]
    curves = judged.assign(
        step=judged["move"] + 1,
        who=[names[seat] for seat in judged["seat"]],
        estimate=judged["win"],
        low=judged["win_low"],
        high=judged["win_high"],
    )
    title = "The chance of winning"
    chart = charts.lines(curves, "step", title, "share", "", "who", [1 / len(names)])
    table = folded("Every decision", render("table.html", heads=heads, rows=rows))
    note = "Each as that player could judge it, so they need not add up."
    return Section("chances", title, [charts.side_by_side([chart]), table], note)
