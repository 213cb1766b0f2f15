"""The columns that the game adds to a run's tables."""

from operator import itemgetter

from codex_sim.game_parts.card_games import SOURCES
from codex_sim.kit import (
    AT_THE_END,
    NOTHING,
    Array,
    Column,
    Detail,
    Output,
    Reason,
    Record,
    kernel,
    unpack,
)

from ..rules import placement, scoring
from ..rules.cards import SIDES
from ..rules.layout import DECK, DRAW, KINDS, PLAY, position_of, side_of
from ..rules.parameters import LARGEST_DEAL, MOST_GOALS
from .topics import TOPICS


def _for_each_goal(name: str) -> Column:
    return Column(name, repeats=MOST_GOALS, used=lambda setup: setup.goal_count)


GAME_COLUMNS = (_for_each_goal("common"),)

PLAYER_COLUMNS = (
    Column("starter"),
    Column("side", SIDES),
    Column("card_points"),
    Column("objective_points"),
    Column("hidden_points"),
    _for_each_goal("common_count"),
    _for_each_goal("common_points"),
    Column("hand", repeats=LARGEST_DEAL, used=lambda setup: setup.hand_size),
)

MOVE_COLUMNS = (
    Column("kind", KINDS),
    Column("card", optional=True),
    Column("x", missing_with="points"),
    Column("y", missing_with="points"),
    Column("points", optional=True),
    Column("source", SOURCES, optional=True),
    Column("side", SIDES, optional=True),
)


@kernel
def record_game(setup: Record, state: Record, row: Record) -> None:
    for goal in range(setup.goal_count):
        row.common[goal] = setup.objective_ids[state.goals[goal]]


@kernel
def record_player(setup: Record, state: Record, seat: int, row: Record) -> None:
    player = state.seats[seat]
    board = player.board
    row.starter, row.side = setup.starter_ids[player.starter], side_of(board.faces[0])
    row.card_points, row.hidden_points = player.card_points, state.tie_breaks[seat]
    row.objective_points = state.scores[seat] - row.card_points - row.hidden_points
    for goal in range(setup.goal_count):
        row.common_count[goal] = scoring.count_of(setup, state, seat, goal)
        row.common_points[goal] = player.goal_points[goal]
    for slot in range(setup.hand_size):
        row.hand[slot] = setup.card_ids[player.opening_hand[slot]]


@kernel
def record_move(setup: Record, state: Record, action: int, row: Record) -> None:
    kind, subject, cell = unpack(action)
    row.kind = kind
    row.card = row.points = row.source = row.side = NOTHING
    if kind == PLAY:
        row.card, row.points = setup.card_ids[subject], setup.faces[subject].points
        row.x, row.y = position_of(cell)
    elif kind == DRAW:
        row.card, row.source = setup.card_ids[state.market[subject]], subject == DECK
    else:
        row["round"], row.side = 0, subject


@kernel
def _write_boards(setup: Record, state: Record, action: int, rows: Array, count: int) -> int:
    for seat in range(setup.players if action == AT_THE_END else 0):
        board = state.seats[seat].board
        for order in range(1, board.laid_count):
            row, index = rows[count], board.laid[order]
            card = board.faces[index]
            row.seat, row.order, row.card = seat, order, setup.card_ids[card]
            row.x, row.y = position_of(board.cells[index])
            row.neighbours = placement.neighbours(board.touches[index])
            row.points, hidden = setup.faces[card].points, scoring.hidden_on(setup, state, card)
            row.hidden_points = scoring.scores_hidden(setup, board, index) * hidden
            count += 1
    return count


_BOARD_COLUMNS = ("seat", "order", "card", "x", "y", "neighbours", "points", "hidden_points")

BOARDS = Detail(
    columns=[Column(name) for name in _BOARD_COLUMNS],
    write=_write_boards,
    most_rows=lambda setup: int(setup.card_count),
)


_SOURCES = {"cards": "card", "objectives": "objective", "hidden symbols": "hidden"}
_REASONS = [
    Reason(f"points from {name}", itemgetter(f"{own}_points")) for name, own in _SOURCES.items()
]

OUTPUT = Output(
    game_columns=GAME_COLUMNS,
    player_columns=PLAYER_COLUMNS,
    move_columns=MOVE_COLUMNS,
    record_game=record_game,
    record_player=record_player,
    record_move=record_move,
    topics=TOPICS,
    reasons=lambda _state, _seat: _REASONS,
    details={"boards": BOARDS},
)
