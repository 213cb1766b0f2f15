"""Cards and objectives that a user's own function scores. docs/mechanics.md shows how."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from codex_sim.game_parts import files
from codex_sim.kit import (
    MOST_PLAYERS,
    NOTHING,
    CardSet,
    InputError,
    Int,
    Record,
    kernel,
    lanes,
    record,
    wide,
)

from . import placement, supply
from .cards import MOST_FUNCTIONS
from .layout import BOARD, GOLD, MOST_LAID, SETUP, STATE, SYMBOLS, card_of, is_front, position_of

Function = TypeVar("Function", bound=Callable[..., Any])

MOST_COUNTED = 100

_BY_CARD = (Int, MOST_LAID)
# A copy, with nothing in it that anyone at the table cannot see. The starter is no card.
SHOWN = record(
    cards=Int,
    symbols=(Int, SYMBOLS),
    wilds=Int,
    **dict.fromkeys(("x", "y", "kingdom", "face_up", "is_gold"), _BY_CARD),
)
VIEW = record(own=SHOWN, rival_count=Int, rivals=(SHOWN, MOST_PLAYERS - 1), card=Int, x=Int, y=Int)

_registered: dict[str, Any] = {}
_compiled: dict[str, Any] = {}


def scoring(function: Function) -> Function:
    """Let tables name this function, as `function NAME`. It takes a view of the boards.

    It returns how often the card's or the objective's `points` are scored. Numba compiles it.
    """
    if not inspect.isfunction(getattr(function, "py_func", function)):
        raise InputError(f"scoring takes a function, not {type(function).__name__}.")
    _registered[function.__name__] = function
    return function


def link(setup: Record, cards: CardSet) -> list[str]:
    """Compile the functions that these tables name, and return their names.

    One that is not there is left out, so that a stored run can be read without it.
    """
    users = _users(cards)
    if len(users) > MOST_FUNCTIONS:
        raise InputError(f"A set can name {MOST_FUNCTIONS} functions, not {len(users)}.")
    versions = {n: files.fingerprint(_registered[n]) for n in users if n in _registered}
    for index, (name, user) in enumerate(users.items()):
        if name in versions:
            version = name + versions[name] + files.places_in(_registered[name])
            if version not in _compiled:
                _compiled[version] = _callback(_registered[name], user)
            setup.functions[index] = files.address_of(_compiled[version])
    setup.code = int(files.fingerprint(versions)[:15], 16)
    return list(users)


def code_of(setup: Record, cards: CardSet) -> str:
    """A hash of the functions in this setup, all of which must be there."""
    users = _users(cards)
    for index, (name, user) in enumerate(users.items()):
        if not setup.functions[index]:
            known = f" Those loaded are: {', '.join(_registered)}." if _registered else ""
            raise InputError(
                f"The function {name}, which scores {user}, is not loaded. Mark it with "
                f"@codex.scoring, and put --plugin FILE.py before the command's name.{known}"
            )
    return f"{setup.code:015x}" if users else ""


def _users(cards: CardSet) -> dict[str, str]:
    """Each function, and the first card that it scores."""
    users: dict[str, str] = {}
    for table in ("cards", "objectives"):
        for row in cards[table]:
            if row.function:
                users.setdefault(row.function, f"{table[:-1]} {row.id} ({row.label})")
    return users


def _callback(function: Any, user: str) -> Any:
    def outcome(view: Record) -> str:
        try:
            with np.errstate(all="raise"):
                result = getattr(function, "py_func", function)(view)
        except Exception as error:
            return f"raised {files.summary(error)}"
        return f"gave {result}, and must give a whole number from 0 to {MOST_COUNTED}"

    def explain(view: Record, fault: str) -> InputError:
        what = user if view.card == NOTHING else f"card {view.card} at {view.x},{view.y}"
        did = f"raised {fault}" if fault else outcome(view)
        return InputError(f"In scoring {what}, the function {function.__name__} {did}.")

    checked = files.checked_function(function, VIEW, f"what scores {user}: the function", "a view")
    arguments = (SETUP, STATE, np.int64, BOARD, np.int64, np.int64)
    return files.callback(checked, _fill, (arguments, VIEW), MOST_COUNTED, explain)


@kernel
def _add_card(setup: Record, shown: Record, face: int, cell: int) -> None:
    at = shown.cards
    shown.x[at], shown.y[at] = position_of(cell)
    shown.kingdom[at], shown.face_up[at] = setup.faces[face].kingdom, is_front(face)
    shown.is_gold[at] = supply.deck_of(setup, card_of(face)) == GOLD
    shown.cards += 1


@kernel
def _show(setup: Record, board: Record, shown: Record) -> None:
    for index in range(1, board.laid_count):
        _add_card(setup, shown, board.laid_faces[index], board.laid_cells[index])
    for symbol in range(SYMBOLS):
        shown.symbols[symbol] = board.symbols[symbol]
    shown.wilds = board.wilds


@kernel
def _fill(arguments: tuple[Any, ...], view: Record) -> None:
    setup, state, seat, board, number, cell = arguments
    _show(setup, board, view.own)
    view.rival_count, view.card = max(setup.players - 1, 0), NOTHING
    for rival in range(view.rival_count):
        _show(setup, state.seats[(seat + 1 + rival) % setup.players].board, view.rivals[rival])
    if number != NOTHING:
        face, covered = setup.faces[number], placement.covered_at(board, cell)
        view.card = setup.card_ids[card_of(number)]
        view.x, view.y = position_of(cell)
        _add_card(setup, view.own, number, cell)
        for symbol in range(SYMBOLS):
            view.own.symbols[symbol] += face.gains[symbol] - placement.digit(covered, symbol)
        view.own.wilds += lanes.count_bits(face.wild_corners)
        view.own.wilds -= placement.wilds_covered(setup, board, cell)


@kernel
def ask_function(
    setup: Record, state: Record, seat: int, board: Record, function: int, face: int, cell: int
) -> int:
    """For a face that is about to lie at `cell`, or with NOTHING for both, for an objective."""
    if not setup.functions[function]:
        raise InputError("A function that the cards name is not loaded. Give --plugin FILE.py.")
    arguments = setup, state, wide(seat), board, wide(face), wide(cell)
    return lanes.call_kernel_at(setup.functions[function], arguments)
