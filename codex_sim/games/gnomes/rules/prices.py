"""The market's two kernels, for trying out prices without a whole game."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from codex_sim.kit import InputError, Record, blank, compiled, lanes, record, whole_number

from . import market
from .cards import GEMS
from .layout import BY_GEM, MARKET, UNLIMITED
from .parameters import HIGHEST_PRICE, MAX_PRICE, MIN_PRICE

_CASE = record(min_price=np.int32, max_price=np.int32, market=MARKET, gems=BY_GEM)


def settle_prices(
    targets: Iterable[int],
    mined: Iterable[int],
    *,
    min_price: int = MIN_PRICE,
    max_price: int = MAX_PRICE,
) -> list[int]:
    """The prices after mining. Each list is in the order diamond, ruby, sapphire, emerald."""
    case = _case("targets", targets, "mined", mined, min_price, max_price)
    compiled(_settle, _CASE)(case)
    return case.market.current.tolist()


def correct_market(
    prices: Iterable[int],
    held: Iterable[int],
    *,
    min_price: int = MIN_PRICE,
    max_price: int = MAX_PRICE,
) -> tuple[int, list[int]]:
    """The gold that each player gets after round 1, and the new prices.

    `held` counts the gems of all players together.
    """
    case = _case("prices", prices, "held", held, min_price, max_price)
    return int(compiled(_correct, _CASE)(case)), case.market.current.tolist()


def _settle(case: Record) -> None:
    market.settle(case, case.market, lanes.whole(case.gems))


def _correct(case: Record) -> int:
    return market.correct(case, case.market, case.gems)


def _case(prices_name: str, prices: Any, gems_name: str, gems: Any, low: Any, high: Any) -> Record:
    case = blank(_CASE)
    case.min_price = low = whole_number("min_price", low, 1, HIGHEST_PRICE)
    case.max_price = high = whole_number("max_price", high, low, HIGHEST_PRICE)
    case.market.current[:] = case.market.target[:] = _by_gem(prices_name, prices, low, high)
    case.gems[:] = _by_gem(gems_name, gems, 0, UNLIMITED)
    return case


def _by_gem(name: str, values: Any, low: int, high: int) -> list[int]:
    in_order = isinstance(values, Iterable) and not isinstance(values, str | set | Mapping)
    listed = list(values) if in_order else []
    if len(listed) != len(GEMS):
        raise InputError(f"{name} must list a number for each of {', '.join(GEMS)}: {values!r}.")
    pairs = zip(GEMS, listed, strict=True)
    return [whole_number(f"In {name}, {gem}", value, low, high) for gem, value in pairs]
