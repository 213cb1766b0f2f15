"""What a seat sees, and what an action means, in plain data and words."""

from typing import Any

from codex_sim.game_parts.card_games import Naming
from codex_sim.kit import Record, State, unpack

from ..rules import layout, scoring, supply, turn
from ..rules.cards import EDGES, SIDES, SYMBOLS
from ..rules.layout import DECK, DRAW, PLAY, SIDE, TAKEN, position_of

_UNSEEN = dict.fromkeys(("card", "edges", "points", "hidden"))

ENDINGS = {
    "end_score": "when a player has reached the final score",
    "deck_empty": "when the cards have run out",
    "stuck": "when nobody can move",
    "max_rounds": "at the limit on rounds",
}


def view(state: State, seat: int) -> dict[str, Any]:
    """`players` starts with the viewer and goes on in turn order. A hidden value is None."""
    setup, record = state.setup, state.record
    return {
        "seat": seat,
        "phase": "over" if state.is_over else "side" if turn.choosing_side(record) else "turn",
        "rounds": state.rounds,
        "deck": int(supply.cards_left(setup, record)),
        "market": [card_seen(state, card, False) for card in record.market[: record.market_count]],
        "common": setup.objective_ids[record.goals[: setup.goal_count]].tolist(),
        "players": [
            player_seen(state, (seat + step) % state.players, own=step == 0)
            for step in range(state.players)
        ],
    }


def player_seen(state: State, seat: int, own: bool) -> dict[str, Any]:
    setup, player = state.setup, state.record.seats[seat]
    board = player.board
    return {
        "score": state.scores[seat],
        "starter": int(setup.starter_ids[player.starter]),
        "side": SIDES[layout.side_of(board.faces[0])] if board.laid_count else None,
        "counts": [
            int(scoring.count_of(setup, state.record, seat, goal))
            for goal in range(setup.goal_count)
        ],
        "hand": [
            card_seen(state, card, own) if own or state.record.from_market[card] else dict(_UNSEEN)
            for card in player.hand[: player.held]
        ],
        "board": [
            card_seen(state, board.faces[index], own) | _place(board.cells[index])
            for index in board.laid[1 : board.laid_count]
        ],
        "open": [
            _place(cell) | {"touches": _symbols(touches)}
            for cell, touches in open_cells(board).items()
        ],
    }


def card_seen(state: State, card: int, own: bool) -> dict[str, Any]:
    """Only its owner gets a card's id, since the table would give its hidden symbols away."""
    rows = state.game.cards["cards"]
    return {
        "card": rows[card].id if own else None,
        "edges": list(rows[card].edges),
        "points": rows[card].points,
        "hidden": rows[state.record["backs"][card]].hidden_symbols if own else None,
    }


def open_cells(board: Record) -> dict[int, int]:
    """The edges that touch each cell where some card could lie, from the bottom left on."""
    anchored = board.anchors[: board.cell_count].nonzero()
    return dict(
        sorted(zip(*(board[n][anchored].tolist() for n in ("cells", "touches")), strict=True))
    )


def _place(cell: int) -> dict[str, int]:
    return dict(zip("xy", position_of(int(cell)), strict=True))


def _symbols(mask: int) -> list[str | None]:
    return [
        next((name for at, name in enumerate(SYMBOLS) if mask & layout.edge_bit(edge, at)), None)
        for edge in range(len(EDGES))
    ]


def describe(state: State, action: int, name: Naming = lambda _table, number: number) -> str:
    kind, subject, cell = unpack(action)
    if kind == SIDE:
        return f"lay the starter {SIDES[subject]} side up"
    if kind == PLAY:
        return "play {} at {},{}".format(
            name("cards", state.setup["card_ids"][subject]), *position_of(cell)
        )
    if subject == DECK:
        return "draw from the deck"
    card = state.game.cards["cards"][state.record["market"][subject]]
    return f"draw from market slot {subject}: {card.points}-point ({' '.join(card.edges)})"


def why_illegal(state: State, action: int) -> str:
    kind, subject, cell = unpack(action)
    player = state.record.seats[state.player]
    if kind > DRAW or not 0 <= cell < layout.SPAN**2 or (cell and kind != PLAY):
        return "that number is no action of this game"
    if turn.choosing_side(state.record):
        return "the starter has no such side" if kind == SIDE else "it is time to choose a side"
    if kind == SIDE:
        return "the starter is already laid"
    if kind == DRAW:
        if player.held >= state.setup.hand_limit:
            return f"the hand is at its limit of {player.held}"
        return "there is no card to draw there"
    if subject not in player.hand[: player.held]:
        return "that card is not in the hand"
    return _why_not_there(state, player.board, subject, cell)


def _why_not_there(state: State, board: Record, card: int, cell: int) -> str:
    where, cells = "{},{}".format(*position_of(cell)), board.cells[: board.cell_count].tolist()
    if cell not in cells:
        return f"{where} shares no edge with a card"
    touches, anchors = (int(masks[cells.index(cell)]) for masks in (board.touches, board.anchors))
    if touches & TAKEN:
        return f"a card already lies at {where}"
    if not anchors:
        return f"{where} shares no edge with the card played last"
    wanted = _symbols(touches if state.setup.must_match else anchors)
    shown = state.game.cards["cards"][card].edges
    return " and ".join(
        f"its {edge} edge shows a {own} against a {other}"
        for edge, own, other in zip(EDGES, shown, wanted, strict=True)
        if other not in (None, own)
    )
