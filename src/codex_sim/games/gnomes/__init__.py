"""The Gnomes of Zavandor (Torsten Landsvogt, Lookout 2011)."""

from codex_sim.games.gnomes.prices import correct_market, settle_prices

__all__ = ["correct_market", "settle_prices"]
