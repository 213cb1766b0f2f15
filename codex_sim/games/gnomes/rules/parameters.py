"""The rule parameters of The Gnomes of Zavandor."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from codex_sim.kit import Rules

MOST_ROUNDS = 500
MOST_TRADED = 15  # gems in one action
HIGHEST_PRICE = 99
MIN_PRICE, MAX_PRICE = 1, 15

END_POINTS = {2: 20, 3: 18, 4: 16}  # by the number of players
REMOVED_ITEMS = {2: 2, 3: 1, 4: 0}
FACE_UP = 3  # items of each deck
MOST_SWAPPED = 2  # gems in one use of a trader
GLUT = 4  # the correction lowers a price by 1 for each so many gems held

PRESETS: dict[str, dict[str, object]] = {
    "online": {"mining_yield": "stacked", "ending": "round"},
    "level": {"start_gold": 40},
}

Price = Annotated[int, Field(ge=1, le=HIGHEST_PRICE)]


class GnomesRules(Rules):
    start_prices: tuple[Price, Price, Price, Price] = Field(
        (5, 4, 4, 3), description="First prices of diamond, ruby, sapphire and emerald"
    )
    min_price: Price = Field(MIN_PRICE, description="Floor of every price")
    max_price: Price = Field(MAX_PRICE, description="Ceiling of every price")
    gem_supply: int | None = Field(
        None, ge=0, le=10_000, description="Gems of each kind; none is unlimited, the box has 38"
    )
    remove_from: Literal["every_tier", "first_tier"] = Field(
        "every_tier", description="Where unseen items are removed with two or three players"
    )
    start_gold: int = Field(23, ge=0, le=10_000, description="Gold that each player starts with")
    actions: int = Field(3, ge=1, le=10, description="Regular actions of a player in a round")
    sample_cost: int = Field(1, ge=0, le=1000, description="Gold for one soil sample")
    trade_limit: int = Field(
        4, ge=1, le=MOST_TRADED, description="Most gems bought or sold in one action"
    )
    gold_action: int = Field(4, ge=0, le=1000, description="Gold from the action that takes gold")
    mining_yield: Literal["flat", "stacked"] = Field(
        "flat", description="Whether n symbols of a gem yield n gems, or 2n − 1"
    )
    end_points: int | None = Field(
        None,
        ge=1,
        le=1000,
        description="Points that end the game; none is 20, 18 or 16 for 2, 3 or 4 players",
    )
    ending: Literal["immediately", "round"] = Field(
        "immediately", description="Whether the round's actions are finished after end_points"
    )
    max_rounds: int = Field(
        100, ge=1, le=MOST_ROUNDS, description="Rounds after which a game always stops"
    )

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        low, high = self.min_price, self.max_price
        if low > high:
            raise ValueError(f"min_price ({low}) must not be above max_price ({high})")
        if not all(low <= price <= high for price in self.start_prices):
            raise ValueError(
                f"start_prices must be from min_price ({low}) to max_price ({high}), "
                f"not {','.join(map(str, self.start_prices))}"
            )
        return self
