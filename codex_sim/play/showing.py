"""What the page asks and is told: while a game is on, only what the person's view shows."""

import itertools
from collections.abc import Iterable
from typing import Any

import pandas as pd
from flask import abort, request

from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.engine.game import State
from codex_sim.reports import advice, seeing, story
from codex_sim.reports.page import render

MOST_ADVISED = 5  # actions


def asked_by_page() -> dict[str, Any]:
    asked = request.get_json()
    return asked if isinstance(asked, dict) else abort(400, "Send a JSON object.")


def game_as_seen(saved: SavedGame) -> dict[str, Any]:
    states, seat = saved.states(), saved.seats.index(PERSON)
    state, own = states[-1], own_moves(saved, states)
    steps = [
        story.step_in_words(states[move], saved.actions[move], states[move + 1], seat)
        for move in range(own[-1] if own else 0, len(saved.actions))
    ]
    panels, codes = state.seen_by(seat), state.legal_codes()
    if state.is_over:
        panels.insert(0, ("Final scoring", story.final_table(state, saved.seats)))
    return {
        "stamp": saved.stamp,
        "status": _status(state, saved.seats, seat),
        "scores": [
            f"Seat {other} ({name}){_score(state, other, seat)}"
            for other, name in enumerate(saved.seats)
        ],
        "told": _without_counting_secrets(steps),
        "panels": panels_of(panels),
        "actions": list(zip(codes, story.in_own_words(state, codes), strict=True)),
        "is_over": state.is_over,
        "can_undo": bool(own),
    }


def own_moves(saved: SavedGame, states: list[State]) -> list[int]:
    return [move for move, state in enumerate(states[:-1]) if saved.seats[state.player] == PERSON]


def _status(state: State, names: tuple[str, ...], viewer: int) -> str:
    if state.is_over:
        return story.result(state, names)
    if seeing.shows_rounds(state, viewer):
        return f"Round {state.rounds + 1}: your turn."
    return "Your turn."


def _score(state: State, seat: int, viewer: int) -> str:
    is_shown = state.is_over or seeing.shows_score(state, seat, viewer)
    return f": {state.scores[seat]}" if is_shown else ""


def _without_counting_secrets(steps: list[str]) -> list[str]:
    """How many hidden choices a rival made in a row may be a secret too."""
    told: list[str] = []
    for step, repeats in itertools.groupby(steps):
        told += [step] if step.endswith(f"{story.HIDDEN_CHOICE}.") else repeats
    return told


def panels_of(panels: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    return [{"title": title, "picture": str(picture)} for title, picture in panels]


def advice_of(state: State, ranked: pd.DataFrame) -> dict[str, Any]:
    worded = advice.worded(state, ranked)
    text = f"{advice.advice_sentence(worded)} {ranked.attrs['caveat']}"
    if not advice.is_judged(ranked):
        return {"action": None, "text": text, "table": ""}
    rows = advice.advice_rows(worded.head(MOST_ADVISED))
    table = render("table.html", heads=advice.HEADS, rows=rows)
    return {"action": int(ranked["action"][0]), "text": text, "table": str(table)}
