"""The editor's fields for each player's score, and for the turns that are left."""

from html import escape
from typing import Any

from codex_sim.kit import Game, InputError

from .told import ToldPosition, ToldSeat


def number_fields(game: Game, seats: list[dict[str, Any]]) -> str:
    """As HTML. `seats` holds the keys of the position, and then those of each rival."""
    try:
        read = ToldPosition(game, seats[0], lambda _place: "").seats
    except InputError:  # the page lists its problems
        read = []
    fields = []
    for number, seat in enumerate(seats):
        label = f"Rival {number}'s score" if number else "Your score"
        note = _without_a_score(read[number], number) if read and "score" not in seat else ""
        fields.append(_field(label, f"set {number} score", seat.get("score", ""), note))
    turns_left, note = seats[0].get("turns_left", ""), "only once the end has started"
    fields.append(_field("Your turns after this one", "set 0 turns_left", turns_left, note))
    return "".join(fields)


def _without_a_score(seat: ToldSeat, number: int) -> str:
    if seat.is_score_open:
        return "needed: it depends on the order of play"
    if number and not seat.moves:
        return "unknown: a bot's play stands in"
    return f"{sum(seat.points)} from the cards laid"


def _field(label: str, click: str, value: object, note: str) -> str:
    box = f'<input inputmode="numeric" size="3" data-field="{click}" value="{escape(str(value))}">'
    return f"<p><label>{escape(label)} {box}</label> <small>{escape(note)}</small></p>"
