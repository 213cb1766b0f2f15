"""The gem market: its prices, and the supply behind it."""

from codex_sim.kit import Lanes, Record, kernel, lanes
from codex_sim.kit.lanes import whole

from .layout import GEMS
from .parameters import GLUT


@kernel
def within_limits(setup: Record, prices: Lanes) -> Lanes:
    return lanes.minimum(lanes.maximum(prices, setup.min_price), setup.max_price)


@kernel
def move_targets(setup: Record, market: Record, steps: Lanes) -> None:
    lanes.store(market.target, 0, within_limits(setup, whole(market.target) + steps))


@kernel
def settle(setup: Record, market: Record, mined: Lanes) -> None:
    move_targets(setup, market, 0 - mined)
    lanes.store(market.current, 0, whole(market.target))


@kernel
def correct(setup: Record, market: Record, held: Record) -> int:
    """The correction after round 1, given all players' gems. Returns the gold that each gets."""
    dearest = lanes.largest(whole(market.current))
    for gem in range(GEMS):
        if market.current[gem] == dearest:
            lowered = max(dearest - held[gem] // GLUT, setup.min_price)
            market.current[gem] = market.target[gem] = lowered
    return dearest


@kernel
def only(market: Record, gem: int, count: int) -> Lanes:
    """A count for each gem: this many of one, and none of the rest."""
    return lanes.where(lanes.numbers(whole(market.supply)) == gem, count, 0)


@kernel
def hand_over(market: Record, player: Record, gems: Lanes) -> None:
    """Move gems from the supply to a player; negative counts go back."""
    lanes.store(player.gems, 0, whole(player.gems) + gems)
    lanes.store(market.supply, 0, whole(market.supply) - gems)
