"""The report of `price`: what to print on each card, and what its properties are worth."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import UNSETTLED
from codex_sim.analysis.worth import OFF_THE_LINE, PROPERTY, WORTH
from codex_sim.engine.cards import CardSet
from codex_sim.engine.topics import Key, Topic
from codex_sim.report import study as common
from codex_sim.report import words
from codex_sim.report.intervals import Series, ends_first, interval_table, label_of
from codex_sim.report.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.studies.price import CANNOT_FIX, FAIR, PRINTED, TOO_STRONG, TOO_WEAK, Item, Pricing
from codex_sim.studies.trust import ignored_cards
from codex_sim.tables.loading import load

_FAR_OFF = 0.25  # points from the line


def price_page(study: Pricing) -> Page:
    is_expansion = any(study.game.cards.added.values())
    shown = [i for i in study.items if is_expansion or i.verdict in (TOO_STRONG, TOO_WEAK)]
    basis = (
        f"{common.played(study)}. A head start of one point wins {study.a_point:.1%} more games."
    )
    if study.played_with:
        settings = words.listed([f"{words.plain(k)} at {v}" for k, v in study.played_with.items()])
        basis += f" Played with {settings}, so that no card is declined."
    fair = (
        "within the range of its deck's printed cards"
        if is_expansion
        else "within half a point of its deck's average"
    )
    return common.study_page(
        study,
        f"What is each card of {study.game.spec.title} worth?",
        _headline(study, "new cards" if is_expansion else "cards", fair),
        basis,
        [*(_on_item(study, item) for item in shown), *_on_properties(study)],
        [section for topic in study.topics for section in _sections(study, topic)],
        steps=_steps(study),
        legend=[
            (
                "worth",
                "The head start, in points, that wins as often as being dealt the card in "
                "place of an average one.",
            ),
            (FAIR, words.sentence(f"it came out {fair}")),
            (f"{TOO_STRONG}, {TOO_WEAK}", "It surely lies outside that, or it hardly ever scores."),
            (UNSETTLED, "It came out beyond, but may lie within."),
        ],
    )


def _headline(study: Pricing, cards: str, fair: str) -> str:
    verdicts = [item.verdict for item in study.items]
    parts = [f"{verdicts.count(v)} {v}" for v in (TOO_STRONG, TOO_WEAK) if v in verdicts]
    text = f"Of {len(verdicts)} {cards}, {verdicts.count(FAIR)} came out {fair}"
    text += f"; {words.listed(parts)}." if parts else "."
    text += f" There are too few games to say for {verdicts.count(UNSETTLED)}." * (
        UNSETTLED in verdicts
    )
    if changed := sum(item.is_confirmed for item in study.items):
        text += f" Fresh deals confirm a change to {changed}."
    if left := [i.row.in_words for i in study.items if _stays_unfair(i)]:
        text += f" No change was found that makes {words.listed(left)} fair."
    return text


def _stays_unfair(item: Item) -> bool:
    if item.is_confirmed:
        return bool(item.after.low > item.limits[1] or item.after.high < item.limits[0])
    return item.verdict in (TOO_STRONG, TOO_WEAK)


def _on_item(study: Pricing, item: Item) -> Finding:
    low, high = (words.amount(end, "points", signed=True) for end in item.limits)
    text = (
        f"Worth {words.with_interval(item.before, 'points', True)}, where {low} to {high} is "
        f"fair. Verdict: {item.verdict}."
    )
    if item.reason:
        text += f" {CANNOT_FIX.capitalize()}: {item.reason}."
    if item.after is not None:
        changed = ((n, getattr(item.row, n), v) for n, v in item.proposal.items())
        change = words.listed(
            [f"{words.plain(n)} {old} → {new}" for n, old, new in changed if old != new], 9
        )
        after = words.with_interval(item.after, "points", True)
        text += (
            f" Change {change}: on fresh deals it is then worth {after}."
            if item.is_confirmed
            else f" Fresh deals did not confirm {change}: {after}."
        )
    if item.row.id in ignored_cards(study.first_run.plan, str(item.topic.keys[0].table)):
        text += " The bot does not plan for this card, so it may be worth more."
    tone = {FAIR: "level", UNSETTLED: "unsettled"}.get(item.verdict, "uneven")
    label = label_of(study.game, item.topic.keys, [item.row.id])
    return Finding(
        f"{label.name} (no. {item.row.id})", text, tone, item.topic.name, [replace(label, name="")]
    )


def _on_properties(study: Pricing) -> Iterator[Finding]:
    for topic in study.topics:
        frame = rows_where(study.frame, topic=topic.name)
        if slopes := list(rows_where(frame, metric=PROPERTY).itertuples()):
            named = [f"{row.property} {words.with_interval(row, 'points', True)}" for row in slopes]
            text = f"In points: {'; '.join(named)}. Add these up to price a new card."
            yield Finding("What a property is worth", text, anchor=f"{topic.name}-properties")


def _steps(study: Pricing) -> Iterator[Step]:
    if study.written:
        cards = study.game.cards
        is_expansion = any(cards.added.values())
        printed = {
            t: tuple(r for r in rows if r.id not in cards.added.get(t, ()))
            for t, rows in cards.tables.items()
        }
        base = load(
            study.game, cards=CardSet(printed) if is_expansion else load(study.game.name).cards
        )
        flags = "--add-cards" if is_expansion else "--cards", study.written
        yield Step(
            "Check the set with these changes:", game_command("balance", base, study.folder, *flags)
        )
    if any(item.verdict == UNSETTLED for item in study.items):
        yield Step(
            f"For the undecided cards, repeat the command with --games {4 * study.first_run.games}."
        )
    elif not study.written:
        yield Step("These games give no change to print.")


def _sections(study: Pricing, topic: Topic) -> Iterator[Section]:
    frame, game = rows_where(study.frame, topic=topic.name), study.game

    def series(*metrics: str) -> list[Series]:
        rows = frame[frame["metric"].isin(metrics)]
        return [
            Series(
                "Points",
                rows.assign(verdict=rows.get("verdict", pd.Series(dtype=str))).fillna(
                    {"verdict": ""}
                ),
                0,
            )
        ]

    title = "Worth above the average of its deck"
    blocks = (
        ends_first(game, topic.keys, series(WORTH), "points", title, True)
        if len(rows_where(frame, metric=WORTH))
        else []
    )
    if len(rows_where(frame, metric=PRINTED)):
        among = interval_table(game, topic.keys, series(WORTH, PRINTED), "points", title, True)
        blocks.append(folded("With the printed ones", among))
    yield Section(topic.name, topic.title, blocks)
    if len(slopes := rows_where(frame, metric=PROPERTY)):
        keys = [Key("property", words=list(slopes["property"]))]
        blocks = [interval_table(game, keys, series(PROPERTY), "points", "Worth of one more", True)]
        (off,) = series(OFF_THE_LINE)
        far = off.frame[(off.frame["low"] > _FAR_OFF) | (off.frame["high"] < -_FAR_OFF)]
        text = (
            f"{len(far)} of {len(off.frame)} surely lie {_FAR_OFF} points or more off the sum "
            f"of their properties."
        )
        blocks.append(Markup("<p>{}</p>").format(text))
        if len(far):
            blocks.append(
                interval_table(
                    game, topic.keys, [replace(off, frame=far)], "points", "Off the line", True
                )
            )
        note = (
            "A straight line, from games in which every printed card was changed a little at "
            "random. It may not hold far beyond what they have."
        )
        yield Section(f"{topic.name}-properties", f"{topic.title}: their properties", blocks, note)
