"""A user's own Numba function that scores a move, made into a bot that runs at kernel speed."""

from typing import Any

from codex_sim.game_parts.files import checked_function
from codex_sim.kit import (
    NOTHING,
    Int,
    Record,
    below,
    kernel,
    lanes,
    record,
    unpack,
)

from ..rules import mechanics, placement, supply, turn
from ..rules.layout import (
    CENTRE,
    CORNER_LANE,
    DRAW,
    GOLD,
    KEEP,
    MOST_ACTIONS,
    SYMBOLS,
    card_of,
    front_of,
    is_front,
    position_of,
)
from .simple import toss_for_setup

_BY_SYMBOL = (Int, SYMBOLS)

# All that the user's function gets, so it cannot peek. docs/bots.md explains each field.
MOVE = record(
    **dict.fromkeys(("is_draw", "card", "is_gold", "kingdom", "face_up", "x", "y"), Int),
    **dict.fromkeys(("points", "corners", "pattern_points", "score", "rival_score", "rounds"), Int),
    **dict.fromkeys(("gains", "covers", "needs", "symbols", "hand_needs", "wanted"), _BY_SYMBOL),
)


def chooser_for(function: Any) -> Any:
    score = checked_function(function, MOVE, "the bot", "a move")

    def choose(setup: Record, state: Record, bot: Record, stream: Record) -> int:
        if state.phase <= KEEP:
            return toss_for_setup(state, stream)
        actions = lanes.scratch(MOST_ACTIONS)
        chosen, best, ties = 0, 0.0, 0
        _describe_player(setup, state, bot.move)
        for index in range(turn.legal(setup, state, actions)):
            _describe_action(setup, state, actions[index], bot.move)
            value = score(bot.move)
            if value != value:
                raise ValueError("it scored a move as NaN")
            if value > best or not index:
                best, ties = value, 0
            if value == best:
                ties += 1
                chosen = chosen if ties > 1 and below(stream, ties) else index
        return actions[chosen]

    return choose


@kernel
def _describe_player(setup: Record, state: Record, move: Record) -> None:
    player = state.seats[state.player]
    move.score, move.rival_score, move.rounds = state.scores[state.player], 0, state.rounds
    for seat in range(setup.players):
        move.rival_score = max(move.rival_score, state.scores[seat] * (seat != state.player))
    for symbol in range(SYMBOLS):
        needed = wanted = 0
        for slot in range(player.held):
            needed = max(needed, setup.faces[front_of(player.hand[slot])].needs[symbol])
        for goal in range(setup.commons + 1):
            objective = setup.objectives[player.goals[goal]]
            wanted += objective.points * (objective.needs[symbol] > 0)
        move.symbols[symbol] = player.board.symbols[symbol]
        move.hand_needs[symbol], move.wanted[symbol] = needed, wanted


@kernel
def _describe_action(setup: Record, state: Record, action: int, move: Record) -> None:
    kind, subject, cell = unpack(action)
    board, number, covered, known = state.seats[state.player].board, subject, 0, True
    if kind == DRAW:
        number, cell = front_of(state.sources[subject]), CENTRE
        known = subject < supply.market_slots(setup)
    else:
        covered = placement.covered_at(board, cell)
    face, card = setup.faces[number], card_of(number)
    move.is_draw, move.card = kind == DRAW, setup.card_ids[card] if known else NOTHING
    move.is_gold, move.kingdom = supply.deck_of(setup, card) == GOLD, face.kingdom
    move.face_up = is_front(number) * known
    move.x, move.y = position_of(cell)
    move.corners = placement.digit(covered, CORNER_LANE)
    if kind == DRAW:
        move.points = (placement.points_at(board, face, covered) + face.each) * known
    else:
        move.points = mechanics.points_for(setup, state, board, number, cell)
    move.pattern_points = 0 if kind == DRAW else _pattern_points(setup, state, face.kingdom, cell)
    for symbol in range(SYMBOLS):
        move.gains[symbol], move.needs[symbol] = (
            face.gains[symbol] * known,
            face.needs[symbol] * known,
        )
        move.covers[symbol] = placement.digit(covered, symbol)


@kernel
def _pattern_points(setup: Record, state: Record, kingdom: int, cell: int) -> int:
    player, points = state.seats[state.player], 0
    for goal in range(setup.commons + 1):
        pattern, formed = setup.objectives[player.goals[goal]], False
        for index in range(pattern.cells):
            role = pattern.roles[index]
            fits = role.kingdom == kingdom
            for other in range(pattern.cells - 1):
                fits &= player.board.ground[cell + role.offsets[other]] == role.grounds[other]
            formed |= fits
        points += pattern.points * formed
    return points
