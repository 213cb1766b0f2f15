"""The rows of the three Codex tables: cards, starters and objectives."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from codex_sim.game_parts.card_games import counted, starter_table, symbols_in
from codex_sim.game_parts.files import plain_text
from codex_sim.kit import CardTable, Row, unknown

Deck = Literal["resource", "gold"]
Kingdom = Literal["fungi", "plant", "animal", "insect"]
Object = Literal["quill", "inkwell", "manuscript"]
CornerWord = Literal[Kingdom, Object, "blank", "none", "wild"]
PrintedPer = Literal["card", "corner", Object]  # the ways of scoring on the printed cards
Side = Literal["corners", "centre"]

DECKS: tuple[str, ...] = get_args(Deck)
KINGDOMS: tuple[str, ...] = get_args(Kingdom)
SYMBOLS: tuple[str, ...] = KINGDOMS + get_args(Object)
CORNER_WORDS: tuple[str, ...] = get_args(CornerWord)
SIDES: tuple[str, ...] = get_args(Side)

FACES = ("down", "up")

ADJACENT = tuple(f"adjacent {kingdom}" for kingdom in KINGDOMS)
ON_BOARD = tuple(f"{kingdom} card" for kingdom in KINGDOMS)
POINTS_PER = (*get_args(PrintedPer), *KINGDOMS, *ADJACENT, *ON_BOARD)
FUNCTION = "function"
ANY, SAME = "any", "same"  # in place of a kingdom, in a pattern

MOST_CARDS = 250
MOST_STARTERS = 32
MOST_OBJECTIVES = 64
MOST_POINTS = 50
MOST_NEEDED = 20
MOST_CENTRE_SYMBOLS = 8
LARGEST_PATTERN = 6
LONGEST_FUNCTION_NAME = 40
MOST_FUNCTIONS = 32
WIDEST_PATTERN = 10  # between any two of its cells, in x and in y


class Cell(NamedTuple):
    kingdom: str
    x: int
    y: int


def _tidy_corner(text: str) -> str:
    words = re.findall(r"[^\s+,;&/]+", text.lower())
    if len(words) == 1 and words[0] in CORNER_WORDS:
        return str(words[0])
    if len(words) == 1 and not words[0][0].isdigit():
        raise unknown("corner", text, [*CORNER_WORDS, "plant+quill"])
    if len(words) > 2 or not words:
        raise ValueError("a corner is one word, or two symbols such as plant+quill")
    return "+".join(symbols_in(" ".join(words), SYMBOLS, 1, 2))


def _tidy_points_per(text: str) -> str:
    words = text.replace(":", " ").replace("_", " ").lower().split()
    if words[:1] == [FUNCTION]:
        return f"{FUNCTION} {_function_name(text.strip()[len(FUNCTION) :].strip(' :'))}"
    if (tidy := " ".join(words).removesuffix("s")) not in POINTS_PER:
        raise unknown("way of scoring", text, [*POINTS_PER, f"{FUNCTION} NAME"])
    return tidy


def _function_name(text: str) -> str:
    if not text.isidentifier() or len(text) > LONGEST_FUNCTION_NAME:
        raise ValueError(f"give the name of a function, such as longest_row, not {text[:50]!r}")
    return text


Corner = Annotated[CornerWord | str, AfterValidator(_tidy_corner)]


def tidy_side(side: object) -> str:
    return plain_text(side).strip().lower().replace("center", "centre")


def symbols_on(corners: Sequence[str]) -> list[str]:
    return [word for corner in corners for word in corner.split("+") if word in SYMBOLS]


def _kind_of(word: str) -> str:
    return "symbol" if word in KINGDOMS else "object" if word in SYMBOLS else word


def _tallied(symbols: Sequence[str]) -> str:
    """As in "2 plant + quill"."""
    return " + ".join(f"{n} {word}" if n > 1 else word for word, n in Counter(symbols).items())


class Cornered(Row):
    nw: Corner
    ne: Corner
    sw: Corner
    se: Corner

    @property
    def corners(self) -> tuple[str, str, str, str]:
        return self.nw, self.ne, self.sw, self.se


class Card(Cornered):
    deck: Deck
    kingdom: Kingdom
    points: int = Field(0, ge=0, le=MOST_POINTS)
    points_per: Annotated[PrintedPer | str, AfterValidator(_tidy_points_per)] = "card"
    needs_fungi: int = Field(0, ge=0, le=MOST_NEEDED)
    needs_plant: int = Field(0, ge=0, le=MOST_NEEDED)
    needs_animal: int = Field(0, ge=0, le=MOST_NEEDED)
    needs_insect: int = Field(0, ge=0, le=MOST_NEEDED)

    @property
    def needs(self) -> tuple[int, int, int, int]:
        return self.needs_fungi, self.needs_plant, self.needs_animal, self.needs_insect

    @property
    def function(self) -> str:
        """The name of the user's function that scores it, if one does."""
        kind, _, name = self.points_per.partition(" ")
        return name if kind == FUNCTION else ""

    @property
    def family(self) -> str:
        return f"{self.deck} cards"

    @property
    def likeness(self) -> str:
        parts = []
        if self.points:
            per = " ".join(map(_kind_of, self.points_per.split()))
            parts.append(counted(self.points, "point") + ("" if per == "card" else f" per {per}"))
        if needs := sorted(filter(None, self.needs), reverse=True):
            parts.append(f"needs {'+'.join(map(str, needs))}")
        shown = Counter(map(_kind_of, symbols_on(self.corners)))
        shown["wild"] = self.corners.count("wild")
        parts += [counted(count, kind) for kind, count in sorted(shown.items()) if count]
        open_corners = counted(sum(corner != "none" for corner in self.corners), "corner")
        return f"{self.deck} cards with {', '.join([*parts, open_corners])}"

    @property
    def has_mechanic(self) -> bool:
        """Whether it does something that `steady` and `expert` do not plan for."""
        return "wild" in self.corners or self.points_per not in get_args(PrintedPer)

    @property
    def _per(self) -> str:
        return "" if self.points_per == "card" else f" per {self.function or self.points_per}"

    def default_name(self) -> str:
        scores = f" {self.points}{self._per}" if self.points else ""
        return f"{self.kingdom} {self.deck}{scores} ({' '.join(self.corners)})"

    @property
    def in_words(self) -> str:
        words = f"{self.kingdom} {'gold card' if self.deck == 'gold' else 'card'}"
        if self.points:
            words += f" for {counted(self.points, 'point')}{self._per.replace('_', ' ')}"
        if shown := symbols_on(self.corners) + ["wild"] * self.corners.count("wild"):
            words += f" showing {_tallied(shown)}"
        return self.name or words


