"""The weights of `steady`, and the styles that lean them one way."""

from typing import Literal

from codex_sim.kit import BotOptions, Int

CENTS = 100  # the bot reckons in hundredths of a gold, and its shares are hundredths too

_BALANCED = {
    "point": 810,  # what a point is worth, in cents
    "action": 800,  # what an action costs, in cents
    "pace": 36,  # hundredths of a round left for each point that the leader lacks
    "owned": 50,  # the share of their price that gems in hand count in a purchase's cost
    "debt": 50,  # how much more a gold counts that has yet to be raised
    "resale": 65,  # the share of its forecast price that a spare gem is worth if kept
    "rights": 100,  # the share of its worth that each kind of purchase is given
    "jewelry": 135,
    "artifacts": 105,
    "draws": 85,
    "sampling": 150,  # the most that it pays for a soil sample, in cents
    "trading": 25,  # the share of a trader's expected profit that it believes in
    "speculation": 90,  # the same, for buying gems whose price will rise
}

_STYLES: dict[str, dict[str, int]] = {
    "balanced": {},
    "miner": {"rights": 130},
    "jeweller": {"jewelry": 175},
    "tinkerer": {"artifacts": 128},
    "speculator": {"speculation": 150, "resale": 50},
}

BOT_FIELDS = dict.fromkeys(_BALANCED, Int)


class SteadyOptions(BotOptions):
    style: Literal["balanced", "miner", "jeweller", "tinkerer", "speculator"] = "balanced"


def weights(options: SteadyOptions) -> dict[str, int]:
    return _BALANCED | _STYLES[options.style]
