"""The Gnomes of Zavandor (Torsten Landsvogt, Lookout 2011)."""

from .rules.prices import correct_market, settle_prices

__all__ = ["correct_market", "settle_prices"]