class Starter(Cornered):
    side: Side
    centre: str = Field("", description="symbols joined by +")

    @field_validator("centre")
    @classmethod
    def _tidy_centre(cls, text: str) -> str:
        return "+".join(symbols_in(text, SYMBOLS, 0, MOST_CENTRE_SYMBOLS))

    @property
    def centre_symbols(self) -> list[str]:
        return self.centre.split("+") if self.centre else []

    def default_name(self) -> str:
        shown = self.centre or " ".join(self.corners)
        return f"{shown} starter"


class Objective(Row):
    kind: Literal["pattern", "symbols", "most", "function"]
    points: int = Field(ge=0, le=MOST_POINTS)
    needs: str = Field(description="symbols, or kingdom@x:y cells, separated by spaces")

    @field_validator("needs")
    @classmethod
    def _tidy_needs(cls, text: str, info: ValidationInfo) -> str:
        kind = info.data.get("kind", "pattern" if "@" in text else "symbols")
        if kind == FUNCTION:
            return _function_name(text)
        if kind == "most":
            if len(symbols := symbols_in(text, SYMBOLS, 0, MOST_NEEDED)) != 1:
                raise ValueError(f"a majority needs one symbol out of {', '.join(SYMBOLS)}")
            return symbols[0]
        if kind == "symbols":
            return " ".join(symbols_in(text, SYMBOLS, 1, MOST_NEEDED))
        return " ".join(f"{kingdom}@{x}:{y}" for kingdom, x, y in _cells(text))

    @property
    def cells(self) -> list[Cell]:
        return list(_cells(self.needs)) if self.kind == "pattern" else []

    @property
    def symbols(self) -> list[str]:
        return self.needs.split() if self.kind == "symbols" else []

    @property
    def function(self) -> str:
        """The name of the user's function that scores it, if one does."""
        return self.needs if self.kind == FUNCTION else ""

    @property
    def is_loose(self) -> bool:
        """Whether it is a pattern with a cell that names no kingdom."""
        return any(cell.kingdom not in KINGDOMS for cell in self.cells)

    @property
    def family(self) -> str:
        if self.kind in ("most", FUNCTION):
            return "majorities" if self.kind == "most" else "own functions"
        if self.is_loose:
            return "free patterns"
        if self.kind == "symbols":
            kingdoms = [symbol in KINGDOMS for symbol in self.symbols]
            return "kingdoms" if all(kingdoms) else "mixed sets" if any(kingdoms) else "objects"
        return {"diagonal": "diagonals", "L": "L shapes"}.get(_shape(self.cells), "other patterns")

    @property
    def likeness(self) -> str:
        if self.kind in ("most", FUNCTION) or self.is_loose:
            return ""
        if self.kind == "pattern":
            named = self.family if self.family != "other patterns" else ""
            colours = counted(len({cell.kingdom for cell in self.cells}), "kingdom")
            return named and f"{named} of {colours} for {counted(self.points, 'point')}"
        counts = sorted(
            (_kind_of(symbol), count) for symbol, count in Counter(self.symbols).items()
        )
        sets = " + ".join(counted(count, kind) for kind, count in counts)
        if len(counts) > 1 and len(set(counts)) == 1 and counts[0][1] == 1:
            sets = f"{len(counts)} different {counts[0][0]}s"
        return f"sets of {sets} for {counted(self.points, 'point')}"

    @property
    def has_mechanic(self) -> bool:
        """Whether it is of a kind that `steady` and `expert` do not plan for."""
        return self.kind in ("most", FUNCTION) or self.is_loose

    def default_name(self) -> str:
        if self.kind in ("most", FUNCTION):
            return self.function.replace("_", " ") or f"most {self.needs}"
        if self.kind == "symbols":
            return _tallied(self.symbols)
        kingdoms = Counter(cell.kingdom for cell in self.cells).most_common()
        return f"{'-'.join(kingdom for kingdom, _ in kingdoms)} {_shape(self.cells)}"


