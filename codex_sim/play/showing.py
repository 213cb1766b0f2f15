"""What the page asks and is told: while a game is on, only what the person's view shows."""

import traceback
from typing import Any

from flask import abort, render_template, request

from codex_sim.batch.saved import PERSON, SavedGame
from codex_sim.engine.game import Game, State
from codex_sim.errors import place_in_own_code
from codex_sim.reports import seeing, story, words
from codex_sim.reports.table import help_of, panels_of


def asked_by_page() -> dict[str, Any]:
    asked = request.get_json()
    return asked if isinstance(asked, dict) else abort(400, "Send a JSON object.")


def framed(template: str, game: Game, **values: Any) -> str:
    return render_template("frame.html", content=template, **help_of(game), **values)


def failure_in_words(error: Exception) -> str:
    """Its own words go to the terminal alone, since they may name a hidden card."""
    traceback.print_exception(error)
    kind, place = type(error).__name__, place_in_own_code(error)
    cause = (
        f"The game's own code failed, with a {kind} in {place}" if place else f"A {kind} occurred"
    )
    return f"{cause}. The terminal has the details. Your game is saved."


class Narrator:
    """Tells a game's steps to its person. It remembers them, since some take a second to tell."""

    def __init__(self) -> None:
        self._told: dict[tuple[object, ...], dict[str, str]] = {}
        self._lines: dict[tuple[object, ...], list[str]] = {}

    def history(self, saved: SavedGame, states: list[State]) -> list[dict[str, Any]]:
        viewer, names = saved.seats.index(PERSON), story.names_of(saved.seats)
        if saved.game.spec.display.opening:
            return self._line_by_line(saved, states)
        has_rounds = seeing.shows_rounds(states[-1], viewer)
        last_own, steps = max(own_moves(saved, states), default=-1), list[dict[str, Any]]()
        for move, action in enumerate(saved.actions):
            before, after = states[move : move + 2]
            if story.situation_of(before).is_formality:
                continue
            key = saved.seats, saved.number, saved.actions[: move + 1]
            if key not in self._told:
                self._told[key] = story.step_as_seen(before, action, after, names, viewer)
            step = self._told[key] | {"round": f"Round {before.rounds + 1}" if has_rounds else ""}
            # How many hidden choices a rival made in a row may be a secret too.
            is_repeat = bool(steps) and steps[-1]["text"] == step["text"]
            if not (is_repeat and step["text"].endswith(f"{story.HIDDEN_CHOICE}.")):
                steps.append({**step, "is_fresh": move > last_own})
        return steps

    def _line_by_line(self, saved: SavedGame, states: list[State]) -> list[dict[str, Any]]:
        """Where steps begin would tell whether a rival had one option or several."""
        viewer, names = saved.seats.index(PERSON), story.names_of(saved.seats)
        display: Any = saved.game.spec.display
        last_own = max(own_moves(saved, states), default=-1)
        lines = [(line, last_own < 0) for line in display.opening(states[0], viewer)]
        for move, action in enumerate(saved.actions):
            key = saved.seats, saved.number, saved.actions[: move + 1]
            if key not in self._lines:
                self._lines[key] = display.narrate(states[move], action, states[move + 1], viewer)
            lines += [
                (line, (move, at) > (last_own, 0)) for at, line in enumerate(self._lines[key])
            ]
        return [
            {"text": story.named(line, names), "picture": "", "round": "", "is_fresh": is_fresh}
            for line, is_fresh in lines
        ]


def game_as_seen(saved: SavedGame, narrator: Narrator) -> dict[str, Any]:
    states, seat = saved.states(), saved.seats.index(PERSON)
    state, names = states[-1], story.names_of(saved.seats)
    situation, codes = story.situation_of(state), state.legal_codes()
    has_round = not state.is_over and seeing.shows_rounds(state, seat)
    shown = {
        "stamp": saved.stamp,
        "me": seat,
        "players": [
            {"name": name, "score": _score(state, other, seat)} for other, name in enumerate(names)
        ],
        "round": f"Round {state.rounds + 1}." if has_round else "",
        "goal": situation.goal,
        "alert": situation.alert,
        "prompt": story.named(situation.prompt, names) or "Your turn.",
        "told": narrator.history(saved, states),
        "panels": panels_of(state.seen_by(seat), names),
        "actions": list(zip(codes, story.in_own_words(state, codes), strict=True)),
        "can_undo": bool(own_moves(saved, states)),
    }
    if state.is_over:
        result = {"ending": story.ending(state), "sources": story.final_scores(state, names)}
        shown |= {"prompt": story.outcome(state, names), "result": result}
    return shown


def game_in_a_line(name: str, saved: SavedGame) -> dict[str, Any]:
    states, names = saved.states(), story.names_of(saved.seats)
    others = [each for each in names if each != story.YOU]
    rivals = words.listed(others, len(names)) if others else ""
    word = "with" if saved.game.is_one_team(len(names)) else "against"
    made = words.counted(len(own_moves(saved, states)), "move")
    return {
        "title": f"Game {name.partition('-')[2]}" + (f", {word} {rivals}" if rivals else ""),
        "text": story.outcome(states[-1], names)
        if states[-1].is_over
        else f"Unfinished. You have made {made}.",
        "is_over": states[-1].is_over,
    }


def own_moves(saved: SavedGame, states: list[State]) -> list[int]:
    """Those that the person was asked for."""
    return [
        move
        for move, state in enumerate(states[:-1])
        if saved.seats[state.player] == PERSON and not story.situation_of(state).is_formality
    ]


def _score(state: State, seat: int, viewer: int) -> str:
    is_shown = state.is_over or seeing.shows_score(state, seat, viewer)
    return str(state.scores[seat]) if is_shown else ""
