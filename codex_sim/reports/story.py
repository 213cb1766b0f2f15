"""A game's steps and its result in plain words, for the replay, the review and the play page."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from markupsafe import Markup

from codex_sim.analysis.contests import can_be_lost
from codex_sim.engine.game import State
from codex_sim.engine.parts import Situation
from codex_sim.reports import seeing, words
from codex_sim.reports.page import render

HIDDEN_CHOICE, YOU = "a hidden choice", "You"

_SEAT = re.compile(r"\b[Ss]eat (?P<seat>\d)\b(?P<owns>'s)?(?P<verb> [a-z]+s\b)?")
_PAST = {"has": "had", "have": "had", "is": "was", "are": "were", "can": "could"}
_WORLDS = 16  # that are tried, to see whether an action's words depend on something unseen


def in_words(state: State, action: int, naming: str = "{0.in_words} (no. {0.id})") -> str:
    """An action with the names of its cards, since cards show no id."""
    spec, cards = state.game.spec, state.game.cards
    action = int(action)  # an `Action` prints as its words, which `describe` does not expect
    if spec.display.describe_with is None:
        return spec.describe(state, action)
    return spec.display.describe_with(
        state, action, lambda table, n: naming.format(cards.by_id(table)[n])
    )


def in_own_words(state: State, actions: Sequence[int]) -> list[str]:
    """The deciding player's actions, with a "?" for each word that depends on something unseen."""
    if describe_all := state.game.spec.display.describe_all:  # which tells nothing unseen
        texts = describe_all(state)
        return [texts[action] for action in actions]
    worlds = [state.resampled(seed) for seed in range(_WORLDS)]
    texts = []
    for action in actions:
        first, *others = (in_words(world, action).split(" ") for world in worlds)
        kept = [word if all(word in other for other in others) else "?" for word in first]
        texts.append(" ".join(kept))
    return texts


def step_in_words(before: State, action: int, after: State, viewer: int | None = None) -> str:
    """With only what the viewer may know, if there is one."""
    if narrate := before.game.spec.display.narrate:
        return " ".join(narrate(before, action, after, viewer))
    if viewer is None:
        deed = in_words(before, action)
    elif viewer == before.player:
        (deed,) = in_own_words(before, [action])
    elif seeing.shows_action(before, action, after, viewer):
        deed = in_words(before, action)
    else:
        deed = HIDDEN_CHOICE
    sentences = [f"Seat {before.player}: {deed}."]
    for seat, (old, new) in enumerate(zip(before.scores, scores_in_play(after), strict=True)):
        if new == old:
            continue
        if viewer is None or all(seeing.shows_score(s, seat, viewer) for s in (before, after)):
            sentences.append(f"Seat {seat} {'scores' if new > old else 'loses'} {abs(new - old)}.")
    return " ".join(sentences)


def step_as_seen(
    before: State, action: int, after: State, names: Sequence[str], viewer: int | None = None
) -> dict[str, str]:
    """A line of the history: its words, and the card that it is about."""
    draw = before.game.spec.display.step_picture
    return {
        "text": named(step_in_words(before, action, after, viewer), names),
        "picture": draw(before, action, after, viewer) if draw else "",
    }


def situation_of(state: State) -> Situation:
    situation = state.game.spec.display.situation
    return situation(state) if situation else Situation()


def names_of(seats: Sequence[str]) -> list[str]:
    """ "You" and the bots' names. Bots of one name get a letter, since a number is a score."""
    names, bare = [], [label.partition(":")[0] for label in seats]
    if len(set(bare)) == len(set(seats)) and all(map(str.isalpha, bare)):
        seats = bare  # their options tell none apart
    for seat, label in enumerate(seats):
        name = label.capitalize() if label.isalpha() and label.islower() else label
        is_one_of_several = seats.count(label) > 1
        names.append(
            f"{name} {ascii_uppercase[seats[:seat].count(label)]}" if is_one_of_several else name
        )
    return names


def named(text: str, names: Sequence[str]) -> str:
    """With the players' names in place of "Seat 0" and so on."""

    def name_for(match: re.Match[str]) -> str:
        seat, owns, verb = int(match["seat"]), match["owns"] or "", match["verb"] or ""
        if seat >= len(names):
            return match[0]
        if names[seat] != YOU:
            return names[seat] + owns + verb
        if match[0].startswith("s"):
            return ("your" if owns else "you") + verb
        return f"Your{verb}" if owns else YOU + _after_you(verb)

    return _SEAT.sub(name_for, text)


