"""What happened in a step, and at the end, in plain words."""

from codex_sim.game_parts.card_games import place_in_words
from codex_sim.kit import State, unpack

from ..rules.cards import SIDES
from ..rules.layout import DECK, PLAY, SIDE, position_of


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    (kind, subject, cell), seat, cards = unpack(action), before.player, before.game.cards["cards"]

    def named(index: int) -> str:
        return f"a card of {cards[index].points} points with {', '.join(cards[index].edges)}"

    if kind == SIDE:
        return [f"Seat {seat} lays the starter with its {SIDES[subject]} side up."]
    if kind != PLAY:
        is_shown = subject != DECK or viewer in (None, seat)
        card = named(before.record.market[subject]) if is_shown else "a card"
        return [f"Seat {seat} draws {card} from the {'deck' if subject == DECK else 'market'}."]
    (x, y), points = position_of(cell), cards[subject].points
    sentences = [f"Seat {seat} plays {named(subject)}, {place_in_words(x, y)}."]
    if points:
        sentences.append(f"It scores {points}.")
    if max(before.scores) < before.setup.end_score <= before.scores[seat] + points:
        sentences.append("That makes this round the last.")
    return sentences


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
