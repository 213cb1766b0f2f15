"""The rows of the three Gnomes tables: spaces, tiles and items."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import CardTable, Flaw, Row

Gem = Literal["diamond", "ruby", "sapphire", "emerald"]
Area = Literal["diamantina", "district"]
Deck = Literal["jewelry", "artifact"]
Numeral = Literal["I", "II", "III"]
Effect = Literal[
    "none", "extra_actions", "gold_income", "gem_income", "right_discount", "item_discount", "toll"
]

GEMS: tuple[str, ...] = get_args(Gem)
AREAS: tuple[str, ...] = get_args(Area)
DECKS: tuple[str, ...] = get_args(Deck)
NUMERALS: tuple[str, ...] = get_args(Numeral)
EFFECTS: tuple[str, ...] = get_args(Effect)
TRADER_PAIRS = tuple(combinations(GEMS, 2))
TRADERS = tuple("-".join(pair) for pair in TRADER_PAIRS)

TOWN, DISTRICTS = 0, 5  # Diamantina is number 0, and the ring runs from 1
MOST_ROWS = 60  # of each table, so that a set of rows is the bits of one integer
MOST_POINTS = 50
MOST_COST = 30
MOST_SYMBOLS = 9
MOST_AMOUNT = 20


class EffectKind(NamedTuple):
    gems: tuple[str, ...]  # what its `gem` column takes
    text: str


EFFECT_KINDS = {
    "none": EffectKind(("none",), ""),
    "extra_actions": EffectKind(("none",), "+{amount} action a round"),
    "gold_income": EffectKind(("none",), "+{amount} gold a round"),
    "gem_income": EffectKind((*GEMS, "wild"), "+{amount} {gem} a round"),
    "right_discount": EffectKind(GEMS, "rights −{amount} {gem}"),
    "item_discount": EffectKind(GEMS, "items −{amount} {gem}"),
    "toll": EffectKind(GEMS, "toll {amount} per {gem}"),
}


def _also_in_words(low: int, high: int, words: Any) -> Any:
    """Lets a number be written as one of these words, which stand for `low` and on."""
    numbers = {word: number for number, word in enumerate(get_args(words), low)}
    return BeforeValidator(
        lambda value: numbers.get(value, value),
        json_schema_input_type=Annotated[int, Field(ge=low, le=high)] | words,
    )


Points = Annotated[int, Field(ge=0, le=MOST_POINTS)]
Cost = Annotated[int, Field(ge=0, le=MOST_COST)]
Symbols = Annotated[int, Field(ge=0, le=MOST_SYMBOLS)]
District = Annotated[
    int, Field(ge=TOWN, le=DISTRICTS), _also_in_words(TOWN, DISTRICTS, Literal["diamantina"])
]
Tier = Annotated[int, Field(ge=1, le=len(NUMERALS)), _also_in_words(1, len(NUMERALS), Numeral)]


def area_name(district: int) -> str:
    return "Diamantina" if district == TOWN else f"district {district}"


def gems_in_words(counts: Sequence[int]) -> str:
    """ "2 ruby + 1 wild", from a count for each gem and perhaps one of wilds."""
    named = zip(counts, (*GEMS, "wild"), strict=False)
    return " + ".join(f"{count} {gem}" for count, gem in named if count) or "nothing"


class Priced(Row):
    cost_diamond: Cost = 0
    cost_ruby: Cost = 0
    cost_sapphire: Cost = 0
    cost_emerald: Cost = 0

    @property
    def cost(self) -> tuple[int, int, int, int]:
        return self.cost_diamond, self.cost_ruby, self.cost_sapphire, self.cost_emerald


class Space(Priced):
    district: District

    @property
    def family(self) -> str:
        return area_name(self.district)

    def default_name(self) -> str:
        return f"{self.family}: {gems_in_words(self.cost)}"


class Tile(Row):
    area: Area
    points: Points
    yields_diamond: Symbols = 0
    yields_ruby: Symbols = 0
    yields_sapphire: Symbols = 0
    yields_emerald: Symbols = 0
    yields_wild: Symbols = 0

    @property
    def yields(self) -> tuple[int, int, int, int]:
        return self.yields_diamond, self.yields_ruby, self.yields_sapphire, self.yields_emerald

    @property
    def family(self) -> str:
        return "Diamantina tiles" if self.area == "diamantina" else "district tiles"

    def default_name(self) -> str:
        yields = gems_in_words([*self.yields, self.yields_wild])
        return f"{yields} mine, {counted(self.points, 'point')}"


class Item(Priced):
    deck: Deck
    tier: Tier
    points: Points
    effect: Effect = "none"
    amount: int = Field(0, ge=0, le=MOST_AMOUNT)
    gem: Literal[Gem, "wild", "none"] = "none"

    @model_validator(mode="after")
    def _effect_fits(self) -> Self:
        gems = EFFECT_KINDS[self.effect].gems
        if self.deck == "jewelry" and self.effect != "none":
            raise ValueError(f"jewelry only gives points, so it has no effect {self.effect}")
        if self.effect == "none" and self.amount:
            raise ValueError(f"an amount of {self.amount} needs an effect")
        if self.gem not in gems:
            raise ValueError(
                f"with the effect {self.effect}, gem must be {' or '.join(gems)}, not {self.gem}"
            )
        if self.effect != "none" and not self.amount:
            raise ValueError(f"the effect {self.effect} needs an amount of 1 or more")
        return self

    @property
    def effect_text(self) -> str:
        return EFFECT_KINDS[self.effect].text.format(amount=self.amount, gem=self.gem)

    @property
    def family(self) -> str:
        return f"{self.deck} tier {NUMERALS[self.tier - 1]}"

    def default_name(self) -> str:
        return f"{self.effect_text or f'{self.points}-point {self.deck}'} ({self.id})"


def _check_ring(spaces: Sequence[Space]) -> Iterator[Flaw]:
    """The gnome moves only after a purchase, so an empty district could strand it."""
    for district in range(1, DISTRICTS + 1):
        if all(space.district != district for space in spaces):
            yield Flaw(None, "district", f"district {district} needs at least one space")


TABLES = (
    CardTable("spaces", Space, MOST_ROWS, check=_check_ring),
    CardTable("tiles", Tile, MOST_ROWS),
    CardTable("items", Item, MOST_ROWS),
)
