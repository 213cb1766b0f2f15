"""What does each card do to the game? A run without it, against one with all."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from codex_sim.analysis.differences import differences
from codex_sim.analysis.frames import labelled, rows_where, stacked
from codex_sim.analysis.topics import OVERALL, SEATS, narrowed
from codex_sim.analysis.verdicts import judge_differences
from codex_sim.engine.cards import LARGEST_ID, CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.errors import InputError, unknown, whole_number
from codex_sim.studies.runner import Runs, Study, StudyRunner, first_doubt, named, run_name
from codex_sim.studies.trust import doubts_of_rows, withheld
from codex_sim.tables.loading import load

TOPICS = [OVERALL, narrowed(SEATS, SEATS.judged)]


@dataclass(frozen=True, kw_only=True)
class LeaveOut(Study):
    key: Key


def leave_out_study(
    game: str | Game,
    games: int | float | None = None,
    bots: Any = None,
    *,
    table: str | None = None,
    ids: int | str | Iterable[int] | None = None,
    **common: Any,
) -> LeaveOut:
    runner = StudyRunner("leave-out", game, games, **common)
    cards = runner.game.cards
    if not cards.tables:
        raise InputError(f"{runner.game.name} has no cards to leave out.")
    table = next(iter(cards.tables)) if table is None else table
    if table not in cards.tables:
        raise unknown("table", table, cards.tables)
    key, names = Key(table.removesuffix("s"), table), cards.names(table)
    chosen, bases = _chosen(key, names, ids), runner.plans(bots)
    plans = named(bases, "base")
    for card in chosen:
        rest = {**cards.tables, table: tuple(row for row in cards[table] if row.id != card)}
        try:
            without = runner.plans(bots, load(runner.game, cards=CardSet(rest, cards.added)))
        except InputError as error:
            raise InputError(f"Cannot leave out {key.name} {card}. {error}") from None
        plans |= named(without, f"without-{card}")

    def measured(runs: Runs) -> pd.DataFrame:
        frames = []
        for players in (plan.players for plan in bases):
            base, each = runs[run_name(players, "base")], []
            for card in chosen:
                found = differences(base, runs[run_name(players, f"without-{card}")], TOPICS)
                each.append(labelled(found, players=players, **{key.name: card}, name=names[card]))
            frames.append(judge_differences(stacked(each), runner.threshold))
        return stacked(frames)

    with runner.opened(bases[0], {"the table": table}):
        count = runner.games(plans, lambda pilot: rows_where(measured(pilot), metric=SEATS.judged))
        runs = runner.play_all(plans, count)
        frame = measured(runs)
        frame = withheld(frame, doubts_of_rows(bases[0], [key], frame))
        return LeaveOut(key=key, **runner.result(frame, runs, first_doubt(runs)))


def _chosen(key: Key, names: dict[int, str], ids: Any) -> list[int]:
    given = names if ids is None else ids.split(",") if isinstance(ids, str) else ids
    listed = given if isinstance(given, Iterable) else [given]
    chosen = sorted({whole_number("An id", number, 0, LARGEST_ID) for number in listed})
    if not chosen:
        raise InputError(f"There is no {key.name} to leave out.")
    if strange := [number for number in chosen if number not in names]:
        raise unknown(key.name, str(strange[0]), map(str, names))
    return chosen
