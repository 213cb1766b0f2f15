"""What happened in a step, how the game stands, and where its points came from."""

from codex_sim.kit import Situation, State, unpack

from ..rules import turn
from ..rules.cards import SIDES
from ..rules.layout import DECK, DRAW, SIDE


def situation(state: State) -> Situation:
    setup = state.setup
    goal = f"{setup.end_score} points end the game"
    if state.is_over:
        return Situation(goal)
    if turn.choosing_side(state.record):
        return Situation(goal, "Choose a side of your starter.")
    is_last = max(state.scores) >= setup.end_score or state.rounds + 1 == setup.max_rounds
    prompt = "Pick a card and then its place on your board, or else draw a card."
    return Situation(goal, prompt, "Last round" if is_last else "")


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    (kind, subject, _), seat, end = unpack(action), before.player, before.setup.end_score
    if kind == SIDE:
        return [f"Seat {seat} lays the starter with its {SIDES[subject]} side up."]
    if kind == DRAW:
        return [f"Seat {seat} draws a card from the {'deck' if subject == DECK else 'market'}."]
    sentences, points = [f"Seat {seat} plays a card."], before.game.cards["cards"][subject].points
    if points:
        sentences.append(f"It scores {points}.")
    if max(before.scores) < end <= before.scores[seat] + points and not after.is_over:
        sentences.append(f"Seat {seat} reached {end} points, so this is the last round.")
    return sentences


def score_sources(state: State) -> dict[str, list[int]]:
    return {"Cards": state.record.seats[: state.players]["card_points"].tolist()}


def final_scoring(state: State) -> dict[str, list[int]]:
    names, seats = state.game.cards.names("objectives"), state.record.seats[: state.players]
    goals = state.setup.objective_ids[state.record.goals[: state.setup.goal_count]]
    return {
        "Hidden symbols": state.record.tie_breaks[: state.players].tolist(),
        **{
            f"Objective {at + 1}: {names[goal]}": seats["goal_points"][:, at].tolist()
            for at, goal in enumerate(goals)
        },
    }
