"""What a balance study found, the gravest first. Each finding says one thing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from codex_sim.analysis.contests import BEATEN, SEATS
from codex_sim.analysis.verdicts import (
    BORDERLINE,
    DEPENDS,
    FEWEST_GAMES,
    LEVELLED,
    NOT_JUDGED,
    STRONG,
    WEAK,
    games_needed,
    is_open,
)
from codex_sim.engine.topics import Topic
from codex_sim.reports import all_cards, words
from codex_sim.reports.labels import Label, label_for, label_of
from codex_sim.reports.page import Finding
from codex_sim.reports.study import first_why
from codex_sim.studies.balance import Balance, Level, TopicFinding

_MOST_TOLD, _MOST_DRAWN = 4, 4  # faults of one topic and direction; cards in one finding


@dataclass(frozen=True)
class _Fault:
    """One thing that is too strong or too weak, or one family of cards."""

    topic: Topic
    players: int
    fair: float
    row: Any
    labels: Sequence[Label]  # of the thing, or of the family's members
    is_only_together: bool = False  # no member has that verdict by itself

    @property
    def size(self) -> float:
        """How far from fair it is at least."""
        return round(float(max(self.row.low - self.fair, self.fair - self.row.high)), 6)

    @property
    def is_new(self) -> bool:
        return any(label.aside.endswith("new") for label in self.labels)


def findings(study: Balance) -> list[Finding]:
    own = [found for found in study.findings if not study.is_of_families(found.topic)]
    faults = [fault for found in own for fault in _faults(study, found)]
    new, found = list(_on_new_cards(study)), list(_on_faults(study, faults))
    found = [*found, *new] if any(fault.is_new for fault in faults) else [*new, *found]
    if len(study.run.plan.labels) > 1 and not study.is_together:
        found += map(_on_mixed_seats, study.levels)
    for tell in (_on_unjudged, _on_borderline, _on_too_few_games, _on_skill):
        found += [finding for each in own for finding in tell(study, each)]
    together = [level for level in study.levels if study.game.is_one_team(level.run.players)]
    if together:
        found.append(_on_playing_together(study, together))
    return found + [_on_length(study, level) for level in study.levels]


def _faults(study: Balance, found: TopicFinding) -> Iterator[_Fault]:
    """A family stands for its cards, unless the fault lies with some of them alone."""
    topic, game, told = found.topic, study.game, set[int]()
    flagged = found.rows[found.rows["verdict"].isin([STRONG, WEAK])]
    families, key = study.family_faults(topic), topic.keys[0]
    for row in families[families["players"] == found.players].itertuples():
        members = found.rows[found.rows[key.name].isin(row.ids)]
        verdicts = Counter(members["verdict"])
        alike, unlike = verdicts[row.verdict], verdicts[WEAK if row.verdict == STRONG else STRONG]
        if not alike or (alike > 1 and not unlike and not verdicts[LEVELLED]):
            told |= set(members.index[members["verdict"] == row.verdict])
            labels = [label_of(game, [key], [number]) for number in row.ids]
            yield _Fault(topic, found.players, found.fair, row, labels, is_only_together=not alike)
    for row in flagged.itertuples():
        # Of two seats, one gains what the other loses.
        is_mirror = topic.name == SEATS.name and len(found.rows) == 2 and row.verdict == WEAK
        if row.Index not in told and not (is_mirror and found.count(STRONG)):
            yield _Fault(topic, found.players, found.fair, row, [label_for(game, topic.keys, row)])


def _on_faults(study: Balance, faults: list[_Fault]) -> Iterator[Finding]:
    """New cards first. The largest fault of each kind comes before the second of any."""
    kinds: dict[tuple[str, str], dict[object, _Fault]] = {}
    for fault in sorted(faults, key=lambda fault: (not fault.is_new, -fault.size)):
        thing = tuple((label.name, label.aside) for label in fault.labels)
        kinds.setdefault((fault.topic.name, fault.row.verdict), {}).setdefault(thing, fault)
    ranked = [list(kind.values()) for kind in kinds.values()]
    told = [(rank, fault) for kind in ranked for rank, fault in enumerate(kind[:_MOST_TOLD])]
    for _, fault in sorted(told, key=lambda each: (not each[1].is_new, each[0], -each[1].size)):
        yield _on_fault(study, fault)
    for rest in filter(None, (kind[_MOST_TOLD:] for kind in ranked)):
        topic, labels = rest[0].topic, [label for fault in rest for label in fault.labels]
        subject = f"More {topic.title.lower()} are {words.said(rest[0].row.verdict)}"
        text = words.sentence(words.listed([label.short for label in labels], 8))
        yield Finding(subject, text, _tone(rest[0].row), _anchor(topic), labels[:_MOST_DRAWN])


def _on_fault(study: Balance, fault: _Fault) -> Finding:
    topic, row, (label, *others) = fault.topic, fault.row, fault.labels
    subject, in_full = words.capital(label.short), label.in_full
    if others:
        subject = f"A family of {len(fault.labels)} {topic.title.lower()}"
        in_full = f"They are: {words.plain(row.family)}."
    subject = _for_players(study, f"{subject} is {words.said(row.verdict)}", fault.players)
    text = _figure(topic, fault.fair, row, "one of them" if others else "it")
    if fault.is_only_together:
        text += " That is sure only of all of them together."
    if getattr(row, "skill", "") == DEPENDS:
        text += " A weaker bot gets another verdict."
    drawn = [replace(each, caption=each.aside) for each in fault.labels[:_MOST_DRAWN]]
    return Finding(subject, text, _tone(row), _anchor(topic), drawn, in_words=in_full)


def _figure(topic: Topic, fair: float, row: Any, it: str) -> str:
    if (unit := topic.judged_unit) != "share":
        figure, mean = words.about(row, unit), words.amount(fair, unit)
        return f"It earns {figure} points a game, where the mean of all is {mean}."
    holder = topic.holder.replace(" it", f" {it}")
    figure, fairly = words.about(row, "share", not fair), words.rounded(fair, "share")
    if holder and not fair:
        more = "more" if row.estimate > 0 else "fewer"
        return words.sentence(f"{holder} wins {figure[1:]} {more} games than with an average one")
    if holder or topic.name == SEATS.name:
        return words.sentence(f"{holder or 'it'} wins {figure}, where {fairly} is fair")
    return f"{judged_title(topic)}: {figure}, where {fairly} is fair."


def _tone(row: Any) -> str:
    return words.tone_of(row.verdict)


def _anchor(topic: Topic) -> str:
    return all_cards.ANCHOR if table_of(topic) else topic.name


def table_of(topic: Topic) -> str | None:
    """The card table that it has a row for each card of."""
    return topic.keys[0].table if len(topic.keys) == 1 else None


def added_ids(study: Balance, topic: Topic) -> Sequence[int]:
    return study.game.cards.added.get(table_of(topic) or "", ())


def judged_title(topic: Topic) -> str:
    return next(m.title for m in topic.measures if m.metric in (topic.judged, topic.compared))


def _for_players(study: Balance, subject: str, players: int) -> str:
    return (
        f"{subject}, with {words.counted(players, 'player')}" if len(study.levels) > 1 else subject
    )


def _on_new_cards(study: Balance) -> Iterator[Finding]:
    """An expansion's cards, those furthest from fair first. Its largest table leads."""
    for found in sorted(study.findings, key=lambda each: -len(added_ids(study, each.topic))):
        topic, fair = found.topic, found.fair
        if not (added := added_ids(study, topic)):
            continue
        rows = found.rows[found.rows[topic.keys[0].name].isin(added)]
        ranked = rows.sort_values("estimate", key=lambda each: -(each - fair).abs())
        labels = [label_for(study.game, topic.keys, row) for row in ranked.itertuples()]
        by_verdict: dict[str, list[str]] = {}
        for rank, (label, row) in enumerate(zip(labels, ranked.itertuples(), strict=True)):
            has_figure = rank < _MOST_DRAWN and row.n >= FEWEST_GAMES
            figure = f" at {words.about(row, 'share', not fair)}" if has_figure else ""
            by_verdict.setdefault(words.capital(words.said(row.verdict)), []).append(
                label.short + figure
            )
        sentences = [
            f"{verdict}: {words.listed(names, 9)}." for verdict, names in by_verdict.items()
        ]
        yield Finding(
            _for_players(study, f"The new {topic.title.lower()}", found.players),
            " ".join([*sentences, first_why(ranked)]).rstrip(),
            "uneven" if rows["verdict"].isin([STRONG, WEAK]).any() else "",
            f"new-{topic.name}",
            [replace(label, caption=label.short) for label in labels[:_MOST_DRAWN]],
        )