def _after_you(verb: str) -> str:
    """ " takes" becomes " take"."""
    irregular = {" is": " are", " has": " have", " was": " were"}
    if verb in irregular:
        return irregular[verb]
    return re.sub(r"(ss|sh|ch|x|o)es$|s$", r"\1", re.sub(r"(?<=\w\w)ies$", "y", verb))


def _final_parts(state: State) -> dict[str, Sequence[int | None]]:
    parts = state.game.spec.display.final_scoring
    return dict(parts(state)) if parts and state.is_over else {}


def scores_in_play(state: State) -> list[int]:
    """Without what the end adds."""
    parts = _final_parts(state).values()
    return [
        total - sum(part[seat] or 0 for part in parts) for seat, total in enumerate(state.scores)
    ]


def _tie_break(end: State) -> str:
    """Its name, if it settled the winner."""
    if end.game.spec.contest:
        won = {(score, bool(win)) for score, win in zip(end.scores, end.wins or [], strict=True)}
        ties = set(end.record["tie_breaks"][: end.players].tolist())
        if len(ties) == 1 or not any((score, not win) in won for score, win in won):
            return ""
    elif end.scores.count(max(end.scores)) == sum(map(bool, end.wins or [])):
        return ""
    name_of = end.game.spec.display.tie_break
    return name_of(end.game) if name_of else "the game's tie break"


def outcome(end: State, names: Sequence[str]) -> str:
    """As in: You win, 24 to 21."""
    winners = [name for name, won in zip(names, end.wins or [], strict=True) if won]
    if end.game.spec.contest and (text := _unusual_outcome(end, names, winners)):
        return text
    best, *others = sorted(end.scores, reverse=end.game.aim != "lowest")
    if len(winners) > 1:
        return f"{words.listed(winners, len(winners))} share the win, with {best} points each."
    rest = words.listed(list(map(str, others)), len(others))
    return f"{winners[0]} {'win' if winners == [YOU] else 'wins'}, {best} to {rest}."


def _unusual_outcome(end: State, names: Sequence[str], winners: list[str]) -> str:
    """Where it is not simply the best score of one player that wins."""
    who, s = words.listed(winners, 9), "s" * (len(winners) == 1 and winners != [YOU])
    teams = set(end.record["head"]["teams"][: end.players].tolist())
    if end.game.aim == "score" or (len(teams) == 1 and not can_be_lost(end.game)):
        scored = (f"{name}: {score}" for name, score in zip(names, end.scores, strict=True))
        return f"The points are in. {'; '.join(scored)}."
    if not winners:
        return "The game wins." if len(teams) == 1 else "Nobody wins."
    if len(teams) == 1:
        return f"{who} beat{s} the game."
    best = (min if end.game.aim == "lowest" else max)(end.scores)
    won = {score for score, win in zip(end.scores, end.wins or [], strict=True) if win}
    if len(teams) < end.players or won != {best} or not any(end.scores):
        return f"{who} win{s}." if max(end.wins or []) == 1 else f"{who} share the win."
    return ""


def ending(end: State) -> str:
    said = words.ending(end.game, str(end.end_reason)).split(" ")
    reason = " ".join(_PAST.get(word, word) for word in said)
    text = f"The game lasted {words.counted(end.rounds, 'round')}. It ended {reason}."
    if not end.rounds and end.game.spec.contest:
        text = f"The game ended {reason}."
    if tie_break := _tie_break(end):
        text += f" The tie on points is settled by {tie_break}."
    return text


def final_scores(end: State, names: Sequence[str]) -> Markup:
    """Where each player's points came from, the winner first."""
    sources, added = end.game.spec.display.score_sources, _final_parts(end)
    parts: dict[str, Sequence[int | None]] = dict(sources(end)) if sources else {}
    if added and not parts:
        parts["Points in play"] = scores_in_play(end)
    parts |= added
    if tie_break := _tie_break(end):
        parts[f"Tie break: {tie_break}"] = end.record["tie_breaks"].tolist()
    players = [
        (name, score, won, [(t, part[seat]) for t, part in parts.items() if part[seat] is not None])
        for seat, (name, score, won) in enumerate(
            zip(names, end.scores, end.wins or [], strict=True)
        )
    ]
    return render("scores.html", players=sorted(players, key=lambda each: (-each[2], -each[1])))
