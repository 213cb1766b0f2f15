"""The review of one game: the chance of winning over time, and each mistake drawn on the table."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.verdicts import NOT_JUDGED
from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.engine.game import State
from codex_sim.reports import advice, story, words
from codex_sim.reports.charts import COLOURS
from codex_sim.reports.page import Finding, Page, render
from codex_sim.reports.table import Steps
from codex_sim.studies.solving import PERFECT_PLAY


def review_page(saved: SavedGame, frame: pd.DataFrame) -> Page:
    """A step shows the position before a decision, as its player saw it."""
    states, steps = saved.states(), Steps(saved.game, saved.seats)
    end, names = states[-1], steps.names
    frame = frame[[not story.situation_of(states[move]).is_formality for move in frame["move"]]]
    frame = frame.assign(step=range(len(frame)))
    for row in frame.itertuples():
        state = states[row.move]
        told = story.step_as_seen(state, row.action, states[row.move + 1], names)
        drawn = {"advice": _decision(state, row), "is_mistake": bool(row.mistake)}
        steps.add(state, row.seat, state.seen_by(row.seat), **told, **drawn)
    if end.is_over:
        steps.add_end(end)

    judged, unjudged = frame[frame["verdict"] != NOT_JUDGED], frame[frame["verdict"] == NOT_JUDGED]
    mistakes = sorted(
        frame[frame["mistake"]].itertuples(),
        key=lambda row: (saved.seats[row.seat] != PERSON, -row.loss),
    )
    findings = [_on_mistake(states[row.move], row, names[row.seat]) for row in mistakes]
    findings += [
        Finding(f"{len(rows)} of {len(frame)} decisions are not judged", str(why), "open")
        for why, rows in unjudged.groupby("why")
    ]
    outcome = story.outcome(end, names) if end.is_over else "The game is unfinished."
    graph = _graph(judged, names, len(steps.steps) - 1) if len(judged) else Markup()
    return Page(
        title=f"Review of a game of {saved.game.spec.title}",
        headline=f"{outcome} {_verdict(judged, len(frame), names)}",
        basis=" ".join(_basis(judged)),
        table=_mark_of(saved) + graph + steps.drawn(mistakes[0].step if mistakes else 0),
        findings=findings,
        notices=[saved.game.notice] if saved.game.notice else [],
    )


def is_review_of(saved: SavedGame, page: Path) -> bool:
    """Whether that file reviews this very game, which an undo may have changed since."""
    return page.is_file() and _mark_of(saved).encode() in page.read_bytes()


def _mark_of(saved: SavedGame) -> Markup:
    played = saved.game.name, saved.game.digest(), saved.seats, saved.seed, saved.number
    digest = hashlib.sha256(repr((played, saved.actions)).encode()).hexdigest()
    return Markup(f"<!-- the review of {digest} -->")


def _verdict(judged: pd.DataFrame, decisions: int, names: list[str]) -> str:
    if judged.empty:
        return "Its decisions are not judged."
    if judged["mistake"].any():
        seats = judged.loc[judged["mistake"], "seat"].tolist()
        counts = [
            f"{seats.count(seat)} by {'you' if name == story.YOU else name}"
            for seat, name in enumerate(names)
        ]
        text = f"Mistakes: {words.listed(counts, len(counts))}."
    elif (judged["judge"] == PERFECT_PLAY).all():
        text = "No mistake was found."
    else:
        text = "No mistake stands out from the noise."
    if len(judged) < decisions:
        text += f" Only {len(judged)} of its {decisions} decisions are judged."
    return text


def _basis(judged: pd.DataFrame) -> Iterator[str]:
    for judge, rows in judged.groupby("judge", sort=False):
        if judge == PERFECT_PLAY:
            yield (
                f"In {len(rows)} of the decisions nothing was hidden or left to chance, so every "
                "way on was tried, and the figures are exact for perfect play."
            )
        else:
            yield (
                f"The bot {judge} played moves out from what their player could see, and the "
                "figures hold if everyone plays on as it does. The players see different cards, so "
                f"their chances need not add up. {words.ON_INTERVALS}"
            )
    if len(judged):
        yield "A shared win counts in part."


def _own_chance(row: Any) -> str:
    own = SimpleNamespace(estimate=row.win, low=row.win_low, high=row.win_high)
    return advice.chance(own, row.judge)


def _loss(row: Any) -> str:
    loss = SimpleNamespace(estimate=row.loss, low=row.low, high=row.high)
    return advice.chance(loss, row.judge)


def _on_mistake(state: State, row: Any, name: str) -> Finding:
    played, better = (story.in_words(state, action) for action in (row.action, row.best))
    text = f"A better move wins {_loss(row)} more of the games. {advice.reason_of(row.why, 'It')}"
    spelled = f"Played: {played}. Better: {better}."
    subject = f"{name}, round {row.round}"
    return Finding(subject, text.strip(), "uneven", f"step={row.step}", in_words=spelled)


def _decision(state: State, row: Any) -> dict[str, Any]:
    """The move that was played, and then the better ones."""
    played = {
        "action": int(row.action),
        "badge": "✗" if row.mistake else "✓",
        "title": "Played" if row.verdict == NOT_JUDGED else f"Played: wins {_own_chance(row)}",
        "words": story.in_words(state, row.action),
        "reason": "",
        "is_played": bool(row.mistake),
    }
    if row.verdict == NOT_JUDGED:
        return {"text": "Not judged.", "basis": row.why, "moves": [played | {"badge": "?"}]}
    better = [
        {
            "action": move["action"],
            "badge": number,
            "title": f"{number}. Wins {advice.chance(SimpleNamespace(**move), row.judge)}",
            "words": story.in_words(state, move["action"]),
            "reason": advice.reason_of(move["why"], "It"),
        }
        for number, move in enumerate(row.better, 1)
    ]
    text = "No mistake was found here."
    if row.mistake:
        text = f"A mistake: a better move wins {_loss(row)} more of the games."
    return {"text": text, "basis": advice.basis_of(row.judge), "moves": [played, *better]}


def _graph(judged: pd.DataFrame, names: list[str], last_step: int) -> Markup:
    """In per cent of its width, and of its height from the top."""
    placed = judged.assign(
        x=(100 * judged["step"] / max(last_step, 1)).round(2),
        y=(100 - 100 * judged["win"]).round(1),
    )
    curves = [
        (
            names[seat],
            COLOURS[seat % len(COLOURS)],
            " ".join(f"{r.x},{r.y}" for r in own.itertuples()),
        )
        for seat, own in placed.groupby("seat")
    ]
    mistakes = [
        (row.step, row.x, row.y, f"A mistake in round {row.round}: {names[row.seat]}")
        for row in placed[placed["mistake"]].itertuples()
    ]
    return render("chances.html", curves=curves, mistakes=mistakes, fair=100 - 100 / len(names))