def _some(study: Balance, found: TopicFinding, count: int, what: str) -> str:
    """As in "3 of 80 cards are borderline"."""
    subject = f"{count} of {len(found.rows)} {found.topic.title.lower()}"
    return _for_players(study, f"{subject} {what}", found.players)


def _on_unjudged(study: Balance, found: TopicFinding) -> Iterator[Finding]:
    if count := found.count(NOT_JUDGED):
        subject = _some(study, found, count, f"{words.is_or_are(count)} not judged")
        yield Finding(subject, first_why(found.rows), "open", found.topic.name)
    if absent := (found.rows["n"] == 0).sum():
        subject = _some(study, found, absent, "never came up")
        yield Finding(subject, "Chance gave them to no player.", "open", found.topic.name)


def _on_borderline(study: Balance, found: TopicFinding) -> Iterator[Finding]:
    topic, fair, unit = found.topic, found.fair, found.topic.judged_unit
    near = found.rows[found.rows["verdict"] == BORDERLINE]
    rows = list(near.sort_values("estimate", key=lambda each: -(each - fair).abs()).itertuples())
    if not rows:
        return
    labels = [label_for(study.game, topic.keys, row) for row in rows]
    figures = [words.about(row, unit, not fair) for row in rows]
    limit = words.points(study.threshold) if unit == "share" else "the limit of what matters"
    named = [f"{label.short} at {figure}" for label, figure in zip(labels, figures, strict=True)]
    yield Finding(
        _some(study, found, len(rows), f"{words.is_or_are(len(rows))} borderline"),
        f"Right at {limit}{' from fair' * (unit == 'share')}: {words.listed(named, _MOST_DRAWN)}.",
        "open",
        _anchor(topic),
        [replace(label, caption=label.aside) for label in labels[:_MOST_DRAWN]],
    )


