"""The report of `price`: what to print on each card, and what its properties are worth."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from codex_sim.analysis.fairness import FAIR, TOO_STRONG, TOO_WEAK, UNFAIR
from codex_sim.analysis.frames import rows_where
from codex_sim.analysis.verdicts import BORDERLINE, FEWEST_GAMES, NOT_JUDGED, UNSETTLED
from codex_sim.analysis.worth import OFF_THE_LINE, PROPERTY, WORTH
from codex_sim.engine.cards import CardSet
from codex_sim.engine.topics import Key, Topic
from codex_sim.reports import again, all_cards, words
from codex_sim.reports import study as common
from codex_sim.reports.all_cards import Kind
from codex_sim.reports.cards import sheet_to_print
from codex_sim.reports.changes import how_to_change
from codex_sim.reports.glances import Glance, strips
from codex_sim.reports.intervals import Series, interval_table
from codex_sim.reports.labels import Label, explained, label_of_card
from codex_sim.reports.page import Finding, Page, Section, Step, folded, game_command
from codex_sim.studies.price import (
    CHANGE,
    KEEP,
    MORE_GAMES,
    PRINTED,
    REDESIGN,
    TEST_OTHERWISE,
    Item,
    Pricing,
)
from codex_sim.tables.loading import load, unchanged

SHEET = "cards-to-print.html"

_MOST_DRAWN = 4  # cards in one finding
_FAR_OFF = 0.25  # points from the line
_MORE = 4  # times the games, which halves every interval
_USUAL_RUNS = 4  # times the games of the base, that a whole study plays


def price_page(study: Pricing) -> Page:
    is_expansion = any(study.game.cards.added.values())
    facts = [("A head start of one point", f"wins {study.a_point:.1%} more games")]
    if study.played_with:
        settings = words.listed([f"{words.plain(k)} at {v}" for k, v in study.played_with.items()])
        facts.append(("So that no card is declined", f"played with {settings}"))
    fair = "Surely within half a point of its deck's average"
    if is_expansion:
        fair += ", or within the range of its deck's printed cards"
    changed = [item for item in study.items if item.change]
    changed.sort(key=lambda item: -abs(item.before.estimate))
    to_print = list(_to_print(study, is_expansion)) if changed else []
    sections = [section for topic in study.topics for section in _sections(study, topic)]
    return common.study_page(
        study,
        title=f"What should the cards of {study.game.spec.title} say?",
        headline=_headline(study, "new card" if is_expansion else "card"),
        basis=f"{common.played(study)}. Worth is in points, above an average printed card.",
        facts=facts,
        findings=[*(_on_change(study, item) for item in changed), *_on_the_rest(study)],
        leading=max(len(changed), 3),
        glances=strips(study.game, list(_glances(study)), "points"),
        sections=[_all_cards(study), *sections],
        steps=list(_steps(study)),
        beside={SHEET: sheet_to_print(study.game, to_print)} if to_print else {},
        legend=[
            (
                "worth",
                "The head start, in points, that helps as much as being dealt the card in "
                "place of an average printed one.",
            ),
            (FAIR, f"{fair}. That is the green band of the charts."),
            (
                f"{TOO_STRONG}, {TOO_WEAK}",
                "Surely outside that; or it hardly ever scores, and is surely more than half a "
                "point below the average.",
            ),
            (BORDERLINE, words.BORDERLINE),
            (UNSETTLED, "Not yet measured closely enough for a verdict."),
            (NOT_JUDGED, "More of these games would not help. The table of all cards says why."),
        ],
    )


def _headline(study: Pricing, card: str) -> str:
    """Each card is counted once, by what is to be done with it."""
    counts = Counter(item.instruction for item in study.items)
    total = words.counted(len(study.items), card)
    if set(counts) == {MORE_GAMES}:
        return f"There are too few games to say for the {total}."
    deeds = {CHANGE: "change", REDESIGN: "redesign", KEEP: "keep"}
    parts = [
        words.listed([f"{verb} {counts[each]}" for each, verb in deeds.items() if counts[each]])
    ]
    if count := counts[MORE_GAMES]:
        parts.append(f"{count} {'needs' if count == 1 else 'need'} more games")
    if count := counts[TEST_OTHERWISE]:
        parts.append(f"{count} {words.is_or_are(count)} not judged")
    if set(counts) == {KEEP}:
        is_sure = all(item.verdict == FAIR for item in study.items)
        return f"Change nothing: of {total}, none is {'' if is_sure else 'shown to be '}unfair."
    return f"Of {total}, {'; '.join(filter(None, parts))}."


def _label(study: Pricing, item: Item, row: Any = None) -> Label:
    label = label_of_card(study.game, str(item.topic.keys[0].table), row or item.row)
    if len(item.ids) == 1:
        return label
    return replace(label, aside=f"{len(item.ids)} copies, from no. {item.row.id}")


def _as_changed(item: Item) -> Any:
    return item.row.model_validate(dict(item.row) | dict(item.change or {}))


def _to_print(study: Pricing, is_expansion: bool) -> Iterator[Label]:
    """The changed cards, or a whole expansion, with every copy."""
    for item in study.items:
        if item.change or is_expansion:
            table, row = str(item.topic.keys[0].table), _as_changed(item)
            for number in item.ids:
                label = label_of_card(study.game, table, row.model_copy(update={"id": number}))
                aside = f"no. {number}" + (", changed" if item.change else "")
                yield replace(label, aside=aside, caption=explained(study.game, row))


def _on_change(study: Pricing, item: Item) -> Finding:
    assert item.after is not None
    old, new = _label(study, item), _label(study, item, _as_changed(item))
    copies = f" ({len(item.ids)} copies)" if len(item.ids) > 1 else ""
    how = words.lower(how_to_change(study.game, item.row, _as_changed(item))).removesuffix(".")
    result = ", which is fair" if item.after.verdict == FAIR else ""
    text = (
        f"It is {item.verdict}, at {_points(item.before)} points. Changed, it is worth "
        f"{_points(item.after)}{result}."
    )
    return Finding(
        f"{words.capital(old.short)}{copies}: {how}",
        text,
        words.tone_of(item.verdict),
        all_cards.ANCHOR,
        changes=[(old.picture, new.picture)],
        in_words=old.in_full,
    )


def _points(found: Any) -> str:
    return words.about(found, "points", signed=True)


def _on_the_rest(study: Pricing) -> Iterator[Finding]:
    for item in study.items:
        if item.verdict in UNFAIR and not item.change:
            label = _label(study, item)
            text = f"{_worth(item.before)} {_instruction(item)}"
            subject, tone = (
                f"{words.capital(label.short)} is {item.verdict}",
                words.tone_of(item.verdict),
            )
            drawn = [replace(label, caption=label.aside)]
            yield Finding(subject, text, tone, all_cards.ANCHOR, drawn, in_words=label.in_full)
    if unjudged := [item for item in study.items if item.verdict == NOT_JUDGED]:
        labels = [_label(study, item) for item in unjudged]
        names = words.capital(words.listed([label.short for label in labels]))
        drawn = [replace(label, caption=label.short) for label in labels[:_MOST_DRAWN]]
        subject = f"{names} {words.is_or_are(len(labels))} not judged"
        yield Finding(subject, unjudged[0].why, "open", all_cards.ANCHOR, drawn)
    for verdict, subject, text in (
        (BORDERLINE, "borderline", "Keep them. The furthest from the average"),
        (UNSETTLED, "undecided", "There are too few games to say. The furthest from the average"),
    ):
        items = [item for item in study.items if item.verdict == verdict]
        known = [item for item in items if item.before.n >= FEWEST_GAMES]
        known.sort(key=lambda item: -abs(item.before.estimate))
        labels = [_label(study, item) for item in known]
        named = [f"{a.short} at {_points(i.before)}" for a, i in zip(labels, known, strict=True)]
        if items:
            yield Finding(
                f"{words.counted(len(items), 'card')} {words.is_or_are(len(items))} {subject}",
                f"{text}: {words.listed(named, _MOST_DRAWN)}."
                if named
                else f"{text.partition('.')[0]}.",
                "open",
                all_cards.ANCHOR,
                [replace(label, caption=label.short) for label in labels[:_MOST_DRAWN]],
            )


def _worth(found: pd.Series) -> str:
    """With the limit that its verdict rests on."""
    worth = f"It is worth {_points(found)} points"
    if found.verdict == TOO_WEAK and found.is_idle:
        return f"{worth}, and it hardly ever scores."
    if found.verdict == TOO_STRONG:
        limit = words.rounded(found.unfair_high, "points", True)
        return f"{worth}, where more than {limit} is too much."
    return (
        f"{worth}, where less than {words.rounded(found.unfair_low, 'points', True)} is too little."
    )


def _instruction(item: Item) -> str:
    if item.instruction == KEEP:
        return (
            "Keep it: other cards pull the average, and with their changes it is worth "
            f"{_points(item.unchanged)}."
        )
    if item.instruction == REDESIGN:
        return f"Redesign it: other points do not help, since {item.reason}."
    return "Play more games, since these confirm no change to it."


def _glances(study: Pricing) -> Iterator[Glance]:
    """Each deck has its own range of what is fair."""
    for topic in study.topics:
        rows, cards = _worths(study, topic), study.game.cards.by_id(str(topic.keys[0].table))
        decks = [cards[number].priced_deck for number in rows[topic.keys[0].name]]
        for deck, own in rows.groupby(pd.Series(decks, rows.index, str), sort=False):
            title = f"{deck} {topic.title.lower()}".strip().capitalize() + ": worth in points"
            band = own["fair_low"].iloc[0], own["fair_high"].iloc[0]
            yield Glance(title, topic.name, topic.keys, own, 0, band, "average")


def _worths(study: Pricing, topic: Topic) -> pd.DataFrame:
    return rows_where(study.frame, topic=topic.name, metric=WORTH)


def _all_cards(study: Pricing) -> Section:
    kinds = []
    for topic in study.topics:
        more = {}
        for item in (item for item in study.items if item.topic is topic):
            deed = words.sentence(item.instruction)
            if item.change:
                deed = how_to_change(study.game, item.row, _as_changed(item))
                deed += f" Points alone would not do: {item.reason}." if item.reason else ""
            deed = item.why or deed
            more[item.row.id] = {"What to do": (deed, deed)}
        kinds.append(
            Kind(topic, study.first_run.players, Series("", _worths(study, topic), 0), more)
        )
    note = "Every change was confirmed on fresh deals. Click a heading to sort."
    return all_cards.all_cards_section(study.game, kinds, "Worth in points", "points", note)


def _steps(study: Pricing) -> Iterator[Step]:
    if study.written:
        yield Step("Print the new cards for your next playtest, from this sheet:", file=SHEET)
        cards = study.game.cards
        is_expansion = any(cards.added.values())
        printed = {
            t: tuple(r for r in rows if r.id not in cards.added.get(t, ()))
            for t, rows in cards.tables.items()
        }
        base = load(
            study.game, cards=CardSet(printed) if is_expansion else unchanged(study.game).cards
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
        is_to_redesign = REDESIGN in instructions
        yield Step(
            "Redesign the cards below in your spreadsheet, and repeat this command."
            if is_to_redesign
            else "Leave the points as they are."
        )


def _sections(study: Pricing, topic: Topic) -> Iterator[Section]:
    frame, game = rows_where(study.frame, topic=topic.name), study.game

    def series(*metrics: str) -> list[Series]:
        rows = frame[frame["metric"].isin(metrics)]
        return [Series("Points", rows.fillna({"verdict": ""}), 0)]

    title = "Worth above the average of its deck"
    if len(rows_where(frame, metric=PRINTED)):
        title = "With the printed ones"
    ranked = interval_table(game, topic.keys, series(WORTH, PRINTED), "points", title, True)
    yield Section(topic.name, topic.title, [folded(title, ranked)])
    if len(slopes := rows_where(frame, metric=PROPERTY)):
        keys = [Key("property", words=list(slopes["property"]))]
        blocks = [interval_table(game, keys, series(PROPERTY), "points", "Worth of one more", True)]
        (off,) = series(OFF_THE_LINE)
        far = off.frame[(off.frame["sure_low"] > _FAR_OFF) | (off.frame["sure_high"] < -_FAR_OFF)]
        text = (
            f"{len(far)} of {len(off.frame)} are surely worth {_FAR_OFF} points more or less than "
            "their properties suggest."
        )
        blocks.append(Markup("<p>{}</p>").format(text))
        if len(far):
            blocks.append(
                interval_table(
                    game,
                    topic.keys,
                    [replace(off, frame=far)],
                    "points",
                    "Worth beyond its properties",
                    True,
                )
            )
        source = "through the printed cards"
        if study.is_nudged:
            source = "from games in which every printed card was changed a little at random"
        note = (
            "To guess the worth of a new card, start from the measured worth of the printed card "
            "that is most like it. Add these for what it has more, and subtract them for what it "
            f"has less. They are a straight line, {source}, which may not hold far beyond those."
        )
        yield Section(f"{topic.name}-properties", f"{topic.title}: their properties", blocks, note)
