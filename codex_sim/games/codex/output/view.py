"""What a seat sees, and what an action means, in plain data and words."""

from typing import Any

from codex_sim.game_parts.card_games import Naming
from codex_sim.kit import NOTHING, Record, State, unpack

from ..rules import layout, supply
from ..rules.cards import DECKS, FACES, KINGDOMS, SIDES, SYMBOLS
from ..rules.layout import DRAW, KEEP, KINDS, PLACE, SIDE, position_of
from ..rules.turn import NOT_ENDING

ENDINGS = {
    "end_score": "when a player has reached the final score",
    "decks_empty": "when the decks have run out",
    "stuck": "when nobody can place a card",
    "max_rounds": "at the limit on rounds",
}


def view(state: State, seat: int) -> dict[str, Any]:
    """`players` starts with the viewer and goes on in turn order. A hidden value is None."""
    setup, record = state.setup, state.record
    own, dealt = record.seats[seat], record.phase != SIDE
    seat_shown = setup.seat_known or record.phase >= PLACE or state.is_over
    objective_ids = setup.objective_ids
    seats = [(seat + step) % state.players for step in range(state.players)]
    slots = supply.market_slots(setup)
    tops = record.sources[slots : slots + len(DECKS)]
    return {
        "seat": seat if seat_shown else None,
        "phase": "over" if state.is_over else KINDS[record.phase],
        "rounds": state.rounds,
        "last_round": None if record.last_round == NOT_ENDING else int(record.last_round),
        "market": [
            None if card == NOTHING else int(setup.card_ids[card])
            for card in record.sources[:slots]
        ],
        "decks": {
            name: {
                "left": int(supply.cards_left(setup, record, deck)),
                "top": None if top == NOTHING else _card(state, seat, top)["kingdom"],
            }
            for deck, (name, top) in enumerate(zip(DECKS, tops, strict=True))
        },
        "common": objective_ids[own.goals[: setup.commons]].tolist() if dealt else [],
        "offered": objective_ids[own.offered[: own.choices]].tolist() if dealt else [],
        "players": [_player(state, seat, other) for other in seats],
    }


def _player(state: State, viewer: int, seat: int) -> dict[str, Any]:
    setup, player = state.setup, state.record.seats[seat]
    board, secret = player.board, player.goals[setup.commons]
    shown = seat == viewer or state.record.phase != SIDE
    laid = int(board.laid_count) if shown else 0
    secret_shown = secret != NOTHING and (seat == viewer or state.is_over)
    return {
        "score": state.scores[seat],
        "starter": int(setup.starter_ids[player.starter]) if shown else None,
        "side": SIDES[layout.is_front(board.laid_faces[0])] if laid else None,
        "secret": int(setup.objective_ids[secret]) if secret_shown else None,
        "hand": [_card(state, viewer, card) for card in player.hand[: player.held]],
        "board": [
            _card(state, viewer, layout.card_of(face))
            | {"face": FACES[layout.is_front(face)]}
            | dict(zip("xy", position_of(int(cell)), strict=True))
            for face, cell in zip(board.laid_faces[1:laid], board.laid_cells[1:laid], strict=True)
        ],
        "symbols": symbols_of(board) if laid else dict.fromkeys(SYMBOLS, 0),
        "open": open_positions(board) if laid else [],
    }


def _card(state: State, viewer: int, card: int) -> dict[str, Any]:
    setup, seen = state.setup, state.record["seen_by"][card] >> viewer & 1
    return {
        "card": int(setup["card_ids"][card]) if seen else None,
        "deck": DECKS[supply.deck_of(setup, card)],
        "kingdom": KINGDOMS[setup["faces"]["kingdom"][layout.back_of(card)]],
    }


def symbols_of(board: Record) -> dict[str, int]:
    return dict(zip(SYMBOLS, board.symbols.tolist(), strict=False))


def open_positions(board: Record) -> list[tuple[int, int]]:
    return sorted(position_of(cell) for cell in board.open_cells[: board.open_count].tolist())


def describe(state: State, action: int, name: Naming = lambda _table, number: number) -> str:
    setup = state.setup
    kind, subject, cell = unpack(action)
    if kind == PLACE:
        x, y = position_of(cell)
        card = name("cards", setup["card_ids"][layout.card_of(subject)])
        return f"place {card} face {FACES[layout.is_front(subject)]} at {x},{y}"
    if kind == DRAW:
        slots = supply.market_slots(setup)
        if subject < slots:
            card = name("cards", setup.card_ids[state.record.sources[subject]])
            return f"draw {card} from the market"
        return f"draw from the {DECKS[subject - slots]} deck"
    if kind == KEEP:
        return f"keep objective {name('objectives', setup.objective_ids[subject])}"
    return f"lay the starter {SIDES[subject]} side up"


def why_illegal(state: State, action: int) -> str:
    kind, subject, cell = unpack(action)
    phase, player = state.record.phase, state.record.seats[state.player]
    if not 0 <= cell < layout.CELLS or (cell and kind != PLACE):
        return "that number is no action of this game"
    if kind != phase:
        wanted = ("choose a side", "keep an objective", "place a card", "draw a card")
        return f"it is time to {wanted[phase]}"
    if kind != PLACE:
        reasons = {SIDE: "the starter has no such side", KEEP: "that objective was not offered"}
        return reasons.get(kind, "there is no card to draw there")
    if layout.card_of(subject) not in player.hand[: player.held]:
        return "that card is not in the hand"
    return why_not_placed(state.setup, player.board, subject, *position_of(cell))


def why_not_placed(setup: Record, board: Record, face: int, x: int, y: int) -> str:
    """Why a face cannot lie at a position, or "" if it can."""
    if (x + y) % 2:
        return f"cards overlap at their corners, so x + y must be even, and {x},{y} is not"
    if (x, y) not in open_positions(board):
        laid = {position_of(cell) for cell in board.laid_cells[: board.laid_count].tolist()}
        if (x, y) in laid:
            return f"a card already lies at {x},{y}"
        if any((x + across, y + up) in laid for across in (-1, 1) for up in (-1, 1)):
            return f"a neighbour has no corner towards {x},{y}"
        return f"{x},{y} touches no card"
    short = [
        f"{needed} {kingdom} ({visible} visible)"
        for kingdom, needed, visible in zip(
            KINGDOMS, setup.faces[face].needs, board.symbols, strict=False
        )
        if needed > visible
    ]
    lacking = (setup.faces[face].needs - board.symbols).clip(0).sum()
    wilds = f", and wilds make up for only {board.wilds}" if board.wilds else ""
    return f"face up it needs {' and '.join(short)}{wilds}" if lacking > board.wilds else ""
