"""Advice in words, and as moves for the table to draw."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import pandas as pd

from codex_sim.analysis.verdicts import NOT_JUDGED
from codex_sim.engine.game import State
from codex_sim.reports import words
from codex_sim.reports.story import in_own_words, in_words
from codex_sim.studies.advice import WORSE
from codex_sim.studies.solving import PERFECT_PLAY

HEADS = ["Action", "Wins", "Against the first", "", "What the first brings by the end, on average"]
MOST_DRAWN, _FEWEST_DRAWN = 5, 3  # moves

_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five"}


def worded(state: State, ranked: pd.DataFrame) -> pd.DataFrame:
    return ranked.assign(action=in_own_words(state, ranked["action"].tolist()))


def as_data(state: State, ranked: pd.DataFrame) -> pd.DataFrame:
    """For programs: each card by its name in the tables, and its id."""
    named = [in_words(state, action, "{0.label} [{0.id}]") for action in ranked["action"]]
    return ranked.assign(action=named)


def is_judged(ranked: pd.DataFrame) -> bool:
    return bool(ranked["verdict"].iloc[0] != NOT_JUDGED)


def advice_sentence(ranked: pd.DataFrame) -> str:
    first = ranked.iloc[0]
    if not is_judged(ranked):
        return f"Not judged. {first['why']}"
    equals = (ranked["verdict"] != WORSE).sum() - 1
    if first["judge"] == PERFECT_PLAY:
        share = words.amount(first["estimate"], "share")
        text = f"Best: {first['action']}. With perfect play, its share of the win is {share}."
        return f"{text} That holds for {equals} more." if equals else text
    if equals:
        return f"{equals + 1} moves are about equal. One of them: {first['action']}."
    return (
        f"Best: {first['action']}. It wins {words.about(first, 'share')}, "
        f"if everyone plays on as {first['judge']} does."
    )


def advice_rows(ranked: pd.DataFrame) -> Iterator[list[str]]:
    for row in ranked.itertuples():
        gap = SimpleNamespace(estimate=row.gap, low=row.gap_low, high=row.gap_high)
        behind = chance(gap, row.judge, signed=True) if row.Index else ""
        yield [
            f"{row.Index + 1}. {row.action}",
            chance(row, row.judge),
            behind,
            row.verdict,
            row.why,
        ]


def chance(row: Any, judge: str, signed: bool = False) -> str:
    """A share of the win, which is exact if it is that of perfect play."""
    if judge == PERFECT_PLAY:
        return words.amount(row.estimate, "share", signed=signed)
    return words.about(row, "share", signed)


def basis_of(judge: str) -> str:
    if judge == PERFECT_PLAY:
        return "The chances are exact, for perfect play."
    return f"The chances hold if everyone plays on as {judge} does."


def reason_of(why: str, subject: str) -> str:
    """The first of the reasons that rollouts found, as a sentence on the better move."""
    first = why.partition("; ")[0]
    if first[:1].isdigit():
        return f"{subject} brings {first} by the end, on average."
    return first and f"{subject} {first}."


def drawn_advice(state: State, ranked: pd.DataFrame) -> dict[str, Any]:
    """All moves that may be the best, or the next ones too if those are few."""
    caveat = ranked.attrs["caveat"]
    if not is_judged(ranked):
        return {"text": advice_sentence(ranked), "basis": caveat, "moves": []}
    equals, judge = int((ranked["verdict"] != WORSE).sum()), ranked["judge"].iloc[0]
    ordered = ranked.sort_values("verdict", key=lambda column: column == WORSE, kind="stable")
    rows = list(ordered.head(min(max(equals, _FEWEST_DRAWN), MOST_DRAWN)).itertuples())
    reasons = [reason_of(row.why, "Move 1") for row in rows]
    moves = [
        {
            "action": int(row.action),
            "badge": number,
            "title": f"{number}. Wins {chance(row, judge)}",
            "words": text,
            "reason": reason,
        }
        for number, (row, text, reason) in enumerate(
            zip(rows, in_own_words(state, [row.action for row in rows]), reasons, strict=True), 1
        )
    ]
    for row, move in zip(rows[:0:-1], moves[:0:-1], strict=True):
        if row.why:  # the first move gets the reason that sets it apart from its nearest rival
            moves[0]["reason"] = reason_of(row.why, f"Against move {move['badge']}, it")
    text = _on_equals(equals, len(rows), "equally good" if judge == PERFECT_PLAY else "about equal")
    basis = [basis_of(judge), caveat]
    if any(row.estimate > rows[0].estimate for row in rows):
        basis.insert(
            1, "The order comes from other games than these figures, and may differ by chance."
        )
    return {"text": text, "basis": " ".join(filter(None, basis)), "moves": moves}


def _on_equals(equals: int, shown: int, alike: str) -> str:
    if equals == 1:
        return "Move 1 is the best." if shown > 1 else "This is the move to make."
    if equals > shown:
        return f"These {_NUMBERS[shown]} moves and {equals - shown} more are {alike}."
    return f"{'These' if equals == shown else 'The first'} {_NUMBERS[equals]} moves are {alike}."
