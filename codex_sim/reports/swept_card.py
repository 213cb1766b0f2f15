"""A sweep of one field of one card: at which values the card is fair."""

import itertools
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.topics import fair_values
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    FEWEST_GAMES,
    LEVELLED,
    NOT_JUDGED,
    STRONG,
    UNSETTLED,
    WEAK,
)
from codex_sim.engine.topics import Topic
from codex_sim.reports import study as common
from codex_sim.reports import words
from codex_sim.reports.labels import Label, label_of, label_of_card
from codex_sim.reports.page import Step, game_command
from codex_sim.studies.fields import as_text
from codex_sim.studies.sweep import Sweep, varied_cards
from codex_sim.tables.loading import load

_MOST_DRAWN = 12  # versions of a card


@dataclass(frozen=True)
class SweptCard:
    """The card whose one field is all that is varied, with its verdict at each value."""

    study: Sweep
    topic: Topic
    number: int
    rows: pd.DataFrame

    @classmethod
    def of(cls, study: Sweep) -> "SweptCard | None":
        varied = varied_cards(study.fields, study.topics) if len(study.fields) == 1 else ()
        for topic, number in itertools.islice(varied, 1):
            metric, own = topic.judged or topic.compared, {topic.keys[0].name: number}
            if metric and len(
                rows := rows_where(study.frame, topic=topic.name, metric=metric, **own)
            ):
                return cls(study, topic, number, rows)
        return None

    @property
    def key(self) -> str:
        return self.study.fields[0].key

    @property
    def column(self) -> str:
        return words.plain(self.key.rpartition(".")[2])

    @property
    def name(self) -> str:
        return words.capital(label_of(self.study.game, self.topic.keys, [self.number]).short)

    @property
    def heading(self) -> str:
        return f"{self.name}, by its {self.column}"

    def verdicts(self) -> dict[Any, str]:
        """By value. Over several numbers of players, the gravest counts."""
        order = [STRONG, WEAK, NOT_JUDGED, UNSETTLED, BORDERLINE, LEVELLED]
        groups = self.rows.groupby(self.key, sort=False)["verdict"]
        return {value: min(verdicts, key=order.index) for value, verdicts in groups}

    def _values(self, verdict: str) -> list[str]:
        return [str(value) for value, its in self.verdicts().items() if its == verdict]

    def _with(self, values: list[str]) -> str:
        listed = words.listed(values, 5)
        if self.column == "points":
            return f"with {listed} point{'' if values == ['1'] else 's'}"
        return f"with its {self.column} at {listed}"

    def _nearest(self, values: list[str]) -> str:
        """Of these values, the one at which it came out nearest to fair."""
        rows = self.rows[self.rows[self.key].astype(str).isin(values)]
        gaps = (rows["estimate"] - fair_values(self.topic, rows)).abs()
        return str(gaps.groupby(rows[self.key]).max().idxmin())

    def answer(self) -> str:
        faults = [
            f"{words.said(verdict)} {self._with(values)}"
            for verdict in (WEAK, STRONG)
            if (values := self._values(verdict))
        ]
        rest = f"; it is {words.clauses(faults)}" if faults else ""
        if fair := self._values(LEVELLED):
            return f"{self.name} is fair {self._with(fair)}{rest}."
        unsure = self._values(BORDERLINE) + self._values(UNSETTLED)
        if not unsure and faults:
            return f"{self.name} is {words.clauses(faults)}."
        if not unsure or self.rows["n"].min() < FEWEST_GAMES:
            return f"There are too few games to say with which {self.column} {self.name} is fair."
        nearest = self._with([self._nearest(unsure)])
        return f"{self.name} came out nearest to fair {nearest}, which is not yet sure{rest}."

    def drawn(self) -> list[Label]:
        table, field = str(self.topic.keys[0].table), self.study.fields[0]
        verdicts, labels = list(self.verdicts().values()), []
        for value, verdict in list(zip(field.values, verdicts, strict=True))[:_MOST_DRAWN]:
            game = load(self.study.game, {field.key: value})
            label = label_of_card(game, table, game.cards.by_id(table)[self.number])
            said = "fair" if verdict == LEVELLED else words.said(verdict)
            labels.append(replace(label, caption=said + (" (now)" if value == field.base else "")))
        return labels

    def next_step(self) -> Step:
        study, fair = self.study, self._values(LEVELLED)
        if as_text(study.fields[0].base) in fair:
            return Step(f"Keep its {self.column} at {as_text(study.fields[0].base)}.")
        if not fair and (step := next(common.more_games(study, self.rows), None)):
            return step
        if not (fair := fair or self._values(BORDERLINE)):
            return Step(
                "None of these is fair. Change something else on the card, or try other values."
            )
        best = self._nearest(fair)
        command = game_command(
            "compare", study.game, study.folder, "--change", f"{self.key}={best}"
        )
        return Step(f"Set its {self.column} to {best}, and see what else that changes:", command)
