"""The review of one game: its mistakes, the chance of winning over time, and luck against skill."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.batch.saved import SavedGame
from codex_sim.report import charts, story, words
from codex_sim.report.page import Finding, Page, Section, Step, folded, render
from codex_sim.report.replay import stepper
from codex_sim.studies.review import SMALLEST_MISTAKE, luck_and_skill

_TWO_ERRORS = 1.96


def review_page(saved: SavedGame, frame: pd.DataFrame) -> Page:
    states = saved.states()
    names = [f"Seat {seat} ({name})" for seat, name in enumerate(saved.seats)]
    mistakes = list(frame[frame["mistake"]].sort_values("loss", ascending=False).itertuples())

    def said(row: Any, action: int) -> str:
        return story.in_words(states[row.move], action)

    def comment(row: Any) -> str:
        text = f"Better was: {said(row, row.best)}. It wins {_loss(row)} more of the games."
        return text + f" Why: {row.why}." * bool(row.why)

    findings = [
        Finding(
            f"{names[row.seat]}, round {row.round}",
            f"Played: {said(row, row.action)}. {comment(row)}",
            "uneven",
            f"step={row.move + 1}",
        )
        for row in mistakes
    ]
    if wins := states[-1].wins:
        findings += [
            Finding(names[row.seat], _luck_and_skill(row))
            for row in luck_and_skill(frame, wins).itertuples()
        ]
    rows = [
        [
            Markup('<a href="#step={0}">{0}</a>').format(row.move + 1),
            row.seat,
            said(row, row.action),
            words.amount(row.win, "share"),
            said(row, row.best) if row.loss else "",
            _loss(row) if row.loss else "",
            "mistake" * row.mistake,
        ]
        for row in frame.itertuples()
    ]
    table = render(
        "table.html", heads=["Step", "Seat", "Played", "Wins", "Best found", "Cost", ""], rows=rows
    )
    curves = frame.assign(
        step=frame["move"] + 1, who=[names[s] for s in frame["seat"]], estimate=frame["win"]
    )
    reach = _TWO_ERRORS * (frame["win"] * (1 - frame["win"]) / frame["n"]) ** 0.5
    curves = curves.assign(low=frame["win"] - reach, high=frame["win"] + reach)
    chart = charts.lines(
        curves, "step", "The chance of winning", "share", "", "who", [1 / len(names)]
    )
    counts = [
        f"{sum(row.seat == seat for row in mistakes)} by {name.lower()}"
        for seat, name in enumerate(names)
    ]
    outcome = story.result(states[-1], saved.seats) if wins else "The game is unfinished."
    return Page(
        title=f"Review of a game of {saved.game.spec.title}",
        headline=f"{outcome} "
        + (
            f"Mistakes: {words.listed(counts, 4)}."
            if mistakes
            else "No mistake stands out from the noise."
        ),
        basis="A bot played each action out, from what its player could see, beside the best "
        "other that it found. A mistake surely costs something, and came out at "
        f"{SMALLEST_MISTAKE:.0%} or more. Brackets hold 95% intervals.",
        findings=findings,
        sections=[
            Section(
                "chances",
                "The chance of winning",
                [charts.side_by_side([chart]), folded("Every decision", table)],
                "Each as that player could judge it, so they need not add up.",
            ),
            Section(
                "replay",
                "Step by step",
                [stepper(saved, {row.move: f"A mistake. {comment(row)}" for row in mistakes})],
            ),
        ],
        facts=[],
        command="",
        notices=[saved.game.notice] * bool(saved.game.notice),
        steps=[Step("Click a mistake to see its position.")] * bool(mistakes),
    )


def _loss(row: Any) -> str:
    return f"{words.amount(row.loss, 'share')} ({words.interval(row, 'share')})"


def _luck_and_skill(row: Any) -> str:
    result, skill, luck = (
        f"{100 * x:+.0f}".replace("-", "−") for x in (row.result, row.skill, row.luck)
    )
    return (
        f"Its result is {result} percentage points from a fair share: roughly {skill} from the "
        f"decisions of all players, and {luck} from luck."
    )
