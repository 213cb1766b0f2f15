"""A page that steps through one game."""

from codex_sim.batch.run import Run
from codex_sim.reports import story
from codex_sim.reports.page import Page, facts_of, notices_of
from codex_sim.reports.table import Steps


def replay_page(run: Run, number: int) -> Page:
    """Step 0 is the deal, and step n shows what move n − 1 left, with its player in the middle."""
    states, steps = run.replay(number), Steps(run.game, run.bots)
    steps.add(states[0], states[0].player, states[0].scene(), text="The deal.")
    for before, action, after in zip(states, run.actions(number), states[1:], strict=False):
        told = story.step_as_seen(before, action, after, steps.names)
        steps.add(after, before.player, after.scene(), **told)
    steps.add_end(states[-1])
    return Page(
        title=f"{run.game.spec.title}, game {number}",
        headline=story.outcome(states[-1], steps.names),
        basis="Step with the buttons or the arrow keys. Hidden cards are shown.",
        table=steps.drawn(),
        facts=facts_of([run]),
        notices=notices_of([run]),
    )
