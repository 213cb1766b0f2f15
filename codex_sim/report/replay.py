"""A page that steps through one game."""

from markupsafe import Markup

from codex_sim.batch.run import Run
from codex_sim.engine.game import State
from codex_sim.report import words
from codex_sim.report.advice import in_words
from codex_sim.report.page import Page, Section, facts_of, notices_of, render


def replay_page(run: Run, number: int) -> Page:
    states, actions = run.replay(number), run.actions(number)
    told = ["The deal."] + [
        f"Seat {state.player}: {in_words(state, action)}."
        for state, action in zip(states, actions, strict=False)
    ]
    # Most panels stay as they are from one step to the next, so each is stored once.
    panels: dict[tuple[str, str], int] = {}
    steps = [
        {
            "text": text,
            "status": _status(state),
            "scores": state.scores,
            "panels": [panels.setdefault(panel, len(panels)) for panel in state.scene()],
        }
        for state, text in zip(states, told, strict=True)
    ]
    drawn = [(title, Markup(picture)) for title, picture in panels]
    player = render("replay.html", steps=steps, panels=drawn, bots=run.bots)
    return Page(
        title=f"{run.game.spec.title}, game {number}",
        headline=_result(run, states[-1]),
        basis="Step with the buttons or the arrow keys. Hidden cards are shown.",
        findings=[],
        sections=[Section("replay", "", [player])],
        facts=facts_of([run]),
        command="",
        notices=notices_of([run]),
    )


def _status(state: State) -> str:
    if state.is_over:
        return f"The end: {state.end_reason}."
    return f"Round {state.rounds + 1}; seat {state.player} is next."


def _result(run: Run, end: State) -> str:
    winners = [f"seat {seat} ({run.bots[seat]})" for seat, won in enumerate(end.wins or []) if won]
    scores = words.listed(list(map(str, end.scores)), len(end.scores))
    return f"Won by {words.listed(winners)} after {end.rounds} rounds, with scores of {scores}."
