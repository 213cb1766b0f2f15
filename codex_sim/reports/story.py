"""A game's steps and its result in plain words, for the replay, the review and the play page."""

from collections.abc import Sequence

from markupsafe import Markup

from codex_sim.engine.game import State
from codex_sim.reports import seeing, words
from codex_sim.reports.page import render

HIDDEN_CHOICE = "a hidden choice"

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


def _final_parts(state: State) -> dict[str, Sequence[int]]:
    parts = state.game.spec.display.final_scoring
    return dict(parts(state)) if parts and state.is_over else {}


def scores_in_play(state: State) -> list[int]:
    """Without what the end adds."""
    parts = _final_parts(state).values()
    return [total - sum(part[seat] for part in parts) for seat, total in enumerate(state.scores)]


def _tie_break(end: State) -> str:
    """Its name, if it settled the winner."""
    if end.scores.count(max(end.scores)) == sum(map(bool, end.wins or [])):
        return ""
    named = end.game.spec.display.tie_break
    return named(end.game) if named else "the game's tie break"


def result(end: State, seats: Sequence[str]) -> str:
    winners = [f"seat {seat} ({seats[seat]})" for seat, won in enumerate(end.wins or []) if won]
    scores = words.listed(list(map(str, end.scores)), len(end.scores))
    text = (
        f"{'Won' if len(winners) == 1 else 'Shared'} by {words.listed(winners)} after "
        f"{end.rounds} rounds, with scores of {scores}."
    )
    if tie_break := _tie_break(end):
        text += f" The tie on points is settled by {tie_break}."
    return f"{text} The game ended {words.ending(end.game, str(end.end_reason))}."


def final_table(end: State, seats: Sequence[str]) -> Markup:
    rows = {"Points in play": scores_in_play(end), **_final_parts(end), "Total": end.scores}
    if tie_break := _tie_break(end):
        rows[f"Tie break: {tie_break}"] = end.record["tie_breaks"][: end.players].tolist()
    heads = ["", *(f"Seat {seat} ({name})" for seat, name in enumerate(seats))]
    return render("table.html", heads=heads, rows=[[name, *row] for name, row in rows.items()])