def _on_too_few_games(study: Balance, found: TopicFinding) -> Iterator[Finding]:
    if needed := games_needed(found.rows, study.run.games, study.threshold):
        count = is_open(found.rows).sum()
        subject = _some(study, found, count, f"{'has' if count == 1 else 'have'} no verdict yet")
        text = f"There are too few games to say. About {needed:,} would do."
        yield Finding(subject, text, "open", found.topic.name)


def _on_skill(study: Balance, found: TopicFinding) -> Iterator[Finding]:
    topic, ladder = found.topic, study.ladder(found.players)
    if not ladder or (changed := found.rows[found.rows["skill"] == DEPENDS]).empty:
        return
    own = next(level for level in study.levels if level.run.players == found.players)
    rungs = [(each.run.bots[0], each.judged(topic, study.threshold)) for each in (own, *ladder)]
    along = [judged.merge(changed[[key.name for key in topic.keys]]) for _, judged in rungs]
    at = int((along[-1]["estimate"] - along[0]["estimate"]).abs().to_numpy().argmax())
    steps = [
        f"{words.said(rows['verdict'].iloc[at])} for {bot}"
        for (bot, _), rows in zip(rungs, along, strict=True)
    ]
    label = label_for(study.game, topic.keys, along[0].iloc[at])
    subject = _some(
        study, found, len(changed), f"depend{'s' if len(changed) == 1 else ''} on skill"
    )
    text = f"Most of all {label.short}: {words.listed(steps)}."
    yield Finding(subject, text, "", topic.name, [label], in_words=label.in_full)


def _on_mixed_seats(level: Level) -> Finding:
    frame = level.estimates["seats"]
    shares = [
        f"{level.run.bots[row.seat]} in {words.seat(row.seat)} wins {words.about(row, 'share')}"
        for row in frame[frame["metric"] == "win"].itertuples()
    ]
    text = f"Different bots sit in them, so this measures those too: {words.listed(shares, 8)}."
    return Finding("Seats are not judged", text, anchor="seats")


def how_they_fare(level: Level) -> str:
    """Players who are one team against the game."""
    means = {row.metric: row for row in level.estimates["overall"].itertuples()}
    is_alone = level.run.players == 1
    if BEATEN not in means:
        who = "a player alone" if is_alone else f"each of {level.run.players} players"
        return f"{who} scores {words.about(means['score'], 'points')}"
    who = "a player alone beats" if is_alone else f"{level.run.players} players beat"
    return f"{who} the game {words.about(means[BEATEN], 'share')} of the time"


def _on_playing_together(study: Balance, levels: list[Level]) -> Finding:
    text = "They cannot talk to each other, and forget what a partner's play suggests."
    text = f"{text * (levels[-1].run.players > 1)} People may do better or worse.".strip()
    if study.is_together:  # the headline has the figures
        return Finding("These are bots' results", text, anchor="overall")
    return Finding(
        words.capital(words.clauses([*map(how_they_fare, levels)])), text, anchor="overall"
    )


def _on_length(study: Balance, level: Level) -> Finding:
    means = {row.metric: row for row in level.estimates["overall"].itertuples()}
    ending = max(level.estimates["end_reasons"].itertuples(), key=lambda row: row.estimate)
    unit = "rounds" if means["rounds"].estimate or "decisions" not in means else "decisions"
    subject = f"A game lasts {words.about(means[unit], 'number')} {unit}"
    score = None if study.game.aim == "score" else means.get("winning_score")
    text = f"The winner scores {words.about(score, 'points')}. " if score and score.estimate else ""
    text += (
        f"{words.rounded(ending.estimate, 'share')} of games end "
        f"{words.ending(level.run.game, ending.end_reason)}."
    )
    return Finding(_for_players(study, subject, level.run.players), text, anchor="length")
