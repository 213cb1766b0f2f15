"""What happened in a step, how the game stands, and where its points came from."""

from collections.abc import Iterator

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import Game, Situation, State, unpack

from ..rules import layout, supply
from ..rules.cards import DECKS, SIDES, Card
from ..rules.layout import DRAW, KEEP, PLACE, SIDE
from ..rules.turn import NOT_ENDING
from . import progress

_PROMPTS = {
    SIDE: "Choose a side of your starter.",
    KEEP: "Choose the objective to keep secret.",
    PLACE: "Pick a card, face up or face down, and then its place on your board.",
    DRAW: "Draw a card, from the market or from a deck.",
}


def situation(state: State) -> Situation:
    goal = f"{state.setup.end_score} points start the end"
    if state.is_over:
        return Situation(goal)
    left, phase = _rounds_left(state), int(state.record.phase)
    alert = {None: "", 0: "Last round", 1: "One more round after this"}.get(
        left, f"{left} more rounds after this"
    )
    return Situation(goal, _PROMPTS[phase], alert, is_formality=phase == DRAW and left == 0)


def _rounds_left(state: State) -> int | None:
    """After this one, once that is certain."""
    setup, last = state.setup, int(state.record.last_round)
    if last == NOT_ENDING and _end_cause(state):
        last = state.rounds + 1 + int(setup.extra_rounds)
    if last == NOT_ENDING:
        return 0 if state.rounds + 1 == setup.max_rounds and state.record.phase >= PLACE else None
    return min(last, int(setup.max_rounds)) - state.rounds - 1


def _end_cause(state: State) -> str:
    for seat, score in enumerate(state.scores):
        if score >= state.setup.end_score:
            return f"Seat {seat} reached {state.setup.end_score} points"
    is_empty = not any(supply.cards_left(state.setup, state.record, n) for n in range(len(DECKS)))
    return "Both decks are empty" if is_empty else ""


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    seat = before.player
    sentences = [f"Seat {seat} {_deed(before, action, viewer)}."]
    if points := progress.card_points(after, seat) - before.scores[seat]:
        sentences.append(f"It scores {points}.")
    return sentences + list(_on_the_end(before, after))


def card_moved(before: State, action: int, viewer: int | None) -> tuple[Card, bool]:
    """The card of a placing or a draw, and whether the viewer sees its front."""
    (kind, subject, _), setup = unpack(action), before.setup
    if kind == PLACE:
        index, is_shown = layout.card_of(subject), bool(layout.is_front(subject))
    else:
        index = before.record.sources[subject]
        is_shown = subject < supply.market_slots(setup) or viewer in (None, before.player)
    return before.game.cards.by_id("cards")[setup.card_ids[index]], is_shown


def _deed(before: State, action: int, viewer: int | None) -> str:
    (kind, subject, _), setup = unpack(action), before.setup
    knows = viewer in (None, before.player)
    if kind == KEEP:
        goal = before.game.cards.by_id("objectives")[setup.objective_ids[subject]]
        return f"keeps the objective {goal.in_words}" if knows else "keeps a secret objective"
    if kind == SIDE:
        return (
            f"lays the starter with its {SIDES[subject]} side up" if knows else "lays the starter"
        )
    card, is_shown = card_moved(before, action, viewer)
    name = f"{'an' if card.kingdom[0] in 'ai' else 'a'} {card.kingdom} {card.deck} card"
    name = card.name if is_shown and card.name else name
    if kind == PLACE:
        return f"lays {name} face {'up' if is_shown else 'down'}"
    if subject < supply.market_slots(setup):
        return f"takes {name} from the market"
    return f"draws {name} from the deck"


def _on_the_end(before: State, after: State) -> Iterator[str]:
    left = None if after.is_over else _rounds_left(after)
    if left is None or left == _rounds_left(before):
        return
    if _rounds_left(before) is None and (cause := _end_cause(after)):
        rest = f"{counted(left, 'more round')} will follow this one"
        yield f"{cause}, so {rest if left else 'this is the last round'}."
    elif not left:
        yield "The last round starts."


def score_sources(state: State) -> dict[str, list[int]]:
    return {"Cards": [progress.card_points(state, seat) for seat in range(state.players)]}


def final_scoring(state: State) -> dict[str, list[int | None]]:
    goals, commons = state.game.cards.by_id("objectives"), int(state.setup.commons)
    parts: dict[str, list[int | None]] = {}
    for seat, player in enumerate(state.record.seats[: state.players]):
        for at in range(commons + 1):
            kind = "Secret objective" if at == commons else f"Objective {at + 1}"
            title = f"{kind}: {goals[state.setup.objective_ids[player.goals[at]]].in_words}"
            parts.setdefault(title, [None] * state.players)[seat] = int(player.goal_points[at])
    return parts


def tie_break(game: Game) -> str:
    is_by_points = game.rules.tie_break == "objective_points"
    return "the points from objectives" if is_by_points else "the number of objectives met"
