"""The rule parameters of the edge-matching Codex."""

from typing import Literal, Self

from pydantic import Field, model_validator

from codex_sim.kit import Rules

from .cards import MOST_CARDS, MOST_POINTS

LARGEST_DEAL = 10
LARGEST_MARKET = 10
MOST_GOALS = 12  # the objectives of one game

PRESETS = {"literal": {"attach": "last", "matching": "one"}}


class EdgesRules(Rules):
    hand_size: int = Field(3, ge=0, le=LARGEST_DEAL, description="Cards dealt to each player")
    hand_limit: int | None = Field(
        None, ge=1, le=MOST_CARDS, description="A player who holds this many cards cannot draw"
    )
    market_size: int = Field(3, ge=0, le=LARGEST_MARKET, description="Face-up cards by the deck")
    objectives: int = Field(3, ge=0, le=MOST_GOALS, description="Objectives shown for everyone")
    attach: Literal["any", "last"] = Field(
        "any", description="Whether a card lies beside any of the player's cards, or the last one"
    )
    matching: Literal["all", "one"] = Field(
        "all", description="How many of the touching edges must match"
    )
    end_score: int = Field(
        20, ge=1, le=1000, description="Card points that make a round the last one"
    )
    max_rounds: int | None = Field(
        None, ge=1, le=1000, description="Rounds after which a game always stops"
    )
    first_points: int = Field(3, ge=0, le=MOST_POINTS, description="For an objective's first place")
    second_points: int = Field(1, ge=0, le=MOST_POINTS, description="For its second place")
    hidden_scoring: Literal["uncovered", "all"] = Field(
        "uncovered", description="Whether hidden symbols score on a card with four neighbours too"
    )

    @model_validator(mode="after")
    def _deal_within_limit(self) -> Self:
        if self.hand_limit is not None and self.hand_limit < self.hand_size:
            raise ValueError(
                f"hand_limit must be none or at least hand_size ({self.hand_size}), "
                f"not {self.hand_limit}"
            )
        return self
