"""The report of `price` for a column of the cards that players choose."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from codex_sim.analysis.fairness import FAIR, TOO_STRONG
from codex_sim.reports import choices, words
from codex_sim.reports import study as common
from codex_sim.reports.labels import picture_of
from codex_sim.reports.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.studies.choices.cards import PARTNERS
from codex_sim.studies.choices.findings import WORTH, Choices
from codex_sim.studies.choices.prices import AFTER, Prices
from codex_sim.tables.loading import load, unchanged

_MOST_UNFOLDED = 20
_CLOSE = 0.85  # of the worth that makes a must


def prices_page(study: Prices) -> Page:
    column, before = words.plain(study.column), study.before
    title = f"What {column} should the cards of {study.game.spec.title} have?"
    if not before:
        return common.study_page(study, title=title, basis=f"{common.played(study)}.")
    rows = study.frame[study.frame["metric"] == WORTH]
    unfair = rows[rows["verdict"] != FAIR].drop_duplicates("family")
    unfair = unfair.sort_values(["verdict", "harm"], ascending=[True, False])
    sections = [_table(study, rows), choices.section(study.game, before)]
    if study.after:
        sections.append(choices.section(study.priced, study.after, f"With the new {column}"))
    games = sum(found.note["games"] for found in (before, study.after) if found)
    players = words.counted(study.first_run.players, "player")
    return common.study_page(
        study,
        title=title,
        headline=_headline(column, rows, unfair),
        basis=f"{games:,} games for {players}, played by the bot master.",
        findings=[
            *(_on_card(study, before, r) for r in unfair.itertuples()),
            *_more(study, before),
        ],
        leading=max(len(unfair), 3),
        sections=sections,
        steps=list(_steps(study, unfair)),
        legend=choices.legend_of(before),
    )


def _headline(column: str, rows: pd.DataFrame, unfair: pd.DataFrame) -> str:
    if unfair.empty:
        return f"Change nothing: of {words.counted(len(rows), 'card')}, none is a must or a waste."
    mended = unfair[unfair["is_confirmed"].astype(bool) & (unfair["fair"] != unfair["now"])]
    changes = [
        f"{words.named([row.family])} from {row.now} to {row.fair}" for row in mended.itertuples()
    ]
    parts = [f"Change the {column} of {words.listed(changes, 5)}."] * bool(changes)
    if names := unfair.loc[~unfair["is_confirmed"].astype(bool), "family"].tolist():
        parts.append(f"We found no {column} that mends {words.named(names, 5)}.")
    return " ".join(parts) or "Change nothing."


def _on_card(study: Prices, before: Choices, row: Any) -> Finding:
    old, new = (game.cards.by_id(row.table)[row.card] for game in (study.game, study.priced))
    is_changed, texts = row.fair != row.now, []
    if row.family in set(before.unfair["family"]):
        texts.append(choices.evidence(before, row))
    later = study.frame[(study.frame["metric"] == AFTER) & (study.frame["card"] == row.card)]
    if row.is_confirmed and len(later):
        fresh = f"on fresh games it is fair, and is taken in {later['taken'].iloc[0]:.0%} of them"
        texts.append(f"{f'At {row.fair}' if is_changed else 'Beside the changes'}, {fresh}.")
    subject = f"{row.family} is {row.verdict}"
    if is_changed:
        subject += f": {words.plain(study.column)} {row.now} → {row.fair}"
    return Finding(
        subject,
        " ".join([*texts, row.remark]).strip(),
        "above" if row.verdict == TOO_STRONG else "below",
        "prices",
        cards=[] if is_changed else [choices.label(study.game, row)],
        changes=[(picture_of(study.game, old), picture_of(study.priced, new))] * is_changed,
    )


def _more(study: Prices, before: Choices) -> Iterator[Finding]:
    for pair in before.pairs[before.pairs["kind"] == PARTNERS].itertuples():
        found = choices.on_pair(study.game, before, pair)
        yield replace(found, text=f"{found.text} You could change what they do together instead.")
    if not study.after:
        return
    fair = study.after.families[study.after.families["verdict"] == FAIR]
    for row in fair[fair["estimate"] > _CLOSE * fair["must_line"]].itertuples():
        text = f"{choices.evidence(study.after, row)} That is close to being too strong."
        drawn = [choices.label(study.priced, row)]
        yield Finding(f"After the changes, watch {row.family}", text, "", "after", drawn)


def _table(study: Prices, rows: pd.DataFrame) -> Section:
    cells = (
        [
            row.name,
            "meant to be needed" if row.is_needed else row.verdict,
            row.now,
            f"{row.fair}{'' if row.is_confirmed else ', not confirmed'}",
        ]
        for row in rows.sort_values("verdict", key=lambda v: v == FAIR, kind="stable").itertuples()
    )
    block = common.table(["", "Verdict", "Now", "To print"], cells)
    block = folded(f"All {len(rows)} cards", block) if len(rows) > _MOST_UNFOLDED else block
    return Section("prices", words.capital(words.plain(study.column)), [block])


def _steps(study: Prices, unfair: pd.DataFrame) -> Iterator[Step]:
    if not (study.written and study.folder):
        text = "Try the game yourself:" if unfair.empty else "Change these cards, and then ask:"
        command = "play" if unfair.empty else "balance"
        yield Step(text, game_command(command, study.game, study.folder))
        return
    own = load(unchanged(study.game), study.game.rules.changes() or None)
    text = "The changed cards are in a copy. Put it in place of yours, or try it as it is:"
    yield Step(text, game_command("balance", own, study.folder, "--cards", study.written))
