"""The rule parameters of Codex Naturalis."""

from typing import Literal, Self

from pydantic import Field, model_validator

from codex_sim.kit import LARGEST_ID, Rules

MOST_ROUNDS = 80
LARGEST_MARKET = 6  # of each deck
LARGEST_HAND = 8
MOST_COMMON = 6
MOST_CHOICES = 6

PRESETS = {"four-card": {"hand_gold": 2, "end_score": 21}}


class CodexRules(Rules):
    market_size: int = Field(2, ge=0, le=LARGEST_MARKET, description="Face-up cards of each deck")
    hand_resource: int = Field(2, ge=0, le=LARGEST_HAND, description="Resource cards dealt")
    hand_gold: int = Field(1, ge=0, le=LARGEST_HAND, description="Gold cards dealt")
    common_objectives: int = Field(2, ge=0, le=MOST_COMMON, description="Objectives for everyone")
    secret_choices: int = Field(
        2, ge=1, le=MOST_CHOICES, description="Objectives offered to a player, who keeps one"
    )
    seat_known: bool = Field(False, description="Whether players know their seat during set-up")
    refill: Literal["same_deck", "any_deck"] = Field(
        "same_deck", description="Whether the other deck refills a market slot once its own is out"
    )
    end_score: int = Field(20, ge=1, le=1000, description="Card points that start the end")
    extra_rounds: int = Field(
        1, ge=0, le=MOST_ROUNDS, description="Rounds played after the one that starts the end"
    )
    max_rounds: int = Field(
        MOST_ROUNDS, ge=1, le=MOST_ROUNDS, description="Rounds after which a game always stops"
    )
    score_cap: int | None = Field(
        None, ge=1, le=1000, description="Ceiling on card points, at least end_score"
    )
    tie_break: Literal["objective_points", "objectives_met", "none"] = Field(
        "objective_points", description="What decides between equal totals"
    )
    forced_objective: int | None = Field(
        None,
        ge=0,
        le=LARGEST_ID,
        description="For experiments: the id of an objective that a random player must keep",
    )

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        hand = self.hand_resource + self.hand_gold
        if not 1 <= hand <= LARGEST_HAND:
            raise ValueError(
                f"hand_resource + hand_gold must be from 1 to {LARGEST_HAND}, not {hand}"
            )
        if self.score_cap is not None and self.score_cap < self.end_score:
            raise ValueError(
                f"score_cap must be none or at least end_score ({self.end_score}), "
                f"not {self.score_cap}"
            )
        return self
