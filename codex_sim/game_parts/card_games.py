"""Ready-made parts for games of cards with symbols, starters and a market."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from codex_sim.engine.cards import CardTable, Flaw, Row
from codex_sim.engine.records import NOTHING, Array
from codex_sim.engine.topics import Key, Measure, Rows, Topic, Values
from codex_sim.errors import unknown

Naming = Callable[[str, int], object]  # what to call the card of this table and id


def symbols_in(text: str, known: Sequence[str], fewest: int, most: int) -> list[str]:
    """The symbols that one cell lists, as in `plant plant` or `2 plant`, for a validator."""
    words: list[str] = []
    for count, word in re.findall(r"(?:(\d{1,3}) ?[x×]? ?(?=[a-z]))?([^\s+,;]+)", text.lower()):
        word = word if word in known or not count else word.removesuffix("s")
        if word not in known:
            raise unknown("symbol", word, known)
        words += [word] * int(count or 1)
    if not fewest <= len(words) <= most:
        raise ValueError(f"give {fewest} to {most} symbols, not {len(words)}")
    return words


def starter_table(row: type[Row], most: int, sides: Sequence[str]) -> CardTable:
    """The table `starters`, in which each card has a row for each `side`."""

    def check_sides(starters: Sequence[Any]) -> Iterator[Flaw]:
        present = {(starter.id, starter.side) for starter in starters}
        for index, starter in enumerate(starters):
            for side in sides:
                if (starter.id, side) not in present:
                    yield Flaw(
                        index, "side", f"starter {starter.id} has no row for its {side} side"
                    )

    return CardTable("starters", row, len(sides) * most, key=("id", "side"), check=check_sides)


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"


def place_in_words(x: int, y: int) -> str:
    steps = ((x, "left" if x < 0 else "right"), (y, "down" if y < 0 else "up"))
    return (
        " and ".join(f"{abs(count)} {way}" for count, way in steps if count) + " from the starter"
    )


def padded_rows(rows: Sequence[Sequence[int]], count: int, width: int) -> list[int]:
    """For an observation: the rows one after another, and zeros for those short of `count`."""
    return [number for row in rows for number in row] + [0] * int(width * (count - len(rows)))


# For any game whose `players` table has the columns `starter`, `hand` and `side`.
STARTERS = Topic(
    "starters",
    "Starters",
    keys=[Key("starter", table="starters")],
    measures=[
        Measure("win", "Win rate", ["starter"], "win"),
        Measure("score", "Score", ["starter"], "score", "points"),
    ],
    judged="win",
    holder="a player who gets it",
)


def each_of(words: Sequence[str]) -> Values:
    """For a measure's `by`: every row counts once for each of these words."""
    return lambda _rows: np.arange(len(words))[None, :]


def common(rows: Rows) -> Array:
    return rows.of_game("common")


SOURCES = ("market", "deck")


def placed_card(moves: Rows) -> Array:
    """The card of each move that plays one."""
    return np.where(moves["points"] != NOTHING, moves["card"], NOTHING)


def card_topic(back: Callable[[Any], int] = lambda _card: 0, more: Sequence[Measure] = ()) -> Topic:
    """For `moves` with the columns `card`, `points` and `source`.

    `back` numbers what a player who draws a card blind knows of it. The rest is chance.
    """

    def drawn_from(source: str) -> Values:
        code = SOURCES.index(source)
        return lambda moves: np.where(moves["source"] == code, moves["card"], NOTHING)

    measures = [
        Measure("win_dealt", "Win rate when dealt", ["hand"], "win"),
        Measure(
            "draw_effect",
            "Win rate when drawn blind, against all cards with that back",
            [drawn_from("deck")],
            lambda moves: moves.of_player("win"),
            table="moves",
            peers=lambda game, key: back(game.cards.by_id("cards")[key[0]]),
        ),
        Measure(
            "taken",
            "Games in which it is taken from the market",
            [drawn_from("market")],
            None,
            table="moves",
        ),
        Measure("points", "Points when played", [placed_card], "points", "points", "moves"),
    ]
    return Topic(
        "cards",
        "Cards",
        keys=[Key("card", table="cards")],
        measures=[*measures, *more],
        judged="win_dealt",
        holder="a player who starts with it",
        note="The opening hand is pure chance, so this is each card's own effect.",
    )


def side_topic(sides: Sequence[str]) -> Topic:
    """How each side of each starter fares, and how often it is chosen."""
    return Topic(
        "sides",
        "Starter sides",
        keys=[Key("starter", table="starters"), Key("side", words=sides)],
        measures=[
            Measure("win", "Win rate", ["starter", "side"], "win", association=True),
            Measure("score", "Score", ["starter", "side"], "score", "points", association=True),
            Measure(
                "pick_rate",
                "Chosen",
                ["starter", each_of(sides)],
                lambda rows: rows["side"][:, None] == np.arange(len(sides)),
            ),
        ],
        note="Players choose their side, so a weak side is advice to them and no unfairness.",
    )