@functools.lru_cache(1024)
def _cells(text: str) -> tuple[Cell, ...]:
    cells = []
    closed_up = re.sub(r" ?([@:]) ?", r"\1", " ".join(text.lower().replace("−", "-").split()))
    for word in re.findall(r"[^\s,;]+", closed_up):
        if not (match := re.fullmatch(r"(\w+)@(-?\d{1,3}):(-?\d{1,3})", word)):
            raise ValueError(f"{word!r} is not a cell such as fungi@1:1")
        if match[1] not in (*KINGDOMS, ANY, SAME):
            raise unknown("kingdom", match[1], (*KINGDOMS, ANY, SAME))
        cells.append(Cell(match[1], int(match[2]), int(match[3])))
    if not 2 <= len(cells) <= LARGEST_PATTERN:
        raise ValueError(f"a pattern has 2 to {LARGEST_PATTERN} cells, not {len(cells)}")
    if len({(x, y) for _, x, y in cells}) < len(cells):
        raise ValueError("two cells of the pattern lie in the same place")
    if len({(x + y) % 2 for _, x, y in cells}) > 1:
        raise ValueError("cards overlap at corners, so x + y must be even in all cells, or odd")
    if any(max(abs(a.x - b.x), abs(a.y - b.y)) > WIDEST_PATTERN for a in cells for b in cells):
        raise ValueError(f"cells may be at most {WIDEST_PATTERN} apart in x and in y")
    return tuple(cells)


def _shape(cells: Sequence[Cell]) -> str:
    places = sorted((y, x) for _, x, y in cells)
    steps = [(b[1] - a[1], b[0] - a[0]) for a, b in pairwise(places)]
    if set(steps) in ({(1, 1)}, {(-1, 1)}):
        return "diagonal" if len(cells) == 3 else f"diagonal of {len(cells)}"
    if sorted((abs(across), up) for across, up in steps) == [(0, 2), (1, 1)]:
        return "L"
    return f"pattern of {len(cells)}"


TABLES = (
    CardTable("cards", Card, MOST_CARDS),
    starter_table(Starter, MOST_STARTERS, SIDES),
    CardTable("objectives", Objective, MOST_OBJECTIVES),
)
