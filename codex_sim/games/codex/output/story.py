"""What happened in a step, and at the end, in plain words."""

from collections.abc import Iterator

from codex_sim.game_parts.card_games import place_in_words
from codex_sim.kit import Game, State, unpack

from ..rules import layout, supply
from ..rules.cards import DECKS, SIDES
from ..rules.layout import DRAW, KEEP, PLACE
from ..rules.turn import NOT_ENDING
from . import progress


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    seat = before.player
    sentences = [f"Seat {seat} {_deed(before, action, after, viewer in (None, seat))}."]
    if points := progress.card_points(after, seat) - before.scores[seat]:
        sentences.append(f"It scores {points}.")
    return sentences + list(_on_the_end(before, after))


def _deed(before: State, action: int, after: State, knows: bool) -> str:
    setup, rows = before.setup, before.game.cards
    kind, subject, cell = unpack(action)

    def named(index: int, is_shown: bool) -> str:
        card = rows.by_id("cards")[setup.card_ids[index]]
        if is_shown:
            return card.name or f"the {card.in_words}"
        return f"{'an' if card.kingdom[0] in 'ai' else 'a'} {card.kingdom} {card.deck} card"

    if kind == PLACE:
        is_up, (x, y) = bool(layout.is_front(subject)), layout.position_of(cell)
        where = place_in_words(x, y)
        return (
            f"lays {named(layout.card_of(subject), knows or is_up)} face "
            f"{'up' if is_up else 'down'}, {where}"
        )
    if kind == DRAW:
        card, slots = before.record.sources[subject], supply.market_slots(setup)
        if subject < slots:
            return f"takes {named(card, True)} from the market"
        return f"draws {named(card, knows)} from the {DECKS[subject - slots]} deck"
    if kind == KEEP:
        goal = rows.by_id("objectives")[setup.objective_ids[subject]]
        return f"keeps the objective {goal.in_words}" if knows else "keeps a secret objective"
    return f"lays the starter with its {SIDES[subject]} side up" if knows else "lays the starter"


def _on_the_end(before: State, after: State) -> Iterator[str]:
    last = after.record.last_round
    if after.is_over or last == NOT_ENDING:
        return
    if after.rounds > before.rounds:
        left = last - after.rounds
        yield "The last round starts." if left == 1 else f"The end is near: {left} rounds are left."


def final_scoring(state: State) -> dict[str, list[int]]:
    names, seats = state.game.cards.names("objectives"), state.record.seats[: state.players]
    goals = [
        [names[state.setup.objective_ids[g]] for g in seat["goals"][: state.setup.commons + 1]]
        for seat in seats
    ]
    titles = [f"Common objective {at}: {name}" for at, name in enumerate(goals[0][:-1], 1)]
    titles.append(f"Secret objectives: {'; '.join(own[-1] for own in goals)}")
    return {title: seats["goal_points"][:, at].tolist() for at, title in enumerate(titles)}


def tie_break(game: Game) -> str:
    is_by_points = game.rules.tie_break == "objective_points"
    return "the points from objectives" if is_by_points else "the number of objectives met"
