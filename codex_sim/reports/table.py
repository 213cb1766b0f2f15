"""What the table's scripts need of a game, whether it is played, replayed or reviewed."""

from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup

from codex_sim.engine.game import Game, State
from codex_sim.reports import story
from codex_sim.reports.page import render


def help_of(game: Game) -> dict[str, Any]:
    """For the dialog of the rules."""
    display = game.spec.display
    rules = display.how_to_play(game) if display.how_to_play else []
    return {"title": game.spec.title, "notice": game.notice, "rules": rules, "key": display.key}


def panels_of(panels: Iterable[tuple[str, str]], names: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "title": story.named(panel[0], names),
            "picture": str(panel[1]),
            "seat": getattr(panel, "seat", None),
            "kind": getattr(panel, "kind", ""),
            "summary": story.named(getattr(panel, "summary", ""), names),
        }
        for panel in panels
    ]


class Steps:
    """A whole game to step through."""

    def __init__(self, game: Game, seats: Sequence[str]) -> None:
        self.names, self.steps = story.names_of(seats), list[dict[str, Any]]()
        self._game = game
        # Most panels stay as they are from one step to the next, so each is stored once.
        self._panels: dict[tuple[tuple[str, Any], ...], int] = {}

    def add(self, state: State, me: int, panels: Iterable[tuple[str, str]], **told: Any) -> None:
        """`me` is the seat in the middle. `told` has the step's `text`, and perhaps more."""
        situation = story.situation_of(state)
        shown = (tuple(panel.items()) for panel in panels_of(panels, self.names))
        step = {
            "me": me,
            "round": "" if state.is_over else f"Round {state.rounds + 1}.",
            "goal": situation.goal,
            "alert": situation.alert,
            "scores": story.scores_in_play(state),
            "panels": [self._panels.setdefault(panel, len(self._panels)) for panel in shown],
            "picture": "",
        }
        self.steps.append(step | told)

    def add_end(self, end: State) -> None:
        """The final scores, with the winner in the middle."""
        wins = end.wins or []
        result = Markup("<p>{}</p>{}").format(
            story.ending(end), story.final_scores(end, self.names)
        )
        text = story.outcome(end, self.names)
        self.add(
            end, wins.index(max(wins)), end.scene(), text=text, scores=end.scores, result=result
        )

    def drawn(self, first: int = 0) -> Markup:
        panels = [dict(panel) for panel in self._panels]
        game = {"names": self.names, "steps": self.steps, "panels": panels, "first": first}
        has_mistakes = any(step.get("is_mistake") for step in self.steps)
        return render("steps.html", game=game, has_mistakes=has_mistakes, **help_of(self._game))
