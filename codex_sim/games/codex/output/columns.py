"""The columns that Codex adds to a run's tables."""

from codex_sim.game_parts.card_games import SOURCES
from codex_sim.kit import AT_THE_END, NOTHING, Array, Column, Detail, Output, Record, kernel, unpack

from ..rules import mechanics, supply
from ..rules.cards import DECKS, FACES, KINGDOMS, SIDES
from ..rules.layout import DRAW, KEEP, KINDS, PLACE, SIDE, card_of, is_front, position_of
from ..rules.parameters import LARGEST_HAND, MOST_CHOICES, MOST_COMMON
from .topics import TOPICS, is_unplanned, reasons

FROM_MARKET, FROM_DECK = range(len(SOURCES))

GAME_COLUMNS = (Column("common", repeats=MOST_COMMON, used=lambda setup: setup.commons),)

PLAYER_COLUMNS = (
    Column("starter"),
    Column("side", SIDES),
    Column("secret"),
    Column("declined", optional=True, repeats=MOST_CHOICES, used=lambda s: s.secret_choices - 1),
    Column("card_points"),
    Column("objective_points"),
    Column("secret_points"),
    Column("common_points", repeats=MOST_COMMON, used=lambda setup: setup.commons),
    Column("hand", repeats=LARGEST_HAND, used=lambda setup: setup.hand_size),
)

MOVE_COLUMNS = (
    Column("kind", KINDS),
    Column("card", optional=True),
    Column("face", FACES, optional=True),
    Column("x", missing_with="face"),
    Column("y", missing_with="face"),
    Column("points", optional=True),
    Column("source", SOURCES, optional=True),
    Column("side", SIDES, optional=True),
    Column("objective", optional=True),
)


@kernel
def record_game(setup: Record, state: Record, row: Record) -> None:
    for goal in range(setup.commons):
        row.common[goal] = setup.objective_ids[state.seats[0].goals[goal]]


@kernel
def record_player(setup: Record, state: Record, seat: int, row: Record) -> None:
    player = state.seats[seat]
    secret = player.goals[setup.commons]
    row.starter = setup.starter_ids[player.starter]
    row.side = is_front(player.board.laid_faces[0])
    row.secret = setup.objective_ids[secret]
    declined = 0
    for choice in range(setup.secret_choices):
        offered = player.offered[choice]
        row.declined[declined] = (
            setup.objective_ids[offered] if choice < player.choices else NOTHING
        )
        declined += offered != secret
    row.card_points = player.card_points
    row.objective_points = state.scores[seat] - player.card_points
    row.secret_points = player.goal_points[setup.commons]
    for goal in range(setup.commons):
        row.common_points[goal] = player.goal_points[goal]
    for slot in range(setup.hand_size):
        row.hand[slot] = setup.card_ids[player.opening_hand[slot]]


@kernel
def record_move(setup: Record, state: Record, action: int, row: Record) -> None:
    kind, subject, cell = unpack(action)
    row.kind = kind
    row.card = row.face = row.points = row.source = row.side = row.objective = NOTHING
    if kind == PLACE:
        board = state.seats[state.player].board
        row.card, row.face = setup.card_ids[card_of(subject)], is_front(subject)
        row.x, row.y = position_of(cell)
        row.points = mechanics.points_for(setup, state, board, subject, cell)
    elif kind == DRAW:
        row.card = setup.card_ids[state.sources[subject]]
        row.source = FROM_MARKET if subject < supply.market_slots(setup) else FROM_DECK
    elif kind == SIDE:
        row["round"], row.side = 0, subject
    elif kind == KEEP:
        row["round"], row.objective = 0, setup.objective_ids[subject]


@kernel
def _write_boards(setup: Record, state: Record, action: int, rows: Array, count: int) -> int:
    if action != AT_THE_END:
        return count
    for seat in range(setup.players):
        board = state.seats[seat].board
        for index in range(1, board.laid_count):
            row, face = rows[count], board.laid_faces[index]
            row.seat, row.order = seat, index
            row.card, row.face = setup.card_ids[card_of(face)], is_front(face)
            row.deck, row.kingdom = supply.deck_of(setup, card_of(face)), setup.faces[face].kingdom
            row.x, row.y = position_of(board.laid_cells[index])
            count += 1
    return count


BOARDS = Detail(
    columns=(
        Column("seat"),
        Column("order"),
        Column("card"),
        Column("deck", DECKS),
        Column("kingdom", KINGDOMS),
        Column("face", FACES),
        Column("x"),
        Column("y"),
    ),
    write=_write_boards,
    most_rows=lambda setup: int(setup.players * setup.max_rounds),
)


OUTPUT = Output(
    game_columns=GAME_COLUMNS,
    player_columns=PLAYER_COLUMNS,
    move_columns=MOVE_COLUMNS,
    record_game=record_game,
    record_player=record_player,
    record_move=record_move,
    topics=TOPICS,
    reasons=reasons,
    is_unplanned=is_unplanned,
    details={"boards": BOARDS},
)
