"""A game's steps and its result in plain words, for the replay, the review and the play page."""

from collections.abc import Sequence

from markupsafe import Markup

from codex_sim.engine.game import State
from codex_sim.report import words
from codex_sim.report.page import render

_WORLDS = 4  # that are tried, to see whether a rival's choice is a secret


def in_words(state: State, action: int) -> str:
    """An action with the names of its cards, since cards show no id."""
    spec, cards = state.game.spec, state.game.cards
    if spec.display.describe_with is None:
        return spec.describe(state, action)
    return spec.display.describe_with(
        state, action, lambda table, n: f"{cards.by_id(table)[n].in_words} (no. {n})"
    )


def step_in_words(before: State, action: int, after: State, viewer: int | None = None) -> str:
    """With only what the viewer may know, if there is one."""
    if narrate := before.game.spec.display.narrate:
        return " ".join(narrate(before, action, after, viewer))
    is_secret = viewer not in (None, before.player) and _is_secret(before, action, after, viewer)
    sentences = [
        f"Seat {before.player}: {'a hidden choice' if is_secret else in_words(before, action)}."
    ]
    for seat, (old, new) in enumerate(zip(before.scores, scores_in_play(after), strict=True)):
        sentences += [f"Seat {seat} {'scores' if new > old else 'loses'} {abs(new - old)}."] * (
            new != old
        )
    return " ".join(sentences)


def _is_secret(before: State, action: int, after: State, viewer: int | None) -> bool:
    """Whether some other action would have looked the same."""
    text, seen = before.game.spec.describe(before, action), after.view(viewer)
    for world in (before, *(before.resampled(seed, viewer) for seed in range(_WORLDS))):
        for other in world.legal_actions():
            trial = world.clone()
            world.game.kernels.apply(trial.setup, trial.record, other)
            if str(other) != text and trial.view(viewer) == seen:
                return True
    return False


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
