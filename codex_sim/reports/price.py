"""The report of `price`: what to print on each card, and what its properties are worth."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK, UNFAIR
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import BORDERLINE, NOT_JUDGED, UNSETTLED
from codex_sim.analysis.worth import OFF_THE_LINE, PROPERTY, WORTH
from codex_sim.engine.cards import CardSet
from codex_sim.engine.topics import Key, Topic
from codex_sim.reports import again, words
from codex_sim.reports import study as common
from codex_sim.reports.intervals import Series, ends_first, interval_table, label_of
from codex_sim.reports.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.studies.price import (
    CANNOT_FIX,
    CHANGE,
    KEEP,
    MORE_GAMES,
    PRINTED,
    REDESIGN,
    Item,
    Pricing,
)
from codex_sim.tables.loading import load

_FAR_OFF = 0.25  # points from the line
_MORE = 4  # times the games, which halves every interval
_USUAL_RUNS = 4  # times the games of the base, that a whole study plays


def price_page(study: Pricing) -> Page:
    is_expansion = any(study.game.cards.added.values())
    shown = [i for i in study.items if is_expansion or i.verdict in (*UNFAIR, NOT_JUDGED)]
    basis = (
        f"{common.played(study)}. A head start of one point wins {study.a_point:.1%} more games."
    )
    if study.played_with:
        settings = words.listed([f"{words.plain(k)} at {v}" for k, v in study.played_with.items()])
        basis += f" Played with {settings}, so that no card is declined."
    fair = "Surely within half a point of its deck's average"
    if is_expansion:
        fair += ", or within the range of its deck's printed cards"
    return common.study_page(
        study,
        f"What is each card of {study.game.spec.title} worth?",
        _headline(study, "new card" if is_expansion else "card"),
        basis,
        [
            *(_on_item(study, item) for item in shown),
            *_on_borderline([item for item in study.items if item not in shown]),
            *_on_properties(study),
        ],
        [section for topic in study.topics for section in _sections(study, topic)],
        steps=_steps(study),
        legend=[
            (
                "worth",
                "The head start, in points, that helps as much as being dealt the card in "
                "place of an average printed one.",
            ),
            (FAIR, f"{fair}."),
            (
                f"{TOO_STRONG}, {TOO_WEAK}",
                "Surely outside that; or it hardly ever scores, and is surely more than half a "
                "point below the average.",
            ),
            (BORDERLINE, words.BORDERLINE),
            (UNSETTLED, "Not yet measured closely enough for a verdict."),
            (NOT_JUDGED, "More of these games would not help. The card's line says why."),
        ],
    )


def _headline(study: Pricing, card: str) -> str:
    """Each card is counted once."""
    verdicts = [item.verdict for item in study.items]
    counted = [
        f"{verdicts.count(verdict)} {'is' if verdicts.count(verdict) == 1 else 'are'} {verdict}"
        for verdict in (FAIR, TOO_STRONG, TOO_WEAK, BORDERLINE, NOT_JUDGED)
        if verdict in verdicts
    ]
    if UNSETTLED in verdicts:
        counted.append(f"there are too few games to say for {verdicts.count(UNSETTLED)}")
    cards = card if len(verdicts) == 1 else f"{card}s"
    sentences = [f"Of {len(verdicts)} {cards}, {words.listed(counted, len(counted))}."]
    if changed := sum(item.instruction == CHANGE for item in study.items):
        sentences.append(f"Fresh deals confirm a change to {changed}.")
    unfair = [item for item in study.items if item.verdict in UNFAIR]
    if kept := sum(item.instruction == KEEP for item in unfair):
        sentences.append(f"That mends {kept} more, by moving the average.")
    if left := [item.row.in_words for item in unfair if item.instruction not in (CHANGE, KEEP)]:
        sentences.append(f"No change is confirmed for {words.listed(left)}.")
    return " ".join(sentences)


def _on_item(study: Pricing, item: Item) -> Finding:
    label = label_of(study.game, item.topic.keys, [item.row.id])
    subject = f"{label.name} (no. {item.row.id})"
    if len(item.ids) > 1:
        subject = f"{label.name} ({len(item.ids)} copies, from no. {item.row.id})"
    if item.verdict == NOT_JUDGED:
        text = f"Verdict: {NOT_JUDGED}. {item.why}"
    else:
        text = f"{_worth(item.before)} Verdict: {item.verdict}. {_instruction(item)}"
    tone = "level" if item.verdict == FAIR else "uneven" if item.verdict in UNFAIR else "unsettled"
    return Finding(subject, text, tone, item.topic.name, [replace(label, name="")])


def _on_borderline(items: list[Item]) -> Iterator[Finding]:
    near = [item for item in items if item.verdict == BORDERLINE]
    near.sort(key=lambda item: -abs(item.before.estimate))
    if named := [
        f"{item.row.in_words} {words.amount(item.before.estimate, 'points', signed=True)}"
        for item in near
    ]:
        text = f"Near the limit, the furthest from the average first: {words.listed(named, 5)}."
        yield Finding("Borderline", text, "unsettled", near[0].topic.name)


def _worth(found: pd.Series) -> str:
    """With the limit that its verdict rests on."""

    def points(value: float) -> str:
        return words.amount(value, "points", signed=True)

    worth = f"Worth {words.with_interval(found, 'points', True)}"
    if found.verdict == TOO_STRONG:
        return f"{worth}, where more than {points(found.unfair_high)} is too much."
    if found.verdict == TOO_WEAK and found.is_idle:
        return f"{worth}, and it hardly ever scores."
    if found.verdict == TOO_WEAK:
        return f"{worth}, where less than {points(found.unfair_low)} is too little."
    return f"{worth}, where {points(found.fair_low)} to {points(found.fair_high)} is surely fair."


def _instruction(item: Item) -> str:
    if item.instruction == KEEP and item.unchanged is not None:
        worth = words.with_interval(item.unchanged, "points", True)
        return f"Keep it: other cards pull the average, and with their changes it is worth {worth}."
    if item.instruction == KEEP:
        return "Keep it."
    if item.instruction == REDESIGN:
        return f"Redesign it, for {CANNOT_FIX}: {item.reason}."
    if item.instruction == MORE_GAMES:
        if item.verdict == UNSETTLED:
            return "Play more games."
        return "Play more games, since these confirm no change to it."
    assert item.change and item.after is not None
    fields = [
        f"{words.plain(name)} {getattr(item.row, name)} → {new}"
        for name, new in item.change.items()
    ]
    because = f", since {item.reason}" if item.reason else ""
    result = ", which is fair" if item.after.verdict == FAIR else ""
    return (
        f"Change {words.listed(fields, len(fields))}{because}. On fresh deals it is then worth "
        f"{words.with_interval(item.after, 'points', True)}{result}."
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
        flags = ["--add-cards" if is_expansion else "--cards", study.written]
        if study.first_run.players != study.game.spec.players[0]:
            flags += ["--players", str(study.first_run.players)]
        yield Step(
            "Check the set with these changes:", game_command("balance", base, study.folder, *flags)
        )
    games, instructions = study.first_run.games, {item.instruction for item in study.items}
    for bot in dict.fromkeys(item.better_bot for item in study.items):
        if bot:
            text = f"For the cards that are not judged, let {bot} play"
            yield again.with_bot(study, text, bot, games, _USUAL_RUNS)
    if MORE_GAMES in instructions:
        yield again.with_games(study, "For the undecided cards, play more games", _MORE * games)
    elif CHANGE not in instructions:
        yield Step("Leave the points as they are.")


def _sections(study: Pricing, topic: Topic) -> Iterator[Section]:
    frame, game = rows_where(study.frame, topic=topic.name), study.game

    def series(*metrics: str) -> list[Series]:
        rows = frame[frame["metric"].isin(metrics)]
        return [Series("Points", rows.fillna({"verdict": ""}), 0)]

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
        far = off.frame[(off.frame["sure_low"] > _FAR_OFF) | (off.frame["sure_high"] < -_FAR_OFF)]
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
        source = "through the printed cards"
        if study.is_nudged:
            source = "from games in which every printed card was changed a little at random"
        note = f"A straight line, {source}. It may not hold far beyond what they have."
        yield Section(f"{topic.name}-properties", f"{topic.title}: their properties", blocks, note)
