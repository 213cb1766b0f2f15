"""What a run stores of a rulebook's games, and what its report shows of that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from codex_sim.engine.columns import Column, Slot
from codex_sim.engine.parts import Output
from codex_sim.engine.records import NOTHING, Array, Int, Record
from codex_sim.engine.topics import Key, Measure, Rows, Topic
from codex_sim.machine import codes, results
from codex_sim.machine.layout import MOST_FIELDS, MOST_KINDS
from codex_sim.rulebook import sheet
from codex_sim.rulebook.linking import kinds_of, linked, stored_fields
from codex_sim.rulebook.translation.program import GAME, PLAYER, Program

_TAKEN = ("game", "rounds", "end_reason", "decisions", "seat", "bot", "win", "rank", "side", "owns")
_MEANT_TO_DIFFER = {"rank", "suit", "value"}  # columns of playing cards
_MOVE_PARTS = 3


def _words(setup: Record) -> list[str]:
    return linked(setup).words


def _pair(name: str, place: int, room: int, dtype: Any, shown: str) -> Iterator[Column]:
    """The machine writes each value as a number or as a word. `shown` says which are stored."""
    number = Slot("numbers", np.float64, room, place)
    word = Slot("words", Int, room, place)
    yield Column(name, optional=True, dtype=dtype, kept_in=number, is_shown=shown != "word")
    title = name if shown == "word" else f"{name}_name"
    yield Column(title, optional=True, words_of=_words, kept_in=word, is_shown=shown != "number")


def _field_columns(program: Program, holder: str) -> list[Column]:
    """A field that starts as None may come to hold either."""
    columns, dtype = list[Column](), np.float64 if _has_fractions(program) else np.int64
    for place, name in enumerate(stored_fields(program, holder)):
        first = program.fields[holder][name]
        is_open = first is None and (name != "team" or name in program.assigned)
        shown = "word" if isinstance(first, str) else "both" if is_open else "number"
        title = f"{name}_field" if name in (*_TAKEN, "dealt") else name
        columns += _pair(title, place, MOST_FIELDS, dtype, shown)
    none = _pair("", 0, MOST_FIELDS, dtype, "")  # every rulebook's rows have one layout
    return columns or [Column("", kept_in=each.kept_in, is_shown=False) for each in none]


def _has_fractions(program: Program) -> bool:
    ops = {
        each.op for function in program.functions if function.is_authors for each in function.code
    }
    given = (*program.constants, *program.fields[GAME].values(), *program.fields[PLAYER].values())
    bounds = (number for rule in program.book.parameters.values() for number in rule)
    return codes.DIVIDE in ops or any(isinstance(each, float) for each in (*given, *bounds))


def _titles(column: str, setup: Record) -> list[str]:
    own = linked(setup)
    has_piles = any(slot.owner is not None for slot in own.piles)
    return [f"{column}_{name}" for name in own.words[: setup["names"]]] if has_piles else []


def _card_ids(rows: Rows) -> Array:
    """That of the first row of each name."""
    ids: dict[str, int] = {}
    for kind in kinds_of(rows.game.cards):
        ids.setdefault(kind["name"], kind["id"])
    return np.array(list(ids.values()), Int)[None, : rows["owns"].shape[1]]


OWNED = Topic(
    "cards",
    "Cards",
    keys=[Key("card", table=sheet.TABLE)],
    measures=[Measure("owned", "Copies that a player ends with", [_card_ids], "owns", "number")],
    note="What players have in their own piles at the end. Winners own good cards and costly ones "
    "alike, so this is no verdict on a card.",
)


def _dealt_ids(rows: Rows) -> Array:
    return np.where(rows["dealt"] > 0, _card_ids(rows), NOTHING)


DEALT = Topic(
    "dealt",
    "Dealt cards",
    keys=[Key("card", table=sheet.TABLE)],
    measures=[Measure("win_dealt", "Win rate when dealt", [_dealt_ids], "win")],
    judged="win_dealt",
    holder="a player who starts with it",
    note="What a player holds before anyone's first choice is pure chance, so this is each card's "
    "own effect.",
)


def _dealt_topics(program: Program, players: int, ends: Sequence[Record]) -> list[Topic]:
    """With no verdicts on playing cards, nor on hands that are passed on, as in a draft."""
    hands, kept = set[bytes](), list[bool]()
    for end in ends:
        cards = end["cards"][: end["piles"]["length"].sum()]
        hands.add(cards["dealt_to"].tobytes())
        dealt = cards[cards["dealt_to"] < players]
        owners = end["piles"]["owner"][dealt["pile"]]
        kept += ((owners == dealt["dealt_to"]) | (owners == players)).tolist()
    if len(hands) < 2:
        return []
    is_judged = np.mean(kept) > 0.75 and _MEANT_TO_DIFFER.isdisjoint(program.book.columns)
    return [DEALT if is_judged else replace(DEALT, judged=None)]


def output_of(program: Program, ends: Sequence[Record]) -> Output:
    """`ends` are those of a few random games with the fewest players."""
    dealt_topics = _dealt_topics(program, program.book.seats[0], ends)
    owns, dealt = (
        Column(name, repeats=MOST_KINDS, dtype=np.int16, titles=partial(_titles, name))
        for name in ("owns", "dealt")
    )
    dealt = dealt if dealt_topics else replace(dealt, titles=lambda _setup: [])
    moves = [*_pair("question", 0, _MOVE_PARTS, np.float64, "word")]
    for place, name in enumerate(("choice", "choice_2"), 1):
        moves += _pair(name, place, _MOVE_PARTS, np.float64, "both")
    has_piles = program.has_piles(PLAYER) and bool(program.book.columns)
    return Output(
        game_columns=[Column("decisions"), *_field_columns(program, GAME)],
        player_columns=[Column("side"), *_field_columns(program, PLAYER), owns, dealt],
        move_columns=moves,
        record_game=results.record_game,
        record_player=results.record_player,
        record_move=results.record_move,
        topics=[*dealt_topics, OWNED] if has_piles else [],
    )
