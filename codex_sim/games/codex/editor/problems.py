"""What is wrong with a draft, in words that point at the table and not at a file."""

import re
from dataclasses import dataclass

from codex_sim.game_parts.files import Place

from ..position.reading import Position
from ..position.timing import Timing
from ..position.told import Located, ToldPosition
from .draft import Draft

_SHARED = {"market": "The market", "decks": "The decks", "common": "The common objectives"}
_OWN = {"moves": "board", "secret": "secret objective", "offered": "objectives on offer"}
_FOR_THE_TABLE = (
    (r"Card \d+ cannot be placed: ", "the marked card cannot lie there: "),
    (r"(towards|lies at) -?\d+,-?\d+", r"\1 this place"),
    (r"-?\d+,-?\d+ touches", "it touches"),
    (r", as in decks = .*", ""),
    (r"Give it as `score`", "Type it"),
    (r" as `turns_left`", ""),
    (r"`", ""),
    (r"also at The ", "also in the "),
    (r"also at Your ", "also in your "),
    (r"also at Rival ", "also in rival "),
)


@dataclass(frozen=True)
class Checked:
    told: ToldPosition
    problems: list[str]
    marks: dict[tuple[object, ...], str]  # by seat, key and index or deck


def checked(draft: Draft) -> Checked:
    told = ToldPosition(draft.game, draft.position, _in_words)
    found, questions = list(told.problems), []
    if not found:
        try:
            Timing(told)
            questions = Position(draft.game, **draft.position).questions
        except Located as error:
            found.append(error)
    marks = {_by_seat(error.place): _reworded(str(error)) for error in found}
    return Checked(told, [_reworded(str(each)) for each in (*found, *questions)], marks)


def name_of(seat: int) -> str:
    return f"Rival {seat}'s" if seat else "Your"


def _by_seat(place: Place) -> tuple[object, ...]:
    is_rivals = place[:1] == ("rivals",) and len(place) > 1
    return (int(place[1]) + 1, *place[2:]) if is_rivals else (0, *place)


def _in_words(place: Place) -> str:
    seat, key = (*_by_seat(place), "position")[:2]
    own = _OWN.get(str(key), str(key).replace("_", " "))
    return _SHARED.get(str(key)) or f"{name_of(int(str(seat)))} {own}"


def _reworded(text: str) -> str:
    for pattern, replacement in _FOR_THE_TABLE:
        text = re.sub(pattern, replacement, text)
    return text if text.endswith((".", "?")) else f"{text}."
