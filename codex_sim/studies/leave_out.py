"""What does each card do to the game? A run without it, against one with all."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from codex_sim.analysis.contests import SEATS, overall_topic, seats_topic
from codex_sim.analysis.differences import differences
from codex_sim.analysis.frames import labelled, rows_where, stacked
from codex_sim.analysis.topics import narrowed
from codex_sim.analysis.verdicts import judge_differences
from codex_sim.engine.cards import LARGEST_ID, CardSet
from codex_sim.engine.game import Game
from codex_sim.engine.topics import Key
from codex_sim.errors import InputError, unknown, whole_number
from codex_sim.studies.options import Count
from codex_sim.studies.played import Played, Study, first_doubt, named, run_name
from codex_sim.studies.runner import StudyRunner
from codex_sim.studies.trust import doubts_of_rows, withheld
from codex_sim.tables.loading import load

_WITHOUT = "without-"


@dataclass(frozen=True, kw_only=True)
class LeaveOut(Study):
    key: Key


def leave_out_study(
    game: str | Game,
    games: Count = None,
    bots: Any = None,
    *,
    table: str | None = None,
    ids: int | str | Iterable[int] | None = None,
    **options: Any,
) -> LeaveOut:
    """How length, scores and the seats' win rates differ without each card: without minus with.

    `table` is by default the game's first, and `ids` all of its cards. The other keywords are
    those of `balance`.
    """
    runner = StudyRunner("leave-out", game, games, **options)
    cards = runner.game.cards
    if not cards.tables:
        raise InputError(f"{runner.game.name} has no cards to leave out.")
    table = next(iter(cards.tables)) if table is None else table
    if table not in cards.tables:
        raise unknown("table", table, cards.tables)
    key = _key(table)
    chosen, bases = _chosen(key, cards.names(table), ids), runner.plans(bots)
    plans = named(bases, "base")
    for card in chosen:
        rest = {**cards.tables, table: tuple(row for row in cards[table] if row.id != card)}
        try:
            without = runner.plans(bots, load(runner.game, cards=CardSet(rest, cards.added)))
        except InputError as error:
            raise InputError(f"Cannot leave out {key.name} {card}. {error}") from None
        plans |= named(without, f"{_WITHOUT}{card}")
    with runner.opened(bases[0], {"the table": table}):
        count = runner.games(
            plans, lambda pilot: rows_where(_measured(runner.played(pilot)), topic=SEATS.name)
        )
        return leave_out_of(runner.played(runner.play_all(plans, count)))


def leave_out_of(played: Played) -> LeaveOut:
    key, frame = _key(played.settings["the table"]), _measured(played)
    frame = withheld(frame, doubts_of_rows(played.first_run.plan, [key], frame))
    return LeaveOut(key=key, **played.found(frame, first_doubt(played.runs)))


def _key(table: str) -> Key:
    return Key(table.removesuffix("s"), table)


def _measured(played: Played) -> pd.DataFrame:
    key, frames = _key(played.settings["the table"]), []
    names, seats = played.game.cards.names(str(key.table)), seats_topic(played.game)
    topics = [overall_topic(played.game), narrowed(seats, seats.measures[0].metric)]
    for players in played.player_counts:
        base, each = played.run(players, "base"), []
        for card, name in names.items():
            if without := played.runs.get(run_name(players, f"{_WITHOUT}{card}")):
                found = differences(base, without, topics)
                each.append(labelled(found, players=players, **{key.name: card}, name=name))
        frames.append(judge_differences(stacked(each), played.threshold))
    return stacked(frames)


def _chosen(key: Key, names: dict[int, str], ids: Any) -> list[int]:
    given = names if ids is None else ids.split(",") if isinstance(ids, str) else ids
    listed = given if isinstance(given, Iterable) else [given]
    chosen = sorted({whole_number("An id", number, 0, LARGEST_ID) for number in listed})
    if not chosen:
        raise InputError(f"There is no {key.name} to leave out.")
    if strange := [number for number in chosen if number not in names]:
        raise unknown(key.name, str(strange[0]), map(str, names))
    return chosen
