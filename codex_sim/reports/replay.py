"""A page that steps through one game."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from codex_sim.batch.run import Run
from codex_sim.batch.saved import SavedGame
from codex_sim.engine.game import State
from codex_sim.reports import story
from codex_sim.reports.page import Page, Section, facts_of, notices_of, render


def replay_page(run: Run, number: int) -> Page:
    end = run.replay(number)[-1]
    saved = SavedGame(run.game, tuple(run.bots), run.seed, number).after(*run.actions(number))
    return Page(
        title=f"{run.game.spec.title}, game {number}",
        headline=story.result(end, run.bots),
        basis="Step with the buttons or the arrow keys. Hidden cards are shown.",
        findings=[],
        sections=[Section("replay", "", [stepper(saved, {})])],
        facts=facts_of([run]),
        command="",
        notices=notices_of([run]),
    )


def stepper(saved: SavedGame, comments: Mapping[int, str]) -> Markup:
    """Step 0 is the deal, and step n follows move n − 1, which `comments` may say more of."""
    states = saved.states()
    # Most panels stay as they are from one step to the next, so each is stored once.
    panels: dict[tuple[str, str, int | None], int] = {}

    def step(state: State, text: str, mover: int | None, *more: tuple[str, str]) -> dict[str, Any]:
        shown = ((*panel, getattr(panel, "seat", None)) for panel in (*more, *state.scene()))
        return {
            "text": text,
            "status": ""
            if state.is_over
            else f"Round {state.rounds + 1}; seat {state.player} is next.",
            "scores": state.scores if more else story.scores_in_play(state),
            "mover": mover,
            "panels": [panels.setdefault(panel, len(panels)) for panel in shown],
        }

    steps = [step(states[0], "The deal.", None)]
    for move, action in enumerate(saved.actions):
        before, after = states[move : move + 2]
        text = f"{story.step_in_words(before, action, after)} {comments.get(move, '')}"
        steps.append(step(after, text.strip(), before.player))
    if (end := states[-1]).is_over:
        table = "Final scoring", str(story.final_table(end, saved.seats))
        steps.append(step(end, f"Final scoring. {story.result(end, saved.seats)}", None, table))
    drawn = [(title, Markup(picture), seat) for title, picture, seat in panels]
    return render("replay.html", steps=steps, panels=drawn, bots=saved.seats)
